package dev.tapline.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.benchmarks.Comparison.Side;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.internal.Values;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FileTable;
import dev.tapline.files.FilesConfig;
import dev.tapline.singer.SingerOptions;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** What each feature costs beside a plain CSV file of the same rows, all into JSON Lines and with half the usual rows. */
final class Features {
    private static final int ABREAST = 50;
    private static final int LONG_TEXT_SHARE = 20;

    private static final String NESTED_SCHEMA = """
            {"type":"SCHEMA","stream":"events","key_properties":[],"schema":{"type":"object","properties":{\
            "id":{"type":"integer"},"updated_at":{"type":"string","format":"date-time"},"status":{"type":"string"},\
            "account":{"type":"object"},"items":{"type":"array"}}}}""";
    private static final String NESTED_RECORD = """
            {"type":"RECORD","stream":"events","record":{"id":%1$s,"updated_at":%7$s,"status":%8$s,\
            "account":{"account_id":%2$s,"active":%6$s,"email":%9$s},\
            "items":[{"quantity":%3$s,"amount":%4$s,"score":%5$s,"note":%10$s}]}}""";
    private static final String STATE = """
            {"type":"STATE","value":{"bookmarks":{"events":{"replication_key":"id","replication_key_value":%s}}}}""";

    /** What the measured process does with its input. */
    enum Mode {
        FILES,
        DECLARED,
        SINGER,
        VALIDATED,
        VERIFY,
        AGAIN
    }

    private final Rig rig;
    private final Path folder;
    private final SampleData data;

    private Features(Rig rig) {
        this.rig = rig;
        this.folder = Uncheck.get(() -> Files.createDirectories(rig.folder().resolve("features")));
        this.data = new SampleData(folder, rig.data().size() / 2 / ABREAST * ABREAST);
    }

    static Comparison comparison(Rig rig) {
        Features features = new Features(rig);
        return new Comparison(
                Uncheck.get(features::jobs),
                features.job("a plain CSV file", Mode.FILES, features.data.csv(1)),
                Comparison.Metric.CPU,
                2);
    }

    private List<Side> jobs() throws IOException {
        Path csv = data.csv(1);
        Path singer = data.singer();
        List<String> head;
        try (var lines = Files.lines(singer)) {
            // The SCHEMA, as another tool's tap would send it.
            head = List.of(Json.parse(lines.findFirst().orElseThrow())
                    .asObject()
                    .without("tapline")
                    .toString());
        }
        Path states = lines(
                "states/0",
                head,
                row -> "{\"type\":\"RECORD\",\"stream\":\"events\",\"record\":" + row.toJson() + "}\n"
                        + STATE.formatted(row.get("id")));
        Path nested = lines(
                "nested/0",
                List.of(NESTED_SCHEMA),
                row -> NESTED_RECORD.formatted(row.toJson().members().values().toArray()));
        Path jsonl =
                requireNonNull(lines("jsonl/0.jsonl", List.of(), Row::toString).getParent());
        Path commas = data.csv(
                folder.resolve("commas"),
                1,
                ';',
                1,
                (column, value) -> value instanceof Number ? Values.text(value).replace('.', ',') : Values.text(value));
        Path wide = data.csv(folder.resolve("wide"), 1, ',', ABREAST, (column, value) -> Values.text(value));
        SampleData seconds = new SampleData(
                folder,
                data.size(),
                row -> row.with(
                        "updated_at",
                        requireNonNull(row.get("updated_at", Instant.class)).truncatedTo(ChronoUnit.SECONDS)));
        SampleData texts = new SampleData(
                folder,
                data.size() / LONG_TEXT_SHARE,
                row -> row.with(
                        "note",
                        ("Told \"" + row.get("email") + "\" that it was " + row.get("note") + ".\n").repeat(35)));
        // What verify compares with, and what the second run has seen.
        Run.sync(Mode.FILES, csv, folder.resolve("loaded"));
        Files.writeString(folder.resolve("tap.json"), "{\"tables\": {\"events\": {\"path\": " + Json.of(csv) + "}}}");
        Files.writeString(folder.resolve("target.json"), "{\"path\": " + Json.of(rig.out()) + "}");
        Files.writeString(folder.resolve("sync.yml"), """
                tap: { type: files, config: tap.json }
                target: { type: files, config: target.json }
                state: { type: file, path: ../out/state.json }
                """);
        return List.of(
                job("Singer lines", Mode.SINGER, singer),
                job("a STATE after every record", Mode.SINGER, states),
                job("validate_records", Mode.VALIDATED, singer),
                job("nested Singer records", Mode.SINGER, nested, data, Features::addNested),
                job("JSON Lines input", Mode.FILES, jsonl),
                job("5,000 small files", Mode.FILES, data.csv(5_000)),
                job(
                        "US dates and dollars",
                        Mode.FILES,
                        seconds.csv(folder.resolve("us"), 1, ',', 1, american()),
                        seconds,
                        Features::addFlat),
                job("decimal commas", Mode.FILES, commas),
                job("declared types and null_values", Mode.DECLARED, csv),
                job(
                        "500 columns",
                        Mode.FILES,
                        wide,
                        data,
                        (line, rows) -> IntStream.range(0, ABREAST)
                                .forEach(
                                        place -> rows.add(name -> line.members().get(SampleData.column(name, place))))),
                job("long text", Mode.FILES, texts.csv(1), texts, Features::addFlat),
                afterALoad("verify", Mode.VERIFY, data.size()),
                afterALoad("a run with nothing new", Mode.AGAIN, 0),
                command("tapline sync", "\"$0\" sync sync.yml"),
                command(
                        "tap-files | target-files",
                        "\"$0\" tap-files -c tap.json | \"$0\" target-files -c target.json"));
    }

