package dev.tapline.internal.engine;

import dev.tapline.data.Schema;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has a cluster stage a pass's splits, and enters what comes back as if this JVM's threads had done it. */
final class Dispatch {
    private Dispatch() {}

    static void run(Streams streams, List<SplitTask.Input> inputs, SplitTask task, SegmentQueue segments) {
        RunStatistics statistics = streams.retrier().statistics();
        Meter meter = statistics.meter();
        // Every result brings its own copies, and a load may have many thousands of parts.
        Map<Schema, Schema> schemas = new HashMap<>();
        streams.job().host().cluster().orElseThrow().run(inputs, task, result -> {
            result.spent().forEach((side, time) -> meter.spend(side, time.toNanos()));
            meter.read(result.rowsRead());
            result.warnings().forEach(statistics::warn);
            result.destinations().forEach(streams::claim);
            // Bad records come before the segments, since a checkpoint must find them stored.
            result.badRecords().forEach(streams::onBadRecord);
            if (result.failure() != null) {
                throw result.failure();
            }
            meter.advanced(result.weight());
            statistics.observer().progressed();
            result.segments()
                    .forEach(sent ->
                            segments.add(sent.toSegment(schema -> schemas.computeIfAbsent(schema, same -> same))));
        });
    }
}
