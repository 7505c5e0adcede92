package dev.tapline.spi.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.spi.Split;
import java.util.List;

/** A tap that can read a range of a stream's replication key without reading the rest. */
public interface KeyRanges {

    /** Plans to read the rows from one value, which is included, to another, which is not. Its marks must not be saved. */
    List<Split> planRange(CatalogStream stream, Object from, Object to);
}