    private Side job(String name, Mode mode, Path input) {
        return job(name, mode, input, data, Features::addFlat);
    }

    private Side job(String name, Mode mode, Path input, SampleData of, BiConsumer<Json.Obj, Fingerprint> rows) {
        return new Side(name, check -> {
            Libraries libraries = mode == Mode.VALIDATED ? Libraries.VALIDATOR : Libraries.CORE;
            Cost cost = rig.run(libraries, Run.class, mode, input, rig.out());
            if (check) {
                of.fingerprint().require(Fingerprint.ofLines(rig.out(), rows));
            }
            return cost;
        });
    }

    private Side afterALoad(String name, Mode mode, long rows) {
        return new Side(name, check -> {
            Cost cost = rig.run(Libraries.CORE, Run.class, mode, data.csv(1), folder.resolve("loaded"));
            if (Long.parseLong(rig.printed().get(0)) != rows) {
                throw new IllegalStateException(
                        name + " counted " + rig.printed().get(0) + " rows, not " + rows);
            }
            return cost;
        });
    }

    /** The shell's {@code times} prints its children's user and system time last, as {@code 0m1.234s 0m0.567s}. */
    private Side command(String name, String script) {
        return new Side(name, check -> {
            double wall = rig.time(List.of(
                            "bash",
                            "-ceo",
                            "pipefail",
                            "cd \"$1\"; export JAVA_OPTS=-Xmx256m; " + script + "; times",
                            rig.root().resolve("bin/tapline").toString(),
                            folder.toString()))
                    .wall();
            List<String> printed = rig.printed();
            String[] times = printed.get(printed.size() - 1).replace(',', '.').split("m|s ?", -1);
            if (check) {
                data.fingerprint().require(Fingerprint.ofLines(rig.out(), Features::addFlat));
            }
            double cpu = IntStream.range(0, 4)
                    .mapToDouble(i -> Double.parseDouble(times[i]) * (i % 2 == 0 ? 60 : 1))
                    .sum();
            return new Cost(cpu, wall, Double.NaN);
        });
    }

    private Path lines(String name, List<String> head, Function<Row, String> line) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (String text : head) {
                out.append(text).append('\n');
            }
            for (Row row : data.rows()) {
                out.append(line.apply(row)).append('\n');
            }
        }
        return file;
    }

    private static BiFunction<String, Object, String> american() {
        NumberFormat dollars = NumberFormat.getCurrencyInstance(Locale.US);
        DateTimeFormatter dates =
                DateTimeFormatter.ofPattern("M/d/yyyy h:mm:ss a", Locale.US).withZone(ZoneOffset.UTC);
        return (column, value) -> value instanceof Instant time
                ? dates.format(time)
                : column.equals("amount") ? dollars.format(value) : Values.text(value);
    }

    private static void addFlat(Json.Obj line, Fingerprint rows) {
        rows.add(line.members()::get);
    }

    private static void addNested(Json.Obj line, Fingerprint rows) {
        rows.add(name -> line.find(name)
                .or(() -> line.objectAt("account").find(name))
                .or(() -> line.listAt("items").get(0).asObject().find(name))
                .orElse(null));
    }

    static final class Run implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            System.out.println(
                    sync(Mode.valueOf(arguments.get(0)), Path.of(arguments.get(1)), Path.of(arguments.get(2))));
        }

        /** Returns how many rows were written, or were found to be equal. */
        static long sync(Mode mode, Path input, Path out) throws IOException {
            try (Tap tap = tap(mode, input);
                    Target target =
                            Targets.files(FilesTargetConfig.builder().path(out).build())) {
                Sync sync = Sync.from(tap)
                        .to(target)
                        .withState(StateStores.file(out.resolve("state.json")))
                        .withParallelism(2);
                if (mode != Mode.VERIFY) {
                    return sync.run().rowsWritten();
                }
                var found = sync.verify().stream("events");
                return found.isEqual() ? found.sourceRows() : -1;
            }
        }

        private static Tap tap(Mode mode, Path input) throws IOException {
            return switch (mode) {
                case SINGER -> Taps.singer(Files.newInputStream(input));
                case VALIDATED ->
                    Taps.singer(
                            Files.newInputStream(input),
                            SingerOptions.defaults().withValidation());
                case DECLARED ->
                    Taps.files(FilesConfig.builder()
                            .table("events", input, Run::declared)
                            .build());
                default ->
                    Taps.files(FilesConfig.builder().table("events", input).build());
            };
        }

        private static FileTable.Builder declared(FileTable.Builder table) {
            for (Column column : SampleData.SCHEMA.columns()) {
                table.columnType(column.name(), column.type());
            }
            return table.nullValues("-", "-999");
        }
    }
}
