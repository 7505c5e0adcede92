package dev.tapline;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;

/**
 * Sends bad records to a target, for {@link Sync#onBadRecord(DeadLetters)}. Each is stored before any state that passes
 * over it, so at least once. Immutable.
 *
 * <p>The columns are {@code id}, {@code rejected_at}, {@code stream}, {@code source}, {@code line}, {@code column},
 * {@code reason}, {@code part} and {@code record}, which is JSON text. A record of more than 20,000 characters takes
 * several rows with one id, to be joined in order of {@code part}. A letter that is sent again has the same id.
 */
public final class DeadLetters {
    private static final long DEFAULT_LIMIT = 1_000;

    private final Target target;
    private final String stream;
    private final long limit;

    private DeadLetters(Target target, String stream, long limit) {
        this.target = target;
        this.stream = stream;
        this.limit = limit;
    }

    /**
     * Sends up to 1,000 records a run to the stream {@code dead_letters} of a target, which may be the sync's own.
     *
     * @throws ConfigException if the target replaces its tables
     */
    public static DeadLetters to(Target target) {
        if (target instanceof TwoPhaseTarget twoPhase && twoPhase.loading() == TwoPhaseTarget.Loading.REPLACING) {
            throw new ConfigException(
                    "A target that replaces its tables would erase earlier dead letters. Use one that appends.");
        }
        return new DeadLetters(target, "dead_letters", DEFAULT_LIMIT);
    }

    /**
     * Sets the most bad records that one run may have, by default 1,000. One more fails the run.
     *
     * @throws ConfigException if it is negative
     */
    public DeadLetters limit(long records) {
        if (records < 0) {
            throw new ConfigException("The limit of dead letters cannot be negative");
        }
        return new DeadLetters(target, stream, records);
    }

    /** Sets the name of the stream, and so of the table or folder. The default is {@code dead_letters}. */
    public DeadLetters stream(String name) {
        return new DeadLetters(target, name, limit);
    }

    BadRecords open(Job job) {
        if (target instanceof Relay && target.equals(job.target())) {
            throw new ConfigException(
                    "A Singer target cannot take both the rows and their dead letters. Give the dead letters a target of their own.");
        }
        return new DeadLetterBox(stream, limit, job, target);
    }
}
