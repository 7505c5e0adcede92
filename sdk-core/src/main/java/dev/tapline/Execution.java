package dev.tapline;

import dev.tapline.data.BadRecord;
import dev.tapline.data.TransientException;
import dev.tapline.internal.engine.Engine;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a sync, as its listeners, its handle and its report see it. */
final class Execution implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Sync.class);
    private static final long PROGRESS_NANOS = Duration.ofSeconds(1).toNanos();

    private final Job job;
    private final List<SyncListener> listeners;
    private final Instant startedAt;
    private final Optional<History> history;
    private final RunStatistics statistics = new RunStatistics(this);
    private final long start = System.nanoTime();
    private final AtomicLong lastProgress = new AtomicLong(start);
    private volatile Optional<Duration> total = Optional.empty();
    private boolean began;

    Execution(Job job, List<SyncListener> listeners) {
        this.job = job;
        this.listeners = listeners;
        this.startedAt = job.host().clock().instant();
        this.history = job.store().flatMap(StateStore::history).map(History::new);
    }

    SyncReport run() {
        return run(statistics -> Engine.run(job, statistics));
    }

    /** Runs work that returns false if another run holds the lease. */
    SyncReport run(Predicate<RunStatistics> work) {
        tell(new SyncEvent.Started(startedAt));
        boolean ran;
        try {
            ran = work.test(statistics);
        } catch (RuntimeException | Error e) {
            // A store that has not answered for the state would not answer for the history.
            if (began || !(e instanceof TransientException || e instanceof CancellationException)) {
                record(report(
                        e instanceof CancellationException ? SyncReport.Outcome.CANCELLED : SyncReport.Outcome.FAILED,
                        Optional.of(History.describe(e))));
            }
            // The interrupt that ended the run would break the I/O of a listener.
            Threads.despiteInterrupt(() -> tell(new SyncEvent.Failed(e, elapsed())));
            throw e;
        } finally {
            total = Optional.of(elapsed());
        }
        SyncReport report = report(ran ? SyncReport.Outcome.SUCCEEDED : SyncReport.Outcome.SKIPPED, Optional.empty());
        if (ran) {
            record(report);
        }
        Threads.despiteInterrupt(() -> tell(new SyncEvent.Finished(report)));
        return report;
    }

    /** Says whether the calling thread is in one of this run's listeners. */
    boolean isInListener() {
        return Thread.holdsLock(this);
    }

    SyncProgress progress() {
        Meter meter = statistics.meter();
        return new SyncProgress(
                meter.rowsRead(), statistics.rowsWritten(), meter.rowsRejected(), elapsed(), meter.fraction());
    }

    @Override
    public void began() {
        began = true;
        record(report(SyncReport.Outcome.UNFINISHED, Optional.empty()));
    }

    @Override
    public void progressed() {
        long last = lastProgress.get();
        long now = System.nanoTime();
        if (now - last >= PROGRESS_NANOS && lastProgress.compareAndSet(last, now)) {
            tell(new SyncEvent.Progressed(progress()));
        }
    }

    @Override
    public void committed(String stream, long rows) {
        tell(new SyncEvent.Committed(stream, rows));
    }

    @Override
    public void logRead(LogTap.Status status) {
        tell(new SyncEvent.LogRead(describe(status)));
    }

    private static SyncReport.Log describe(LogTap.Status status) {
        return new SyncReport.Log(status.lagBytes(), status.lag(), status.retainedBytes());
    }

    @Override
    public void rejected(BadRecord bad) {
        tell(new SyncEvent.Rejected(bad));
    }

    @Override
    public void retrying(Throwable fault) {
        tell(new SyncEvent.Retrying(fault));
    }

    @Override
    public void schemaChanged(String change) {
        tell(new SyncEvent.SchemaChanged(change));
    }

    @Override
    public void warned(String warning) {
        tell(new SyncEvent.Warned(warning));
    }

    private synchronized void tell(SyncEvent event) {
        for (SyncListener listener : listeners) {
            try {
                listener.on(event);
            } catch (RuntimeException e) {
                LOG.warn("A listener failed on {}", event.getClass().getSimpleName(), e);
            }
        }
    }

    private Duration elapsed() {
        return total.orElseGet(() -> Duration.ofNanos(System.nanoTime() - start));
    }

    private void record(SyncReport report) {
        history.ifPresent(runs -> Threads.despiteInterrupt(() -> runs.record(report)));
    }

    private SyncReport report(SyncReport.Outcome outcome, Optional<String> error) {
        RunStatistics.Totals totals = statistics.totals();
        Counts counts = totals.counts();
        List<SyncReport.StreamReport> streams = new ArrayList<>();
        counts.streams()
                .forEach((name, rows) -> streams.add(new SyncReport.StreamReport(
                        name,
                        rows.get(Count.READ),
                        rows.get(Count.WRITTEN),
                        rows.get(Count.REJECTED),
                        rows.get(Count.FILTERED),
                        rows.get(Count.SKIPPED),
                        counts.table(name),
                        rows.get(Count.BYTES),
                        List.copyOf(rows.sources()),
                        rows.readAsNull())));
        Meter meter = statistics.meter();
        return new SyncReport(
                statistics.runId(),
                startedAt,
                outcome,
                error,
                streams,
                totals.recoveredRows(),
                totals.commits(),
                totals.retries(),
                elapsed(),
                new SyncReport.Waits(
                        meter.spent(Meter.Side.TAP),
                        meter.spent(Meter.Side.TRANSFORMS),
                        meter.spent(Meter.Side.TARGET)),
                totals.schemaChanges(),
                statistics.warnings(),
                totals.state(),
                statistics.log().map(Execution::describe));
    }
}
