package dev.tapline.spi.internal;

import dev.tapline.spi.Split;
import java.util.List;

/** A tap that can divide a large split, at a cost that pays only where threads or executors would stand idle. */
public interface DividingTap {
    /** The share of a reader on a cluster, whose size is not known. */
    long ANY_SHARE = 0;

    /**
     * Returns splits that together do what one does, or else that one. No checkpoint may fall between them.
     *
     * @param share the weight that each should have, or {@link #ANY_SHARE}
     */
    List<Split> divide(Split split, long share);
}
