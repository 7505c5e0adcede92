package dev.tapline;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Records a sync's runs in Micrometer, which you must depend on yourself ({@code io.micrometer:micrometer-core}). Every
 * meter has the tag {@code sync}.
 *
 * <ul>
 *   <li>{@code tapline.runs}, a timer by {@code outcome}: success, skipped, cancelled or failure
 *   <li>{@code tapline.rows.written} and {@code tapline.rows.rejected}, counters by {@code stream}, as they happen
 *   <li>{@code tapline.rows.read} and {@code tapline.bytes.read}, counters by {@code stream}, after each successful run
 *   <li>{@code tapline.waiting}, a timer by {@code side}: tap, transforms or target
 *   <li>{@code tapline.retries}, {@code tapline.warnings} and {@code tapline.schema.changes}, counters
 *   <li>{@code tapline.log.lag} in seconds, {@code tapline.log.lag.bytes} and {@code tapline.log.retained.bytes}, gauges
 *       as of the last commit of log-based streams
 * </ul>
 */
public final class MicrometerListener implements SyncListener {
    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<String, AtomicReference<Double>> gauges = new ConcurrentHashMap<>();

    /** The name tells this sync's meters from those of others. */
    public MicrometerListener(MeterRegistry registry, String sync) {
        this.registry = registry;
        this.tags = Tags.of("sync", sync);
    }

    @Override
    public void on(SyncEvent event) {
        if (event instanceof SyncEvent.Committed committed) {
            count("tapline.rows.written", committed.stream(), committed.rows());
        } else if (event instanceof SyncEvent.Rejected rejected) {
            count("tapline.rows.rejected", rejected.record().stream(), 1);
        } else if (event instanceof SyncEvent.LogRead read) {
            gauge("tapline.log.lag", read.log().lag().toMillis() / 1000.0);
            gauge("tapline.log.lag.bytes", (double) read.log().lagBytes());
            gauge("tapline.log.retained.bytes", (double) read.log().retainedBytes());
        } else if (event instanceof SyncEvent.Retrying) {
            registry.counter("tapline.retries", tags).increment();
        } else if (event instanceof SyncEvent.Warned) {
            registry.counter("tapline.warnings", tags).increment();
        } else if (event instanceof SyncEvent.SchemaChanged) {
            registry.counter("tapline.schema.changes", tags).increment();
        } else if (event instanceof SyncEvent.Failed failed) {
            ended(failed.cause() instanceof CancellationException ? "cancelled" : "failure", failed.elapsed());
        } else if (event instanceof SyncEvent.Finished finished) {
            finished(finished.report());
        }
    }

    private void finished(SyncReport report) {
        ended(report.skipped() ? "skipped" : "success", report.elapsed());
        for (SyncReport.StreamReport stream : report.streams()) {
            count("tapline.rows.read", stream.name(), stream.read());
            count("tapline.bytes.read", stream.name(), stream.bytes());
        }
        SyncReport.Waits waits = report.waits();
        Map.of("tap", waits.tap(), "transforms", waits.transforms(), "target", waits.target())
                .forEach((side, time) -> registry.timer("tapline.waiting", tags.and("side", side))
                        .record(time));
    }

    /** A registry keeps the first gauge of a name, which may be that of an earlier listener. */
    private void gauge(String name, double value) {
        gauges.computeIfAbsent(name, first -> {
                    registry.find(name).tags(tags).gauges().forEach(registry::remove);
                    AtomicReference<Double> latest = new AtomicReference<>(value);
                    Gauge.builder(name, latest::get).tags(tags).register(registry);
                    return latest;
                })
                .set(value);
    }

    private void ended(String outcome, Duration elapsed) {
        registry.timer("tapline.runs", tags.and("outcome", outcome)).record(elapsed);
    }

    private void count(String name, String stream, long amount) {
        registry.counter(name, tags.and("stream", stream)).increment((double) amount);
    }
}
