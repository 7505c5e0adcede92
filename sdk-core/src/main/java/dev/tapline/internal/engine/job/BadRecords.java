package dev.tapline.internal.engine.job;

import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.Optional;

/** What one run does with bad records. Called by one thread at a time. */
public interface BadRecords {
    /** Fails the run at the first one. */
    BadRecords FAIL = (bad, number) -> {
        throw new DataException(
                "Bad record in " + bad + "\nTo set such records aside and go on, use Sync.onBadRecord(...).");
    };

    /** Takes the run's {@code number}th bad record, counted from 1, or ends the run by throwing. */
    void accept(BadRecord bad, long number);

    /** Makes the records so far durable. Called before any state that passes over them is saved or offered. */
    default void flush() {}

    /** Forgets the records since the last flush, because their source is about to be read again. */
    default void restart() {}

    /** Returns the target in which the records are staged, where a killed run may have left some. */
    default Optional<TwoPhaseTarget> target() {
        return Optional.empty();
    }

    /** Has the records staged under the id of a pipeline, by which its later runs find them. */
    default void stageAs(String pipeline) {}
}
