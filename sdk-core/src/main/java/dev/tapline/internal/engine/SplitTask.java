package dev.tapline.internal.engine;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.job.Portability;
import dev.tapline.internal.engine.job.Restart;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Cluster;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.internal.MemoryStateStore;
import java.io.Serializable;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a cluster runs: rebuilds a job's tap, transforms and target, and stages one split as a reading thread does. */
final class SplitTask implements Cluster.Task<SplitTask.Input, SplitResult> {
    record Input(Stager.Place place, Split split) implements Serializable {}

    private final Recipe<Tap> tapRecipe;
    private final Recipe<Target> targetRecipe;
    private final Catalog catalog;
    private final List<Job.Mapping> mappings;
    private final Job.Cadence cadence;
    private final Map<String, String> salts;
    private final @Nullable Restart restart;
    private final boolean hasStore;
    private final boolean failsOnBadRecord;

    SplitTask(Streams streams) {
        Job job = streams.job();
        this.tapRecipe = job.tap().recipe().orElseThrow();
        this.targetRecipe = job.target().recipe().orElseThrow();
        this.catalog = streams.catalog();
        this.mappings = job.mappings();
        this.cadence = job.cadence();
        this.salts = streams.salts();
        this.restart = job.restart().orElse(null);
        this.hasStore = job.store().isPresent();
        this.failsOnBadRecord = streams.failsOnBadRecord();
    }

    /** A failure is a result, so that the run's own retry policy applies to it and not the cluster's. */
    @Override
    public SplitResult run(Input input) {
        RunStatistics statistics = new RunStatistics(Observer.NONE);
        HeldRecords held = new HeldRecords();
        List<SplitResult.SentSegment> segments = new ArrayList<>();
        Map<String, String> destinations = Map.of();
        RuntimeException failure = null;
        try (Tap tap = tapRecipe.build();
                Target target = targetRecipe.build()) {
            Job job = job(tap, target);
            Streams streams =
                    new Streams(job, failsOnBadRecord ? BadRecords.FAIL : held, new Retrier(job.retry(), statistics));
            streams.digestWith(salts);
            stage(streams, input, segment -> segments.add(SplitResult.SentSegment.of(segment)));
            destinations = streams.destinations();
        } catch (RuntimeException e) {
            if (Thread.currentThread().isInterrupted()) {
                // The cluster has stopped this attempt, which says nothing of the split.
                throw e;
            }
            failure = sendable(e);
        }
        Meter meter = statistics.meter();
        return new SplitResult(
                segments,
                destinations,
                held.records(),
                statistics.warnings(),
                meter.rowsRead(),
                input.split().weight(),
                Stream.of(Meter.Side.values()).collect(Collectors.toMap(side -> side, meter::spent)),
                failure);
    }

    private static void stage(Streams streams, Input input, Consumer<Segment> staged) {
        int split = input.place().split();
        SegmentQueue queue = new SegmentQueue(split, split + 1);
        Readers readers = new Readers(List.of(input.split()), streams, queue::fail);
        try {
            readers.start(only -> Stager.of(streams, input.place().unshared(), queue), 1);
            queue.drain(staged);
        } finally {
            // Not close, which would free what the plan's other splits still need.
            readers.stop();
        }
    }

    // Nothing is saved here. That there is a store only decides where segments are cut.
    private Job job(Tap tap, Target target) {
        return new Job(
                tap,
                target,
                Optional.of(catalog),
                Map.of(),
                hasStore ? Optional.of(new MemoryStateStore(State.EMPTY)) : Optional.empty(),
                RetryPolicy.none(),
                mappings,
                anyJob -> BadRecords.FAIL,
                cadence,
                new Job.Host(
                        1, Optional.empty(), Optional.empty(), Clock.systemUTC(), Optional.empty(), Optional.empty()),
                Optional.ofNullable(restart));
    }

    /** Keeps the kind and the message of a failure that holds something which cannot be serialized. */
    private static RuntimeException sendable(RuntimeException failure) {
        if (Portability.obstacle(failure).isEmpty()) {
            return failure;
        }
        String message = String.valueOf(failure.getMessage());
        RuntimeException copy;
        if (failure instanceof TransientException) {
            copy = new TransientException(message);
        } else if (failure instanceof DataException) {
            copy = new DataException(message);
        } else if (failure instanceof ConfigException) {
            copy = new ConfigException(message);
        } else {
            copy = new TaplineException(failure.toString());
        }
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }
}
