package dev.tapline.singer;

import dev.tapline.singer.internal.MetadataStamp;
import dev.tapline.spi.Transform;

/** The {@code _sdc_} columns that Singer targets add. A column that the tap sends itself keeps the tap's values. */
public final class MetadataColumns {
    private MetadataColumns() {}

    /**
     * Returns a transform that adds the columns to the rows of any tap, with the time at which each row passes. For an
     * outside tap, {@link SingerOptions#withMetadataColumns} also keeps what its messages say of time and version.
     */
    public static Transform transform() {
        return MetadataStamp::bind;
    }
}
