package dev.tapline.proofs.model;

import java.util.List;
import java.util.Set;

/**
 * What the promises say that one run reads.
 *
 * @param parts the rows to send, in order
 * @param leastRead how many rows the run cannot do without reading
 * @param whole false if a file was passed over, or none had a table
 * @param next the state after the run
 */
record Reading(List<Part> parts, long leastRead, boolean whole, Set<Refusal> refusals, Source.Progress next) {
    /** What a table without a key does with a part. */
    enum Landing {
        /** Adds the copies that its source's rows lack. */
        MATCH,
        /** Adds every row. */
        APPEND,
        /** Removes the earlier rows of the same load, and adds every row. */
        REPLACE
    }

    /**
     * The rows of one file or table.
     *
     * @param load stands for one load of a file, with what it has since grown by or been replaced by
     */
    record Part(Object load, List<Item> rows, boolean hasNote, Landing landing) {}

    long rows() {
        return parts.stream().mapToLong(part -> part.rows().size()).sum();
    }
}
