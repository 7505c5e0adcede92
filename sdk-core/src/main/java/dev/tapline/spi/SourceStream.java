package dev.tapline.spi;

import java.io.Serializable;

/**
 * The stream of one tap that a load's rows come from, and how this run reads it. Several may feed one table.
 *
 * @param id the same in every run of a pipeline, and in any other that reads the same place; empty if unknown
 * @param origin the {@linkplain Tap#origin place} that it reads, or empty
 * @param resumed whether the run goes on from a bookmark
 * @param whole whether the engine knows that the run sends every row, to take the place of the source's earlier ones
 * @param digests names the way in which the rows' tags are made from their values; empty if they are not
 */
public record SourceStream(String id, String origin, boolean resumed, boolean whole, String digests)
        implements Serializable {
    /** Stands for whichever source the table had first. */
    public static final SourceStream UNKNOWN = new SourceStream("", "", false, false, "");

    /** Says whether a table is to add only the copies of each tag that it lacks, as the rows may have been sent before. */
    public boolean mayRepeat() {
        return !whole && !digests.isEmpty();
    }
}
