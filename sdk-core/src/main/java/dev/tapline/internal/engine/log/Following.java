package dev.tapline.internal.engine.log;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Keeps a run that follows a log going, through outages that outlast its retry policy. */
public final class Following {
    private static final Duration AFTER_AN_OUTAGE = Duration.ofSeconds(5);

    private Following() {}

    /**
     * Runs a job again whenever it ends, until it is cancelled or fails for good. Until it has once caught up, any
     * failure ends it, since a wrong address looks like an outage. Returns false if another run holds the lease at first.
     */
    public static boolean run(Job job, RunStatistics statistics, BooleanSupplier once) {
        if (job.restart().isPresent()) {
            throw new ConfigException("A sync that starts over cannot follow the log. Run it first, and then follow.");
        }
        while (true) {
            Duration pause = job.host().follow().orElseThrow();
            try {
                if (!once.getAsBoolean() && statistics.log().isEmpty()) {
                    return false;
                }
            } catch (TransientException | UnknownOutcomeException e) {
                if (statistics.log().isEmpty()
                        || !(e instanceof TransientException || e.getCause() instanceof TransientException)) {
                    throw e;
                }
                statistics.retried(e);
                statistics.warn("Following the log was held up by an outage: " + e.getMessage());
                pause = AFTER_AN_OUTAGE;
            }
            long nanos = pause.toNanos();
            Threads.await(() -> TimeUnit.NANOSECONDS.sleep(nanos));
        }
    }
}
