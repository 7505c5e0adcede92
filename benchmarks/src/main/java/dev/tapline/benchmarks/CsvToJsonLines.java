package dev.tapline.benchmarks;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** CSV files into typed JSON Lines files: beside DuckDB, beside itself on one thread, and at ten times the rows. */
final class CsvToJsonLines {
    private static final int THREADS = 2;

    private CsvToJsonLines() {}

    static List<Comparison> besideDuckDb(Rig rig) {
        return List.of(
                besideDuckDb("CSV to JSON Lines", rig, rig.data(), 1, 1),
                besideDuckDb("8 CSV files to JSON Lines", rig, rig.data(), 8, 1));
    }

    private static Comparison besideDuckDb(String name, Rig rig, SampleData data, int files, double limit) {
        return new Comparison(
                side(name, rig, data, WithTapline.class, files, THREADS),
                side("DuckDB", rig, data, WithDuckDb.class, files, THREADS),
                Comparison.Metric.WALL,
                limit);
    }

    static Comparison besideOneThread(Rig rig) {
        return new Comparison(
                side("8 CSV files on 2 threads", rig, rig.data(), WithTapline.class, 8, THREADS),
                side("1 thread", rig, rig.data(), WithTapline.class, 8, 1),
                Comparison.Metric.WALL,
                1 / 1.6);
    }

    /** The growth with the rows is this job's cost over that of {@link #besideDuckDb(Rig)}. */
    static Comparison atTenTimesTheRows(Rig rig) {
        SampleData tenTimes = new SampleData(rig.folder(), rig.data().size() * 10);
        return besideDuckDb("CSV to JSON Lines, 10 times the rows", rig, tenTimes, 1, 0.8);
    }

    private static Comparison.Side side(
            String name, Rig rig, SampleData data, Class<? extends Child.Job> job, int files, int threads) {
        return new Comparison.Side(name, check -> {
            Cost cost =
                    rig.run(job == WithDuckDb.class ? Libraries.DUCKDB : Libraries.CORE, job, data.csv(files), threads);
            if (check) {
                data.fingerprint().require(Fingerprint.ofJsonLines(rig.out(), Optional::of));
            }
            return cost;
        });
    }

    static void convert(Path input, Path folder, FileFormat format, int threads) {
        try (Tap tap = Taps.files(FilesConfig.builder().table("events", input).build());
                Target target = Targets.files(FilesTargetConfig.builder()
                        .path(folder.resolve("out"))
                        .format(format)
                        .build())) {
            Sync.from(tap).to(target).withParallelism(threads).run();
        }
    }

    static void copyWithDuckDb(Path files, Path output, String options, int threads) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'; SET threads = " + threads);
            sql.execute("COPY (FROM " + literal(files) + ") TO " + literal(output) + " (" + options + ")");
        }
    }

    private static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            convert(Path.of(arguments.get(0)), folder, FileFormat.jsonLines(), Integer.parseInt(arguments.get(1)));
        }
    }

    static final class WithDuckDb implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            copyWithDuckDb(
                    Path.of(arguments.get(0), "*.csv"),
                    folder.resolve("out/events.jsonl"),
                    "FORMAT json",
                    Integer.parseInt(arguments.get(1)));
        }
    }
}
