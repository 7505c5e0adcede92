package dev.tapline;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.text.TextTable;
import dev.tapline.spi.TableChanges;
import dev.tapline.state.State;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a run did, counting only what it committed. {@code toString()} is a table for people to read.
 *
 * @param runId is also in the names of the files and staging tables that the run made
 * @param outcome from {@link Sync#run}, which throws otherwise, only {@code SUCCEEDED} or {@code SKIPPED}
 * @param error why a run of the {@linkplain Sync#history history} failed
 * @param recoveredRows rows of an earlier run's pending commit that this run finished; not counted in {@code streams}
 * @param commits how many checkpoints loaded anything
 * @param retries how many transient errors were retried
 * @param state the tap's state at the end; empty in the history
 * @param log where the run stood at its end, if it has log-based streams
 */
public record SyncReport(
        String runId,
        Instant startedAt,
        Outcome outcome,
        Optional<String> error,
        List<StreamReport> streams,
        long recoveredRows,
        int commits,
        int retries,
        Duration elapsed,
        Waits waits,
        List<String> schemaChanges,
        List<String> warnings,
        State state,
        Optional<Log> log) {
    /** How a run ended. */
    public enum Outcome {
        SUCCEEDED,
        /** It did nothing, because another run held the {@linkplain Sync#withLease lease}. */
        SKIPPED,
        FAILED,
        /** It was interrupted, as by Ctrl-C. */
        CANCELLED,
        /** It has not recorded its end: it is still running, or was killed. Its counts are not known. */
        UNFINISHED;

        /** Returns the name in lower case, as in JSON. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One stream's rows. Each that was read was written, rejected, filtered or skipped.
     *
     * @param name the stream's name at the tap
     * @param written records committed, counting each one even where a later record of its key replaced it
     * @param filtered rows that a transform left out
     * @param skipped lines of a file that are no data, such as titles and totals, and rows that the destination had
     *     already or that were not loaded because the read was not whole
     * @param table how many rows of the table were inserted, updated and deleted, if the target is one that counts them
     * @param bytes roughly the size of the rows at their source, uncompressed
     * @param sources the files, or other named sources, that the rows came from
     * @param readAsNull how many cells held a word such as {@code NA}, or one of {@code null_values}, and were read as null,
     *     by the column's name at the tap. Empty cells are not counted
     */
    public record StreamReport(
            String name,
            long read,
            long written,
            long rejected,
            long filtered,
            long skipped,
            Optional<TableChanges> table,
            long bytes,
            List<String> sources,
            Map<String, Long> readAsNull) {
        public StreamReport {
            sources = List.copyOf(sources);
            readAsNull = Collections.unmodifiableMap(new TreeMap<>(readAsNull));
        }
    }

    /**
     * Where the time went, summed over the run's threads, so together it may be more than has elapsed. The largest is the
     * side to speed up.
     *
     * @param tap discovering, planning and reading
     * @param transforms selecting columns and transforming rows
     * @param target encoding, staging and committing
     */
    public record Waits(Duration tap, Duration transforms, Duration target) {}

    /**
     * How far a run is behind its source's log.
     *
     * @param lagBytes of the log, of any table, that lie past the saved position
     * @param lag how long ago the source was at that position; zero if it still is
     * @param retainedBytes of the log that the source keeps on its disk for this pipeline
     */
    public record Log(long lagBytes, Duration lag, long retainedBytes) {
        private Json.Obj toJson() {
            return Json.object()
                    .with("lag_bytes", lagBytes)
                    .with("lag_seconds", seconds(lag))
                    .with("retained_bytes", retainedBytes);
        }
    }

    public SyncReport {
        streams = List.copyOf(streams);
        schemaChanges = List.copyOf(schemaChanges);
        warnings = List.copyOf(warnings);
    }

    /** Says whether the run did nothing because another held the {@linkplain Sync#withLease lease}. */
    public boolean skipped() {
        return outcome == Outcome.SKIPPED;
    }

    /** Returns one stream's line, or throws {@link ConfigException} if the run had no such stream. */
    public StreamReport stream(String name) {
        List<String> names = streams.stream().map(StreamReport::name).toList();
        if (!names.contains(name)) {
            throw new ConfigException("The run had no stream \"" + name + "\". " + Names.hint(name, names));
        }
        return streams.get(names.indexOf(name));
    }

    /** Returns the sum over all streams. */
    public long rowsRead() {
        return streams.stream().mapToLong(StreamReport::read).sum();
    }

    /** Returns the sum over all streams. */
    public long rowsRejected() {
        return streams.stream().mapToLong(StreamReport::rejected).sum();
    }

    /** Returns the sum over all streams. */
    public long rowsWritten() {
        return streams.stream().mapToLong(StreamReport::written).sum();
    }

    /** Returns the report for scripts, with times in seconds, and without the state. */
    public Json.Obj toJson() {
        List<Json.Obj> lines = streams.stream()
                .map(s -> Json.object()
                        .with("name", s.name())
                        .with("read", s.read())
                        .with("written", s.written())
                        .with("rejected", s.rejected())
                        .with("filtered", s.filtered())
                        .with("skipped", s.skipped())
                        .with("inserted", s.table().map(TableChanges::inserted).orElse(null))
                        .with("updated", s.table().map(TableChanges::updated).orElse(null))
                        .with("deleted", s.table().map(TableChanges::deleted).orElse(null))
                        .with("bytes", s.bytes())
                        .with("sources", s.sources())
                        .with("read_as_null", s.readAsNull()))
                .toList();
        return Json.object()
                .with("run_id", runId)
                .with("started_at", Times.format(startedAt))
                .with("outcome", outcome.toString())
                .with("error", error.orElse(null))
                .with("skipped", skipped())
                .with("streams", lines)
                .with("rows_written", rowsWritten())
                .with("recovered_rows", recoveredRows)
                .with("commits", commits)
                .with("retries", retries)
                .with("seconds", seconds(elapsed))
                .with(
                        "waits",
                        Json.object()
                                .with("tap", seconds(waits.tap()))
                                .with("transforms", seconds(waits.transforms()))
                                .with("target", seconds(waits.target())))
                .with("log", log.map(Log::toJson).orElse(null))
                .with("schema_changes", schemaChanges)
                .with("warnings", warnings);
    }

    @Override
    public String toString() {
        if (skipped()) {
            return "Skipped: another run holds the lease";
        }
        StringJoiner text = new StringJoiner("\n");
        text.add(table());

        text.add(String.format(
                Locale.ROOT,
                "%s written in %.1f s, %s%s",
                count(rowsWritten(), "row", "rows"),
                seconds(elapsed),
                count(commits, "commit", "commits"),
                retries == 0 ? "" : ", " + count(retries, "retry", "retries")));
        text.add(String.format(
                Locale.ROOT,
                "Time on all threads: tap %.1f s, transforms %.1f s, target %.1f s",
                seconds(waits.tap()),
                seconds(waits.transforms()),
                seconds(waits.target())));
        log.ifPresent(at -> text.add(String.format(
                Locale.ROOT,
                "Log: %,d bytes and %.1f s behind, %,d bytes retained",
                at.lagBytes(),
                seconds(at.lag()),
                at.retainedBytes())));
        if (recoveredRows > 0) {
            text.add("Also finished an earlier run's commit of " + count(recoveredRows, "row", "rows"));
        }
        streams.stream().filter(s -> !s.readAsNull().isEmpty()).forEach(s -> text.add(nulls(s)));
        schemaChanges.forEach(change -> text.add("Schema: " + change));
        warnings.forEach(warning -> text.add("Warning: " + warning));
        if (outcome != Outcome.SUCCEEDED) {
            text.add("Outcome: " + outcome + error.map(". "::concat).orElse(""));
        }
        return text.toString();
    }

    /** Leaves out the counts that say nothing in this run. */
    private String table() {
        Map<String, ToLongFunction<StreamReport>> counts = new LinkedHashMap<>();
        counts.put("read", StreamReport::read);
        counts.put("written", StreamReport::written);
        counts.put("rejected", StreamReport::rejected);
        if (streams.stream().anyMatch(s -> s.filtered() > 0)) {
            counts.put("filtered", StreamReport::filtered);
        }
        if (streams.stream().anyMatch(s -> s.skipped() > 0)) {
            counts.put("skipped", StreamReport::skipped);
        }
        if (streams.stream().anyMatch(s -> s.table().isPresent())) {
            counts.put("inserted", s -> s.table().orElse(TableChanges.NONE).inserted());
            counts.put("updated", s -> s.table().orElse(TableChanges.NONE).updated());
            counts.put("deleted", s -> s.table().orElse(TableChanges.NONE).deleted());
        }
        counts.put("bytes", StreamReport::bytes);
        return TextTable.format(
                line("stream", counts.keySet().stream(), "from"),
                streams.stream()
                        .map(s -> line(
                                s.name(),
                                counts.values().stream().map(count -> number(count.applyAsLong(s))),
                                from(s.sources())))
                        .toList());
    }

    private static String nulls(StreamReport stream) {
        List<String> columns = stream.readAsNull().entrySet().stream()
                .map(column -> column.getKey() + " (" + number(column.getValue()) + ")")
                .toList();
        return "Cells such as NA read as null in " + stream.name() + ": " + Names.list(columns);
    }

    private static List<String> line(String first, Stream<String> counts, String last) {
        return Stream.of(Stream.of(first), counts, Stream.of(last))
                .flatMap(cells -> cells)
                .toList();
    }

    private static BigDecimal seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3);
    }

    private static String from(List<String> sources) {
        return switch (sources.size()) {
            case 0 -> "";
            case 1 -> sources.get(0);
            default -> sources.get(0) + " and " + number(sources.size() - 1) + " more";
        };
    }

    private static String count(long number, String one, String many) {
        return number(number) + " " + (number == 1 ? one : many);
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
