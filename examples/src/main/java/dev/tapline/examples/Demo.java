package dev.tapline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.text.TextTable;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.td.TreasureDataConfig;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.td.LocalTreasureData;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Syncs CSV files from S3 into Redshift and on into Treasure Data, all local stand-ins, then adds a file and repeats. Last comes a table of a service's PostgreSQL. */
public final class Demo {
    private static final String BUCKET = "drops";
    private static final String DATABASE = "shop";
    private static final int SHOWN_ROWS = 20;
    private static final String SALES = "SELECT company, country, postcode, COUNT(*) AS orders,"
            + " CAST(SUM(total) AS DECIMAL(12,2)) AS total"
            + " FROM orders JOIN customers USING (customer_id) GROUP BY 1, 2, 3 ORDER BY 1";

    private static final String DELIVERY =
            "UPDATE shipments SET status = 'delivered', updated_at = '2026-02-02 09:30Z' WHERE order_id = 1002";
    private static final String SHIPPED =
            "SELECT order_id, total, status, kg FROM orders JOIN shipments USING (order_id) ORDER BY 1";

    private static final String TABLES = "SELECT table_name, COUNT(*) FROM svv_columns WHERE table_schema = 'public'"
            + " AND LEFT(table_name, 8) <> 'tapline_' AND LEFT(column_name, 9) <> '_tapline_' GROUP BY 1 ORDER BY 1";

    private final LocalS3 s3;
    private final LocalRedshift redshift;
    private final LocalTreasureData td;
    private final Path folder;
    private final PrintStream out;
    private final Set<String> tables = new LinkedHashSet<>();

    private Demo(LocalS3 s3, LocalRedshift redshift, LocalTreasureData td, Path folder, PrintStream out) {
        this.s3 = s3;
        this.redshift = redshift;
        this.td = td;
        this.folder = folder;
        this.out = out;
    }

