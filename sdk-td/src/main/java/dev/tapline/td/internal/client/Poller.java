package dev.tapline.td.internal.client;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a session's job to end. */
public record Poller(Api api, Duration timeout) {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 3_000;

    /**
     * Returns the session once no job runs in it or its table is gone, or nothing if there is no such session. One whose
     * job has failed still says that it is performing.
     */
    public Optional<Session> await(String name) {
        long deadline = System.nanoTime() + timeout.toNanos();
        Optional<String> failedJob = Optional.empty();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            Optional<Session> found = api.session(name);
            if (found.isEmpty() || !found.get().isBusy() || found.get().table().isEmpty()) {
                return found;
            }
            Session session = found.get();
            Optional<String> job = Optional.of(session.jobId()).filter(id -> !session.hasBegunCommit());
            if (failedJob.isPresent() && failedJob.equals(job)) {
                return found;
            }
            // The session is read once more, since another job may have taken the failed one's place.
            failedJob = job.filter(this::hasFailed);
            if (System.nanoTime() - deadline > 0) {
                throw new TaplineException("Session " + name + " is still "
                        + session.status().name().toLowerCase(Locale.ROOT) + " after " + timeout.toSeconds()
                        + " seconds. Look at job " + session.jobId() + ", or raise poll_timeout_seconds.");
            }
            long millis = pause;
            Threads.await(() -> Thread.sleep(millis));
        }
    }

    /** A key that may load need not be one that may see jobs, so no failure here stops a load. */
    private boolean hasFailed(String job) {
        try {
            return api.impatient().hasFailed(job);
        } catch (TaplineException e) {
            LOG.debug("Cannot see job {}: {}", job, e.getMessage());
            return false;
        }
    }
}
