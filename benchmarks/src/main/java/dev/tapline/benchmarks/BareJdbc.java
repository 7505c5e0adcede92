package dev.tapline.benchmarks;

import dev.tapline.data.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;

/** The yardstick for reading a table: a loop on the same driver that only gets every value. */
final class BareJdbc implements Child.Job {
    private static final int FETCH_SIZE = 10_000;

    enum Driver {
        POSTGRES("postgres.json", "jdbc:postgresql://", "sslmode=disable"),
        // The ring buffer is off, as it is for Tapline, because with it a result can end early without an error.
        REDSHIFT("tap-redshift.json", "jdbc:redshift://", "ssl=false&enableFetchRingBuffer=false");

        private final String file;
        private final String scheme;
        private final String parameters;

        Driver(String file, String scheme, String parameters) {
            this.file = file;
            this.scheme = scheme;
            this.parameters = parameters;
        }

        Path config(Path folder) {
            return folder.resolve(file);
        }

        Connection connect(Path folder) throws SQLException {
            Json.Obj config = Json.read(config(folder)).asObject();
            return DriverManager.getConnection(
                    scheme + config.get("host").asText() + ":"
                            + config.get("port").asLong() + "/"
                            + config.get("dbname").asText() + "?" + parameters,
                    config.get("user").asText(),
                    config.get("password").asText());
        }
    }

    static Comparison.Side side(Rig rig, Driver driver) {
        return new Comparison.Side("a bare JDBC loop", check -> {
            Cost cost = rig.run(Libraries.valueOf(driver.name()), BareJdbc.class, "events", check, driver);
            if (check) {
                rig.data().fingerprint().require(rig.printed().get(0));
            }
            return cost;
        });
    }

    @Override
    public void run(Path folder, List<String> arguments) throws SQLException {
        boolean check = Boolean.parseBoolean(arguments.get(1));
        Fingerprint read = new Fingerprint();
        List<String> names = SampleData.SCHEMA.names();
        try (Connection connection = Driver.valueOf(arguments.get(2)).connect(folder);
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
}