    public static void main(String[] arguments) throws IOException {
        try {
            run(List.of(arguments), new PrintStream(System.out, true, UTF_8));
        } catch (TaplineException | SQLException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    /** The arguments are a folder of CSV files and a query, both optional. */
    static void run(List<String> arguments, PrintStream out) throws IOException, SQLException {
        boolean samples = arguments.isEmpty();
        List<DemoFile> first = samples
                ? List.of(
                        DemoFile.sample("customers", "customers.csv"), DemoFile.sample("orders", "orders-january.csv"))
                : DemoFile.in(Path.of(arguments.get(0)));
        String laterTable = samples
                ? "orders"
                : DemoFile.unused(
                        "demo_sample", first.stream().map(DemoFile::table).toList());
        DemoFile later = DemoFile.sample(laterTable, "orders-february.csv");
        Optional<String> query =
                samples ? Optional.of(SALES) : arguments.stream().skip(1).findFirst();
        out.println("Starting local stand-ins for S3, Redshift and Treasure Data.");
        Path folder = Files.createTempDirectory("tapline-demo-");
        try (LocalS3 s3 = LocalS3.start();
                LocalRedshift redshift = LocalRedshift.start(s3);
                LocalTreasureData td = LocalTreasureData.start()) {
            s3.createBucket(BUCKET);
            Demo demo = new Demo(s3, redshift, td, folder, out);
            demo.toRedshift("First sync: S3 to Redshift", first, query);
            if (samples) {
                demo.toTreasureData("Redshift to Treasure Data, incremental on placed_at", laterTable);
            }
            demo.toRedshift("Second sync: only the new file moves", List.of(later), query);
            demo.toTreasureData("Redshift to Treasure Data: only the new rows move", laterTable);
            if (samples) {
                demo.fromPostgres();
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private void toRedshift(String title, List<DemoFile> files, Optional<String> query)
            throws IOException, SQLException {
        out.println("\n== " + title + "\n");
        for (DemoFile file : files) {
            String key = file.table() + "/" + file.name();
            s3.put(BUCKET, key, file.content().read());
            tables.add(file.table());
            out.println("Put s3://" + BUCKET + "/" + key);
        }
        try (Tap tap = Taps.s3(source());
                Target target = Targets.redshift(destination())) {
            SyncReport report = Sync.from(tap)
                    .to(target)
                    .withState(StateStores.file(folder.resolve("s3-to-redshift.json")))
                    .run();
            out.println("\n" + report);
        }
        out.println("\n" + sizes());
        if (query.isPresent()) {
            out.println("\n" + query.get() + "\n\n" + result(query.get()));
        }
    }

    private void toTreasureData(String title, String table) {
        out.println("\n== " + title + "\n");
        Map<String, Object> settings = td.settings();
        settings.put("database", DATABASE);
        settings.put("time_column", "placed_at");
        try (Tap tap = Taps.redshift(RedshiftConfig.fromMap(redshift.settings()));
                Target target = Targets.treasureData(TreasureDataConfig.fromMap(settings))) {
            SyncReport report = Sync.from(tap)
                    .to(target)
                    .withCatalog(tap.discover().select(table, stream -> stream.incremental("placed_at")))
                    .withState(StateStores.file(folder.resolve("redshift-to-td.json")))
                    .run();
            out.println(report);
        }
        List<String> shown = List.of("time", "order_id", "placed_at", "total", "paid");
        List<List<String>> rows = td.rows(DATABASE, table).stream()
                .map(row ->
                        shown.stream().map(key -> String.valueOf(row.get(key))).toList())
                .toList();
        out.println("\n" + DATABASE + "." + table + " in Treasure Data\n\n" + TextTable.format(shown, rows));
    }

    private void fromPostgres() throws SQLException {
        try (LocalPostgres service = LocalPostgres.start();
                Tap tap = Taps.postgres(PostgresConfig.builder()
                        .dataSource(service.dataSource())
                        .build());
                Target target = Targets.redshift(destination())) {
            service.execute(Sandbox.SHIPMENTS);
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withCatalog(tap.discover().select("shipments", stream -> stream.incremental("updated_at")))
                    .withState(StateStores.file(folder.resolve("postgres-to-redshift.json")));
            out.println("\n== A service's PostgreSQL to Redshift, incremental on updated_at\n\n" + sync.run());
            service.execute(DELIVERY);
            out.println("\n== The service changes a row, and only that one moves\n\n" + DELIVERY + "\n\n" + sync.run());
        }
        out.println("\n" + SHIPPED + "\n\n" + result(SHIPPED));
    }

    private S3Config source() {
        S3Config.Builder config = S3Config.builder()
                .awsEndpoint(s3.endpoint())
                .awsRegion(s3.region())
                .awsKeys(s3.accessKeyId(), s3.secretAccessKey());
        tables.forEach(table -> config.table(table, "s3://" + BUCKET + "/" + table + "/"));
        return config.build();
    }

    private RedshiftTargetConfig destination() {
        return RedshiftTargetConfig.builder()
                .host(redshift.host())
                .port(redshift.port())
                .database(redshift.database())
                .user(redshift.user())
                .password(redshift.password())
                .ssl(false)
                .staging("s3://" + BUCKET)
                .awsEndpoint(s3.endpoint())
                .awsRegion(s3.region())
                .awsKeys(s3.accessKeyId(), s3.secretAccessKey())
                .build();
    }

    private String sizes() {
        List<List<String>> counts = new ArrayList<>();
        for (List<@Nullable String> table : redshift.query(TABLES)) {
            String name = String.valueOf(table.get(0));
            String rows = redshift.query("SELECT COUNT(*) FROM \"" + name + "\"")
                    .get(0)
                    .get(0);
            counts.add(List.of(name, String.valueOf(table.get(1)), String.valueOf(rows)));
        }
        return TextTable.format(List.of("table in Redshift", "columns", "rows"), counts);
    }

    private String result(String query) throws SQLException {
        try (Connection connection = redshift.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET timezone TO 'UTC'");
            statement.setMaxRows(SHOWN_ROWS);
            ResultSet result = statement.executeQuery(query);
            List<String> header = new ArrayList<>();
            while (header.size() < result.getMetaData().getColumnCount()) {
                header.add(result.getMetaData().getColumnLabel(header.size() + 1));
            }
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                while (row.size() < header.size()) {
                    row.add(Objects.requireNonNullElse(result.getString(row.size() + 1), "NULL"));
                }
                rows.add(row);
            }
            return TextTable.format(header, rows);
        }
    }
}
