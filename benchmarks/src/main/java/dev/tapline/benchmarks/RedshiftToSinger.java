package dev.tapline.benchmarks;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;

/** A Redshift table into a file of Singer lines, beside a loop on the same driver that only gets every value. */
final class RedshiftToSinger {
    private RedshiftToSinger() {}

    static Comparison comparison(Rig rig) {
        try (Target target = Targets.redshift(rig.sandbox().redshiftTargetConfig())) {
            Sync.from(Taps.of(SampleData.SCHEMA, rig.data().rows())).to(target).run();
        }
        return new Comparison(
                new Comparison.Side("Redshift to Singer lines", check -> {
                    Cost cost = rig.run(Libraries.REDSHIFT, WithTapline.class);
                    if (check) {
                        rig.data()
                                .fingerprint()
                                .require(Fingerprint.ofJsonLines(rig.out(), line -> line.find("record")));
                    }
                    return cost;
                }),
                new Comparison.Side("a bare JDBC loop", check -> {
                    Cost cost = rig.run(Libraries.REDSHIFT, BareJdbc.class, "events", check);
                    if (check) {
                        rig.data().fingerprint().require(rig.printed().get(0));
                    }
                    return cost;
                }),
                Comparison.Metric.CPU,
                1.5);
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            try (Tap tap = Taps.redshift(RedshiftConfig.fromFile(folder.resolve("tap-redshift.json")));
                    OutputStream lines = Files.newOutputStream(folder.resolve("out/lines.jsonl"))) {
                Sync.from(tap)
                        .to(Targets.singer(lines))
                        .withCatalog(tap.discover().select("events"))
                        .run();
            }
        }
    }

    static final class BareJdbc implements Child.Job {
        private static final int FETCH_SIZE = 10_000;

        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            boolean check = Boolean.parseBoolean(arguments.get(1));
            Fingerprint read = new Fingerprint();
            List<String> names = SampleData.SCHEMA.names();
            try (Connection connection = connect(
                            Json.read(folder.resolve("tap-redshift.json")).asObject());
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                statement.setFetchSize(FETCH_SIZE);
                try (ResultSet rows =
                        statement.executeQuery("SELECT " + String.join(", ", names) + " FROM " + arguments.get(0))) {
                    Object[] row = new Object[names.size()];
                    while (rows.next()) {
                        for (int i = 0; i < row.length; i++) {
                            row[i] = rows.getObject(i + 1);
                        }
                        if (check) {
                            read.add(name -> row[names.indexOf(name)] instanceof Timestamp time
                                    ? time.toInstant()
                                    : row[names.indexOf(name)]);
                        }
                    }
                }
            }
            System.out.println(read);
        }

        // The ring buffer is off, as it is for Tapline, because with it a result can end early without an error.
        private static Connection connect(Json.Obj config) throws SQLException {
            return DriverManager.getConnection(
                    "jdbc:redshift://" + config.get("host").asText() + ":"
                            + config.get("port").asLong() + "/"
                            + config.get("dbname").asText() + "?ssl=false&enableFetchRingBuffer=false",
                    config.get("user").asText(),
                    config.get("password").asText());
        }
    }
}
