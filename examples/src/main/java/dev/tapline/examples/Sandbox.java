package dev.tapline.examples;

import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.internal.text.Digests;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.s3.S3TargetConfig;
import dev.tapline.td.TreasureDataConfig;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.td.LocalTreasureData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;

/**
 * PostgreSQL, and stand-ins for S3, Redshift and Treasure Data, on loopback, with sample tables and configs that reach them.
 *
 * <pre>{@code
 * var sandbox = Sandbox.start();
 * Sync.from(Taps.s3(sandbox.s3Config())).to(Targets.redshift(sandbox.redshiftTargetConfig())).run();
 * sandbox.redshift().query("SELECT * FROM orders");
 * }</pre>
 */
public final class Sandbox implements AutoCloseable {
    /** The bucket that every config names. It exists. */
    public static final String BUCKET = "sandbox";

    /** The Treasure Data database that the target loads. */
    public static final String TD_DATABASE = "sandbox";

    /** A table such as a service keeps. */
    static final String SHIPMENTS = """
            CREATE TABLE shipments (order_id integer PRIMARY KEY, status text NOT NULL, kg numeric(6,2), updated_at timestamptz NOT NULL);
            INSERT INTO shipments VALUES
                (1001, 'delivered', 2.50, '2026-01-09 10:15Z'),
                (1002, 'in transit', 0.75, '2026-01-20 08:00Z'),
                (1003, 'packed', NULL, '2026-01-28 16:40Z')
            """;

    private static final String PIPELINE = """
            tap: { type: s3, config: tap-s3.json }
            target: { type: redshift, config: target-redshift.json }
            state: { type: file, path: %s }
            """;

    private final LocalS3 s3;
    private final LocalRedshift redshift;
    private final LocalTreasureData treasureData;
    private final LocalPostgres postgres;

    private Sandbox(LocalS3 s3, LocalRedshift redshift, LocalTreasureData treasureData, LocalPostgres postgres) {
        this.s3 = s3;
        this.redshift = redshift;
        this.treasureData = treasureData;
        this.postgres = postgres;
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length != 1 || arguments[0].startsWith("-")) {
            System.err.println("Usage: bin/sandbox DIR");
            System.exit(2);
        }
        Path folder = Path.of(arguments[0]);
        Sandbox sandbox = start();
        Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
        try {
            sandbox.writeConfigs(folder);
        } catch (IOException e) {
            System.err.println("Cannot write the configs into " + folder + ": " + e);
            System.exit(1);
        }
        System.err.println(sandbox + "\nTry: bin/tapline sync " + folder.resolve("pipeline.yml"));
        System.out.println("ready");
        new CountDownLatch(1).await();
    }

    /**
     * Starts the four servers, puts a file of the table {@code orders} under {@code s3://sandbox/orders/}, and makes the
     * table {@code shipments} in PostgreSQL, which has logical replication on.
     */
    public static Sandbox start() {
        Deque<Runnable> stops = new ArrayDeque<>();
        try {
            LocalS3 s3 = LocalS3.start();
            stops.push(s3::close);
            s3.createBucket(BUCKET);
            DemoFile sample = DemoFile.sample("orders", "orders-january.csv");
            s3.put(BUCKET, "orders/" + sample.name(), sample.content().read());
            LocalRedshift redshift = LocalRedshift.start(s3);
            stops.push(redshift::close);
            LocalPostgres postgres = LocalPostgres.start();
            stops.push(postgres::close);
            postgres.execute(SHIPMENTS);
            return new Sandbox(s3, redshift, LocalTreasureData.start(), postgres);
        } catch (IOException | RuntimeException e) {
            stops.forEach(Runnable::run);
            throw new TaplineException("Cannot start the sandbox: " + e.getMessage(), e);
        }
    }

    public LocalS3 s3() {
        return s3;
    }

    public LocalRedshift redshift() {
        return redshift;
    }

    public LocalTreasureData treasureData() {
        return treasureData;
    }

    public LocalPostgres postgres() {
        return postgres;
    }

    public PostgresConfig postgresConfig() {
        return PostgresConfig.fromMap(postgres.settings());
    }

    /** Loads the schema {@code loaded}, so that a copy does not meet the table that it is of. */
    public PostgresTargetConfig postgresTargetConfig() {
        return PostgresTargetConfig.fromMap(targetPostgres());
    }

    public S3Config s3Config() {
        return S3Config.fromMap(tapS3());
    }

    public S3TargetConfig s3TargetConfig() {
        return S3TargetConfig.fromMap(targetS3());
    }

    public RedshiftConfig redshiftConfig() {
        return RedshiftConfig.fromMap(redshift.settings());
    }

    public RedshiftTargetConfig redshiftTargetConfig() {
        return RedshiftTargetConfig.fromMap(targetRedshift());
    }

    public TreasureDataConfig treasureDataConfig() {
        return TreasureDataConfig.fromMap(targetTd());
    }

    /** Writes a config for each Singer executable, and {@code pipeline.yml}, which loads the sample into Redshift. */
    public void writeConfigs(Path folder) throws IOException {
        Files.createDirectories(folder);
        write(folder.resolve("tap-postgres.json"), postgres.settings());
        write(folder.resolve("target-postgres.json"), targetPostgres());
        write(folder.resolve("tap-redshift.json"), redshift.settings());
        write(folder.resolve("tap-s3.json"), tapS3());
        write(folder.resolve("target-redshift.json"), targetRedshift());
        write(folder.resolve("target-s3.json"), targetS3());
        write(folder.resolve("target-td.json"), targetTd());
        // The servers start empty, so the state that an earlier sandbox left here must not be used.
        String state = "state-" + Digests.hex(8, UUID.randomUUID().toString()) + ".json";
        Files.writeString(folder.resolve("pipeline.yml"), PIPELINE.formatted(state));
    }

    private static void write(Path file, Map<String, Object> settings) throws IOException {
        Files.writeString(file, Json.of(new TreeMap<>(settings)).pretty() + "\n");
    }

    private Map<String, Object> tapS3() {
        Json orders = Json.object().with("bucket_name", BUCKET).with("search_prefix", "orders/");
        return plus(s3.settings(), Map.of("tables", Map.of("orders", orders)));
    }

    private Map<String, Object> targetS3() {
        return plus(s3.settings(), Map.of("s3_bucket", BUCKET, "s3_key_prefix", "export/"));
    }

    private Map<String, Object> targetRedshift() {
        return plus(
                plus(redshift.settings(), s3.settings()),
                Map.of("default_target_schema", "public", "s3_bucket", BUCKET, "s3_key_prefix", "staging/"));
    }

    private Map<String, Object> targetPostgres() {
        return plus(postgres.settings(), Map.of("default_target_schema", "loaded"));
    }

    private Map<String, Object> targetTd() {
        return plus(treasureData.settings(), Map.of("database", TD_DATABASE));
    }

    private static Map<String, Object> plus(Map<String, Object> settings, Map<String, Object> more) {
        Map<String, Object> both = new HashMap<>(settings);
        both.putAll(more);
        return both;
    }

    /** Stops the servers. Their data is gone. */
    @Override
    public void close() {
        try (s3;
                redshift;
                postgres) {
            treasureData.close();
        }
    }

    @Override
    public String toString() {
        return "S3:            " + s3.endpoint()
                + "\nPostgreSQL:    " + postgres.jdbcUrl()
                + "\nRedshift:      " + redshift.jdbcUrl()
                + "\nTreasure Data: " + treasureData.host() + ":" + treasureData.port();
    }
}
