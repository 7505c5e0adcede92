package dev.tapline.internal.engine;

import dev.tapline.data.Json;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.spi.Load;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A stretch of one split that has been staged.
 *
 * @param stream the split's stream
 * @param incomplete why the read of a stream was not whole, by stream
 * @param digest of its rows, or empty where none is taken
 * @param endsAtMark whether its last mark follows all its entries
 * @param last whether the split ends here
 */
record Segment(
        int split,
        String stream,
        List<Entry> entries,
        List<Json> marks,
        Map<String, String> incomplete,
        Counts counts,
        String digest,
        boolean endsAtMark,
        boolean last)
        implements Serializable {

    /** A step for the stream that the tap calls {@code source}. */
    record Entry(String source, Load.Step step) {}

    Segment withEntries(List<Entry> others) {
        return new Segment(split, stream, others, marks, incomplete, counts, digest, endsAtMark, last);
    }
}
