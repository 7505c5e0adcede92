package dev.tapline.benchmarks;

import static dev.tapline.benchmarks.BareJdbc.Driver.POSTGRES;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;

/** A PostgreSQL table with a key into a new table, into one that has other values for half of its keys, and into Parquet. */
final class FromPostgres {
    private static final String DIGEST = "SELECT COUNT(*), SUM(hashtextextended(CAST(("
            + String.join(", ", SampleData.SCHEMA.names()) + ") AS text), 0)) FROM ";
    private static final String CREATE = "CREATE TABLE copied.events (LIKE events, PRIMARY KEY (id))";
    private static final String HALF_FILLED = CREATE + "; INSERT INTO copied.events (id, status)"
            + " SELECT id, 'old' FROM events WHERE id % 2 = 0 ORDER BY id; ANALYZE copied.events";

    private FromPostgres() {}

    /** The server, which writes its log as a plain one does, stops when this process exits. */
    static List<Comparison> comparisons(Rig rig) {
        LocalPostgres postgres = LocalPostgres.start(Map.of("wal_level", "replica", "fsync", "on"));
        Uncheck.run(() -> Files.writeString(
                POSTGRES.config(rig.folder()), Json.of(postgres.settings()).toString()));
        try (Target target = Targets.postgres(PostgresTargetConfig.fromMap(postgres.settings()))) {
            Sync.from(Taps.of(SampleData.SCHEMA.withKey("id"), rig.data().rows()))
                    .to(target)
                    .run();
        }
        postgres.execute("VACUUM ANALYZE events");
        return List.of(
                new Comparison(
                        side("PostgreSQL to PostgreSQL", rig, postgres, "", ToPostgres.class),
                        side("a bare COPY pipe", rig, postgres, "", BarePipe.class),
                        Comparison.Metric.WALL,
                        1.4),
                new Comparison(
                        side("An upsert into PostgreSQL", rig, postgres, HALF_FILLED, ToPostgres.class),
                        side("COPY and INSERT ON CONFLICT", rig, postgres, HALF_FILLED, BareUpsert.class),
                        Comparison.Metric.WALL,
                        Comparison.NO_GOAL),
                ParquetJobs.besideJdbc(
                        "PostgreSQL to Parquet", rig, Libraries.POSTGRES_AND_PARQUET, ToParquet.class, POSTGRES));
    }

    private static Comparison.Side side(
            String name, Rig rig, LocalPostgres postgres, String preparation, Class<? extends Child.Job> job) {
        return new Comparison.Side(name, check -> {
            postgres.execute("CREATE SCHEMA copied; " + preparation);
            postgres.execute("CHECKPOINT");
            Cost cost = rig.run(Libraries.POSTGRES, job);
            if (check && !postgres.query(DIGEST + "copied.events").equals(postgres.query(DIGEST + "events"))) {
                throw new IllegalStateException("The copy differs from its source");
            }
            postgres.execute("DROP SCHEMA copied CASCADE");
            return cost;
        });
    }

    private static void copy(Path folder, Target to) {
        try (Tap tap = Taps.postgres(PostgresConfig.fromFile(POSTGRES.config(folder)));
                to) {
            Sync.from(tap).to(to).withCatalog(tap.discover().select("events")).run();
        }
    }

    /** Pipes the source's COPY into a table, between two statements. */
    private static void pipe(Path folder, String before, String table, String after) throws SQLException {
        try (Connection source = POSTGRES.connect(folder);
                Connection target = POSTGRES.connect(folder);
                Statement statement = target.createStatement()) {
            statement.execute(before);
            CopyOut out = source.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY events TO STDOUT");
            PGCopyOutputStream in =
                    new PGCopyOutputStream(target.unwrap(PGConnection.class), "COPY " + table + " FROM STDIN");
            for (byte[] row; (row = out.readFromCopy()) != null; ) {
                in.writeToCopy(row, 0, row.length);
            }
            in.endCopy();
            statement.execute(after);
        }
    }

    static final class ToPostgres implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            Json.Obj config = Json.read(POSTGRES.config(folder)).asObject().with("default_target_schema", "copied");
            copy(folder, Targets.postgres(PostgresTargetConfig.fromMap(config.members())));
        }
    }

    static final class ToParquet implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            copy(folder, ParquetJobs.target(folder));
        }
    }

    static final class BarePipe implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            pipe(folder, CREATE, "copied.events", "");
        }
    }

    static final class BareUpsert implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            pipe(
                    folder,
                    "CREATE TEMP TABLE staged (LIKE events)",
                    "staged",
                    "INSERT INTO copied.events TABLE staged ON CONFLICT (id) DO UPDATE SET "
                            + SampleData.SCHEMA.names().stream()
                                    .skip(1)
                                    .map(name -> name + " = excluded." + name)
                                    .collect(Collectors.joining(", ")));
        }
    }
}
