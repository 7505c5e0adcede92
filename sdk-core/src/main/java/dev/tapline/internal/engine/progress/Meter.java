package dev.tapline.internal.engine.progress;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.spi.Split;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** How far a run has got, committed or not, and where its time has gone. Thread-safe. */
public final class Meter {
    /** What a thread of the run can be waiting for. */
    public enum Side {
        TAP,
        TRANSFORMS,
        TARGET
    }

    private final Map<Side, LongAdder> spent = new EnumMap<>(Side.class);
    private final AtomicLong rowsRead = new AtomicLong();
    private final AtomicLong rowsRejected = new AtomicLong();
    private final AtomicLong weightDone = new AtomicLong();
    private volatile long weightPlanned;

    public Meter() {
        EnumSet.allOf(Side.class).forEach(side -> spent.put(side, new LongAdder()));
    }

    public long rowsRead() {
        return rowsRead.get();
    }

    public long rowsRejected() {
        return rowsRejected.get();
    }

    /** Returns the share of the plan that has been read, if the tap has weighed its splits. */
    public OptionalDouble fraction() {
        long planned = weightPlanned;
        return planned == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.min(1, (double) weightDone.get() / planned));
    }

    /** Returns the sum over all threads. */
    public Duration spent(Side side) {
        return Duration.ofNanos(requireNonNull(spent.get(side)).sum());
    }

    /** Starts a pass, which reads again whatever has not been committed. */
    public void plan(List<Split> splits, Counts committed) {
        rowsRead.set(committed.total(Count.READ));
        rowsRejected.set(committed.total(Count.REJECTED));
        weightDone.set(0);
        weightPlanned = splits.stream().mapToLong(Split::weight).sum();
    }

    public void read(long rows) {
        rowsRead.addAndGet(rows);
    }

    public long rejected() {
        return rowsRejected.incrementAndGet();
    }

    public void advanced(long weight) {
        weightDone.addAndGet(weight);
    }

    public void spend(Side side, long nanos) {
        requireNonNull(spent.get(side)).add(nanos);
    }

    public <T> T timed(Side side, Supplier<T> work) {
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            spend(side, System.nanoTime() - start);
        }
    }
}
