package dev.tapline.td.internal.client;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a session's job to end. */
public record Poller(Api api, Duration timeout) {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    /**
     * Returns the session once no job runs in it or its table is gone, or nothing if there is no such session. One whose
     * job has failed still says that it is performing.
     */
    public Optional<Session> await(String name) {
        long deadline = System.nanoTime() + timeout.toNanos();
        Optional<String> failedJob = Optional.empty();
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            Optional<Session> session = api.session(name);
            if (session.isEmpty()
                    || !session.get().isBusy()
                    || session.get().table().isEmpty()
                    || (failedJob.isPresent() && failedJob.equals(performJob(session.get())))) {
                return session;
            }
            // The session is read once more, since another job may have taken the failed one's place.
            failedJob = performJob(session.get()).filter(this::hasFailed);
            if (System.nanoTime() - deadline > 0) {
                throw new TaplineException("Session " + name + " is still "
                        + session.get().status().name().toLowerCase(Locale.ROOT) + " after " + timeout.toSeconds()
                        + " seconds. Look at job " + session.get().jobId() + ", or raise poll_timeout_seconds.");
            }
            long millis = pause.toMillis();
            Threads.await(() -> Thread.sleep(millis));
        }
    }

    private static Optional<String> performJob(Session session) {
        return session.status() == Session.Status.PERFORMING || session.status() == Session.Status.UNREPORTED
                ? Optional.of(session.jobId())
                : Optional.empty();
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
