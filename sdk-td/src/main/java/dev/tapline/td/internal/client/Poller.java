package dev.tapline.td.internal.client;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Waits for a session's job to end. */
public final class Poller {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    private final Api api;
    private final Duration timeout;

    public Poller(Api api, Duration timeout) {
        this.api = api;
        this.timeout = timeout;
    }

    /** Returns the session once no job runs in it or its table is gone, or nothing if there is no such session. */
    public Optional<Session> await(String name) {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            Optional<Session> session = api.session(name);
            if (session.isEmpty()
                    || !session.get().isBusy()
                    || session.get().table().isEmpty()) {
                return session;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new TaplineException("Session " + name + " is still "
                        + session.get().status().name().toLowerCase(Locale.ROOT) + " after " + timeout.toSeconds()
                        + " seconds. Look at job " + session.get().jobId() + ", or raise poll_timeout_seconds.");
            }
            long millis = pause.toMillis();
            Threads.await(() -> Thread.sleep(millis));
        }
    }
}
