package dev.tapline.benchmarks;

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
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;

/** A table's first load with a key, beside a bare pipe from one COPY into another that fills a table with that key. */
final class PostgresToPostgres {
    private static final String CONFIG = "postgres.json";
    private static final String DIGEST = "SELECT COUNT(*), SUM(hashtextextended(CAST(("
            + String.join(", ", SampleData.SCHEMA.names()) + ") AS text), 0)) FROM ";

    private PostgresToPostgres() {}

    /** The server, which writes its log as a plain one does, stops when this process exits. */
    static Comparison comparison(Rig rig) {
        LocalPostgres postgres = LocalPostgres.start(Map.of("wal_level", "replica", "fsync", "on"));
        Uncheck.run(() -> Files.writeString(
                rig.folder().resolve(CONFIG), Json.of(postgres.settings()).toString()));
        try (Target target = Targets.postgres(PostgresTargetConfig.fromMap(postgres.settings()))) {
            Sync.from(Taps.of(SampleData.SCHEMA.withKey("id"), rig.data().rows()))
                    .to(target)
                    .run();
        }
        postgres.execute("VACUUM ANALYZE events");
        return new Comparison(
                new Comparison.Side("PostgreSQL to PostgreSQL", check -> run(rig, postgres, WithTapline.class, check)),
                new Comparison.Side("a bare COPY pipe", check -> run(rig, postgres, BarePipe.class, check)),
                Comparison.Metric.WALL,
                1.4);
    }

    private static Cost run(Rig rig, LocalPostgres postgres, Class<? extends Child.Job> job, boolean check) {
        postgres.execute("CREATE SCHEMA copied; CHECKPOINT");
        Cost cost = rig.run(Libraries.POSTGRES, job);
        if (check && !postgres.query(DIGEST + "copied.events").equals(postgres.query(DIGEST + "events"))) {
            throw new IllegalStateException("The copy differs from its source");
        }
        postgres.execute("DROP SCHEMA copied CASCADE");
        return cost;
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            Json.Obj config = Json.read(folder.resolve(CONFIG)).asObject();
            try (Tap tap = Taps.postgres(PostgresConfig.fromMap(config.members()));
                    Target target = Targets.postgres(PostgresTargetConfig.fromMap(
                            config.with("default_target_schema", "copied").members()))) {
                Sync.from(tap)
                        .to(target)
                        .withCatalog(tap.discover().select("events"))
                        .run();
            }
        }
    }

    static final class BarePipe implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            Json.Obj config = Json.read(folder.resolve(CONFIG)).asObject();
            try (Connection source = connect(config);
                    Connection target = connect(config);
                    Statement statement = target.createStatement()) {
                statement.execute("CREATE TABLE copied.events (LIKE events, PRIMARY KEY (id))");
                CopyOut out = source.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY events TO STDOUT");
                PGCopyOutputStream in =
                        new PGCopyOutputStream(target.unwrap(PGConnection.class), "COPY copied.events FROM STDIN");
                for (byte[] row; (row = out.readFromCopy()) != null; ) {
                    in.writeToCopy(row, 0, row.length);
                }
                in.endCopy();
            }
        }

        private static Connection connect(Json.Obj config) throws SQLException {
            return DriverManager.getConnection(
                    "jdbc:postgresql://" + config.get("host").asText() + ":"
                            + config.get("port").asLong() + "/"
                            + config.get("dbname").asText() + "?sslmode=disable",
                    config.get("user").asText(),
                    config.get("password").asText());
        }
    }
}
