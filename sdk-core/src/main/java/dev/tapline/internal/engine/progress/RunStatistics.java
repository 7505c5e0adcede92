package dev.tapline.internal.engine.progress;

import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Split;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run has done so far, from which its report is made. Thread-safe. */
public final class RunStatistics {
    /** The figures as they stand. */
    public record Totals(
            Counts counts, long recoveredRows, int commits, int retries, List<String> schemaChanges, State state) {}

    private static final Logger LOG = LoggerFactory.getLogger(RunStatistics.class);
    private static final int MOST_WARNINGS = 100;

    private final Observer observer;
    private final String runId = Digests.hex(16, UUID.randomUUID().toString());
    private final Meter meter = new Meter();
    private final Counts counts = new Counts();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<String> schemaChanges = new ArrayList<>();
    private State state = State.EMPTY;
    private long recoveredRows;
    private int commits;
    private int retries;
    private int starts;
    private volatile Optional<LogTap.Status> log = Optional.empty();

    public RunStatistics(Observer observer) {
        this.observer = observer;
    }

    /** Names the next use of a state. A following run starts again after an outage, and its loads must not meet its earlier ones. */
    public synchronized String nextStartId() {
        return starts++ == 0 ? runId : runId + "x" + starts;
    }

    public String runId() {
        return runId;
    }

    public Observer observer() {
        return observer;
    }

    public Meter meter() {
        return meter;
    }

    public synchronized long rowsWritten() {
        return counts.total(Count.WRITTEN);
    }

    public synchronized Totals totals() {
        return new Totals(counts, recoveredRows, commits, retries, List.copyOf(schemaChanges), state);
    }

    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Gives a stream its line in the report even if it turns out to have nothing new. */
    public synchronized void expect(String stream, boolean intoTable) {
        counts.add(stream, Count.WRITTEN, 0);
        if (intoTable) {
            counts.changed(stream, TableChanges.NONE);
        }
    }

    public synchronized void planned(List<Split> splits) {
        meter.plan(splits, counts);
    }

    // The observer is called without the lock, so that a slow one does not block a look at the progress.
    public void committed(Counts more, boolean loaded) {
        synchronized (this) {
            counts.addAll(more);
            commits += loaded ? 1 : 0;
        }
        more.streams().forEach((stream, rows) -> {
            if (rows.get(Count.WRITTEN) > 0) {
                observer.committed(stream, rows.get(Count.WRITTEN));
            }
        });
    }

    public void logRead(LogTap.Status status) {
        log = Optional.of(status);
        observer.logRead(status);
    }

    /** Returns where the run stood when it last caught up with a log. */
    public Optional<LogTap.Status> log() {
        return log;
    }

    public synchronized void recovered(long rows) {
        recoveredRows += rows;
    }

    public void schemaChanged(String change) {
        synchronized (this) {
            schemaChanges.add(change);
        }
        observer.schemaChanged(change);
    }

    public void retried(Throwable fault) {
        synchronized (this) {
            retries++;
        }
        observer.retrying(fault);
    }

    /** Warns of how the streams suit their target, unless they are a trial's. */
    public void advise(String advice) {
        if (!observer.isTrial()) {
            warn(advice);
        }
    }

    public void warn(String warning) {
        synchronized (this) {
            if (warnings.contains(warning)) {
                return;
            }
            warnings.add(warnings.size() < MOST_WARNINGS ? warning : "There are more warnings in the log");
        }
        LOG.warn("{}", warning);
        observer.warned(warning);
    }

    /** Does work whose failure loses no row, and so is only a warning. */
    public void orWarn(String failure, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            warn(failure + ": " + e.getMessage());
        }
    }

    /** Does as {@link #orWarn}, for work that must happen after an interrupt too. */
    public void cleanUp(String failure, Threads.Wait work) {
        orWarn(failure, () -> Threads.despiteInterrupt(work));
    }

    public synchronized void finish(State last) {
        state = last;
    }
}
