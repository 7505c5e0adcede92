package dev.tapline.jdbc.internal.read;

import dev.tapline.spi.internal.ColumnBatcher;
import org.jspecify.annotations.Nullable;

/** Takes a source's rows as values or, for a reader that can fill them, straight into column vectors. */
@FunctionalInterface
public interface RowSink {
    /** Takes a {@linkplain Source#decode decoded} row. */
    void send(@Nullable Object[] values);

    /** Returns where the next row's cells may be set, or null if that row must be {@linkplain #send sent}. */
    default @Nullable ColumnBatcher cells() {
        return null;
    }

    /** Ends the row whose cells have been set, from about so many bytes. */
    default void add(long size) {
        throw new IllegalStateException("This sink takes only values");
    }
}
