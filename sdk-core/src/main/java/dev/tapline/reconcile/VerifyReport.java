package dev.tapline.reconcile;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.text.TextTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How a destination differs from its source. After a repair, it is what was found and then mended. {@code toString()} is
 * for people to read.
 *
 * @param repaired whether the differences have been mended
 */
public record VerifyReport(List<Comparison> streams, boolean repaired) {

    /** The ways in which a row can be wrong. */
    public enum Kind {
        /** The source has it, and the destination does not. */
        MISSING,
        /** The destination has it, or another copy of it, and the source does not. */
        EXTRA,
        /** Both have its key, with other values. Without a key, such a row is one missing and one extra. */
        DIFFERENT
    }

    /**
     * One wrong row.
     *
     * @param key its key after the transforms, or without one its first columns, with stars for what a transform may hide
     * @param columns those that differ
     */
    public record Example(Kind kind, Json.Obj key, List<String> columns) {}

    /**
     * What was found of one stream.
     *
     * @param sourceRows the records that the source gave, after the transforms
     * @param destinationRows this source's rows in the destination
     * @param pending the records that the next sync will send, which are no differences
     * @param rejected the source's bad records, which the destination is not expected to have
     * @param extra also the number of rows that a repair removes
     * @param columns for each column that differs, in how many rows
     * @param examples up to ten of each kind
     */
    public record Comparison(
            String stream,
            long sourceRows,
            long destinationRows,
            long pending,
            long rejected,
            long missing,
            long extra,
            long different,
            Map<String, Long> columns,
            List<Example> examples,
            List<String> warnings) {

        /** Says whether no row is missing, extra or different. */
        public boolean isEqual() {
            return missing + extra + different == 0;
        }
    }

    /** Says whether no row of any stream was missing, extra or different. */
    public boolean isEqual() {
        return streams.stream().allMatch(Comparison::isEqual);
    }

    /**
     * Returns what was found of a stream, by its name at the tap.
     *
     * @throws ConfigException if it was not compared
     */
    public Comparison stream(String name) {
        return streams.stream()
                .filter(found -> found.stream().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigException("Stream \"" + name + "\" was not compared. "
                        + Names.hint(
                                name, streams.stream().map(Comparison::stream).toList())));
    }

    /** Returns the report as {@code tapline verify --json} prints it. */
    public Json.Obj toJson() {
        return Json.object()
                .with("equal", isEqual())
                .with("repaired", repaired)
                .with(
                        "streams",
                        streams.stream()
                                .map(found -> RecordJson.write(found).with("equal", found.isEqual()))
                                .toList());
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("\n");
        List<String> header = List.of("stream", "source", "destination", "pending", "missing", "extra", "different");
        text.add(TextTable.format(
                header, streams.stream().map(VerifyReport::line).toList()));
        for (Comparison found : streams) {
            found.examples()
                    .forEach(example -> text.add(
                            found.stream() + ": " + example.kind().name().toLowerCase(Locale.ROOT) + " " + example.key()
                                    + (example.columns().isEmpty() ? "" : " in " + Names.list(example.columns()))));
            found.warnings().forEach(warning -> text.add("Warning: " + warning));
        }
        if (isEqual()) {
            return text + "\nThe destination equals the source.";
        }
        String summary = repaired
                ? "\nRepaired: added %s row(s), updated %s and removed %s."
                : "\nThe destination differs. A repair would add %s row(s), update %s and remove %s.";
        return text
                + String.format(
                        Locale.ROOT,
                        summary,
                        total(Comparison::missing),
                        total(Comparison::different),
                        total(Comparison::extra));
    }

    private static List<String> line(Comparison of) {
        LongStream rows =
                LongStream.of(of.sourceRows, of.destinationRows, of.pending, of.missing, of.extra, of.different);
        return Stream.concat(Stream.of(of.stream), rows.mapToObj(VerifyReport::count))
                .toList();
    }

    private String total(ToLongFunction<Comparison> rows) {
        return count(streams.stream().mapToLong(rows).sum());
    }

    private static String count(long rows) {
        return String.format(Locale.ROOT, "%,d", rows);
    }
}
