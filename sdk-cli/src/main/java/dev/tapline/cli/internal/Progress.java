package dev.tapline.cli.internal;

import dev.tapline.Sync;
import dev.tapline.SyncHandle;
import dev.tapline.SyncProgress;
import dev.tapline.SyncReport;
import java.time.Duration;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows how far a sync has got while it runs. */
final class Progress {
    // Earlier than this, the time spent on starting would dominate the estimate.
    private static final double LEAST_FOR_ESTIMATE = 0.02;

    private Progress() {}

    static Duration interval(StatusStream err) {
        return err.isInteractive() ? Duration.ofMillis(250) : Duration.ofSeconds(10);
    }

    /** Runs the sync to its end. An interrupt cancels it. */
    static SyncReport follow(Sync sync, StatusStream err, Duration interval) {
        try (SyncHandle run = sync.start()) {
            CountDownLatch ended = new CountDownLatch(1);
            var unused = run.future().whenComplete((report, failure) -> ended.countDown());
            try {
                while (!ended.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                    err.status(line(run.progress()));
                }
            } catch (InterruptedException e) {
                err.println("Stopping...");
                run.cancel();
            }
            return run.await();
        } finally {
            err.clearStatus();
        }
    }

    /** Returns a line that is short enough not to wrap, since a wrapped one cannot be drawn over. */
    static String line(SyncProgress progress) {
        double seconds = Math.max(1, progress.elapsed().toMillis()) / 1000.0;
        StringJoiner line = new StringJoiner(", ");
        line.add(String.format(Locale.ROOT, "%,d read (%,.0f/s)", progress.rowsRead(), progress.rowsRead() / seconds));
        line.add(String.format(Locale.ROOT, "%,d written", progress.rowsWritten()));
        if (progress.rowsRejected() > 0) {
            line.add(String.format(Locale.ROOT, "%,d bad", progress.rowsRejected()));
        }
        progress.fraction().ifPresent(share -> {
            boolean estimable = share >= LEAST_FOR_ESTIMATE && share < 1;
            line.add((int) (share * 100) + "%" + (estimable ? ", ETA " + clock(seconds * (1 - share) / share) : ""));
        });
        return clock(seconds) + " " + line;
    }

    private static String clock(double seconds) {
        Duration time = Duration.ofSeconds(Math.round(seconds));
        return time.toHours() == 0
                ? String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart())
                : String.format(
                        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
