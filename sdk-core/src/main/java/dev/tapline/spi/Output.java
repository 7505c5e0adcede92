package dev.tapline.spi;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;

/**
 * Takes one split's rows, on the thread that reads it. A call blocks while the target is busy, and throws if the run
 * has failed or been cancelled: let that exception pass.
 */
public interface Output {
    /** Sends rows. A {@link Batcher} makes batches of a good size. */
    void rows(Batch batch);

    /** Adds to the size of a stream's source text, for the report. A {@link Batcher} does this. */
    default void bytesRead(String stream, long bytes) {}

    /** Says how much of the split's {@linkplain Split#weight weight} has been read, for showing progress. */
    default void progress(long weight) {}

    /** Sends Singer's ACTIVATE_VERSION: the table is to hold only the rows of this version. */
    void activate(String stream, long version);

    /**
     * Says that a checkpoint may fall here: a run that resumes from the state which {@link Tap#advance} makes of this
     * mark, and of those before it, sends exactly the rows that follow.
     */
    void mark(Json position);

    /** Reports a record that cannot be read. Throws, unless the user has chosen to go on. */
    void reject(BadRecord bad);

    /** Adds a warning to the report. It must hold no value from a row. */
    void warn(String message);

    /** Says whether rows that have been sent can still be taken back, by throwing {@link Replan}. */
    default boolean canReplan() {
        return false;
    }

    /** Says whether the run has too few splits to keep its threads busy, so that a read may gain from a helper. */
    default boolean hasSpareThreads() {
        return false;
    }

    /** Registers how another thread can end a read that an interrupt does not, such as one blocked on a socket. */
    void onCancel(Runnable unblock);
}
