package dev.tapline.benchmarks;

import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Row;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** CSV into Parquet, and Parquet into JSON Lines, each beside DuckDB. Both write zstd, and read a file of DuckDB's. */
final class ParquetJobs {
    private static final int THREADS = 2;

    private ParquetJobs() {}

    static List<Comparison> besideDuckDb(Rig rig) {
        Path csv = rig.data().csv(1);
        Path parquet = Uncheck.get(() -> Files.createDirectories(rig.folder().resolve("parquet")));
        rig.run(Libraries.DUCKDB, WithDuckDb.class, csv, "parquet");
        Uncheck.run(() -> Files.move(rig.out().resolve("events.parquet"), parquet.resolve("events.parquet")));
        return List.of(
                comparison("CSV to Parquet", rig, csv, "parquet"),
                comparison("Parquet to JSON Lines", rig, parquet, "jsonl"));
    }

    /** Takes a job that copies a table into {@link #target}. */
    static Comparison besideJdbc(
            String name, Rig rig, Libraries libraries, Class<? extends Child.Job> job, BareJdbc.Driver driver) {
        return new Comparison(
                side(name, rig, () -> rig.run(libraries, job), "parquet"),
                BareJdbc.side(rig, driver),
                Comparison.Metric.CPU,
                1.7);
    }

    static Target target(Path folder) {
        return Targets.files(FilesTargetConfig.builder()
                .path(folder.resolve("out"))
                .format(FileFormat.parquet())
                .build());
    }

    private static Comparison comparison(String name, Rig rig, Path input, String format) {
        return new Comparison(
                side(name, rig, () -> rig.run(Libraries.PARQUET, WithTapline.class, input, format), format),
                side("DuckDB", rig, () -> rig.run(Libraries.DUCKDB, WithDuckDb.class, input, format), format),
                Comparison.Metric.WALL,
                1.5);
    }

    private static Comparison.Side side(String name, Rig rig, Supplier<Cost> run, String format) {
        return new Comparison.Side(name, check -> {
            Cost cost = run.get();
            if (check) {
                rig.data()
                        .fingerprint()
                        .require(
                                format.equals("jsonl")
                                        ? Fingerprint.ofJsonLines(rig.out(), Optional::of)
                                        : ofParquet(rig.out()));
            }
            return cost;
        });
    }

    private static Fingerprint ofParquet(Path folder) {
        Fingerprint fingerprint = new Fingerprint();
        try (Tap tap = Taps.files(FilesConfig.builder().table("events", folder).build());
                Stream<Row> rows = Taps.rows(tap, "events")) {
            rows.forEach(row -> fingerprint.add(row::get));
        }
        return fingerprint;
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            CsvToJsonLines.convert(Path.of(arguments.get(0)), folder, FileFormat.named(arguments.get(1)), THREADS);
        }
    }

    static final class WithDuckDb implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            boolean toParquet = arguments.get(1).equals("parquet");
            CsvToJsonLines.copyWithDuckDb(
                    Path.of(arguments.get(0), toParquet ? "*.csv" : "*.parquet"),
                    folder.resolve("out/events." + arguments.get(1)),
                    toParquet ? "FORMAT parquet, COMPRESSION zstd" : "FORMAT json",
                    THREADS);
        }
    }
}
