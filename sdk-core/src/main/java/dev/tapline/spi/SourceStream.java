package dev.tapline.spi;

import java.io.Serializable;

/**
 * The stream of one tap that a load's rows come from, and how this run reads it. Several may feed one table.
 *
 * @param id the same in every run of a pipeline, and in any other that reads the same place; empty if unknown
 * @param origin the {@linkplain Tap#origin place} that it reads, or empty
 * @param past what its state shows of earlier loads
 * @param resumed whether the run goes on from a bookmark
 * @param whole whether the engine knows that the run sends every row, to take the place of the source's earlier ones
 * @param digests names the way in which the rows' tags are made from their values; empty if they are not
 * @param revision of the state, where there are digests, by which a table notices that an older one has been restored
 */
public record SourceStream(
        String id, String origin, Past past, boolean resumed, boolean whole, String digests, long revision)
        implements Serializable {
    /** Whether a table may have rows of a source that it has no record of. */
    public enum Past {
        /** It has loaded under this id, or never. */
        RECORDED,
        /** It has loaded under another id, or before tables recorded their sources. */
        UNRECORDED,
        /** There is no state to tell. */
        UNKNOWN
    }

    /** Stands for whichever source the table had first. */
    public static final SourceStream UNKNOWN = named("");

    /** Returns a source that only adds rows, and of which nothing but its id is known. */
    public static SourceStream named(String id) {
        return new SourceStream(id, "", Past.UNKNOWN, false, false, "", 0);
    }

    /** Says whether a table is to add only the copies of each tag that it lacks, as the rows may have been sent before. */
    public boolean mayRepeat() {
        return !whole && !digests.isEmpty();
    }
}
