package dev.tapline.internal.incremental;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Times a read of pages, which are no snapshot: an object may change after its page was read, and a later page still
 * raise the bookmark past it. Only the time that has passed is used, so the source's clock need not agree with ours.
 */
public final class ReadClock {
    private final long startNanos = System.nanoTime();
    /** A time further back than any zone explains was not set during this read. */
    private final Instant longAgo = Instant.now().minus(Duration.ofDays(1));

    /** Returns a key that the source had reached when the read began, given one that it has reached now. */
    Object atStart(Object reached) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        if (reached instanceof Instant time) {
            return time.isBefore(longAgo) ? time : time.minus(elapsed).truncatedTo(ChronoUnit.MILLIS);
        }
        return Lookback.since1970Minus(reached, elapsed);
    }
}
