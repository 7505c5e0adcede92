package dev.tapline.cli.internal;

import dev.tapline.data.Json;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Writes Singer's METRIC lines: the records of each stream since the last line, and the duration of the job. */
final class Metrics implements AutoCloseable {
    private static final Duration BETWEEN_COUNTERS = Duration.ofMinutes(1);

    private final PrintStream err;
    private final Map<String, Long> records = new LinkedHashMap<>();
    private final long start = System.nanoTime();
    private long lastCounted = start;
    private String status = "failed";

    Metrics(PrintStream err) {
        this.err = err;
    }

    synchronized void count(String stream, long rows) {
        records.merge(stream, rows, Long::sum);
        if (System.nanoTime() - lastCounted >= BETWEEN_COUNTERS.toNanos()) {
            writeCounters();
        }
    }

    synchronized void succeeded() {
        status = "succeeded";
    }

    @Override
    public synchronized void close() {
        writeCounters();
        BigDecimal seconds = BigDecimal.valueOf(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start), 3);
        Json tags = Json.object().with("job_type", "sync").with("status", status);
        write("timer", "job_duration", seconds, tags);
    }

    private void writeCounters() {
        records.forEach((stream, rows) ->
                write("counter", "record_count", rows, Json.object().with("endpoint", stream)));
        records.clear();
        lastCounted = System.nanoTime();
    }

    private void write(String type, String metric, Number value, Json tags) {
        err.println("INFO METRIC: "
                + Json.object()
                        .with("type", type)
                        .with("metric", metric)
                        .with("value", value)
                        .with("tags", tags));
    }
}
