package dev.tapline.internal.engine;

import dev.tapline.data.Json;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.spi.Load;
import java.io.Serializable;
import java.util.List;

/**
 * A stretch of one split that has been staged.
 *
 * @param stream the split's stream
 * @param digest of its rows, or empty where none is taken
 * @param endsAtMark whether its last mark follows all its entries
 * @param last whether the split ends here
 */
record Segment(
        int split,
        String stream,
        List<Entry> entries,
        List<Json> marks,

        Counts counts,
        String digest,
        boolean endsAtMark,
        boolean last)
        implements Serializable {

    /** A step for the stream that the tap calls {@code source}. */
    record Entry(String source, Load.Step step) {}

    Segment withEntries(List<Entry> others) {
        return new Segment(split, stream, others, marks, counts, digest, endsAtMark, last);
    }
}
