package dev.tapline.internal.engine;

import dev.tapline.data.Schema;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Split;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Has a cluster stage a pass's splits, and enters what comes back as if this JVM's threads had done it. */
final class Dispatch {
    private final Job job;
    private final Streams streams;
    private final RunStatistics statistics;
    private final SegmentQueue segments;
    // Every result brings its own copies, and a load may have many thousands of parts.
    private final Map<Schema, Schema> schemas = new HashMap<>();

    Dispatch(Job job, Streams streams, RunStatistics statistics, SegmentQueue segments) {
        this.job = job;
        this.streams = streams;
        this.statistics = statistics;
        this.segments = segments;
    }

    Runnable of(RunId run, String pass, List<Split> splits) {
        List<SplitTask.Input> inputs = IntStream.range(0, splits.size())
                .mapToObj(
                        i -> new SplitTask.Input(new Stager.Place(run, pass, i, splits.get(i).stream()), splits.get(i)))
                .toList();
        SplitTask task = new SplitTask(job, streams);
        return () -> job.host().cluster().orElseThrow().run(inputs, task, this::enter);
    }

    // Bad records come before the segments, since a checkpoint must find them stored.
    private void enter(SplitResult result) {
        Meter meter = statistics.meter();
        result.spent().forEach((side, time) -> meter.spend(side, time.toNanos()));
        meter.read(result.rowsRead());
        result.warnings().forEach(statistics::warn);
        result.destinations().forEach(streams::claim);
        result.badRecords().forEach(streams::onBadRecord);
        if (result.failure() != null) {
            throw result.failure();
        }
        meter.advanced(result.weight());
        statistics.progressed();
        result.segments()
                .forEach(sent -> segments.add(sent.toSegment(schema -> schemas.computeIfAbsent(schema, same -> same))));
    }
}
