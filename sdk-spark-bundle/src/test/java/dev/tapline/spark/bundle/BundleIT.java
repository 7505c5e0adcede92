package dev.tapline.spark.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import dev.tapline.testkit.td.Fault;
import dev.tapline.testkit.td.LocalTreasureData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class BundleIT {
    private static final Path BUNDLE = Path.of(System.getProperty("tapline.bundle"));
    // Enough for several splits.
    private static final int FILES = 250;
    private static final int ROWS_A_FILE = 20;

    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    @RegisterExtension
    static final LocalTreasureData td = LocalTreasureData.start();

    @RegisterExtension
    static final LocalPostgres postgres = LocalPostgres.start();

    @TempDir
    Path folder;

    private final String bucket = s3.createBucket();

    @Test
    void everyLibraryButTheDriversIsRelocated() throws IOException {
        try (ZipFile jar = new ZipFile(BUNDLE.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("dev/tapline/shaded/org/msgpack/core/MessagePack.class")
                    .noneMatch(name -> name.contains("com/fasterxml/jackson/"))
                    .filteredOn(name -> !name.startsWith("dev/tapline/")
                            && !name.matches("(com/amazon/redshift|org/postgresql)/.*"))
                    .isEmpty();
        }
    }

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void twoExecutorsGiveTheTablesOfOneJvmAlthoughOneIsKilledInEachSync() throws IOException {
        writeConfigs();
        try (SubmittedDriver spark = new SubmittedDriver(BUNDLE, folder, catalog())) {
            IntStream.range(0, FILES).forEach(this::putFile);

            // Each dies with its part on the way, so that the part is staged and has no receipt.
            s3.inject(S3Fault.first(() -> spark.killExecutorOf(0, 2))
                    .on(S3Call.Action.PUT)
                    .when(call -> call.key().endsWith("-2-0.0.csv.gz")));
            syncBothWays(spark, "redshift", "5000 read, 5000 written");
            td.inject(Fault.first(() -> spark.killExecutorOf(1, 1)).on("bulk_import/upload_part"));
            syncBothWays(spark, "td", "5000 read, 5000 written");
            assertThat(Pattern.compile("Lost task .* in stage (\\d+).*ExecutorLostFailure")
                            .matcher(spark.log())
                            .results()
                            .map(lost -> lost.group(1))
                            .distinct())
                    .as("stages that lost a running task")
                    .hasSize(2);

            putFile(FILES);
            syncBothWays(spark, "redshift", "20 read, 20 written");
            syncBothWays(spark, "td", "20 read, 20 written");

            spark.run(
                    "CREATE TABLE warehouse.spark.words AS SELECT word, count(*) AS n FROM warehouse.spark.events GROUP BY word");

            postgres.execute("CREATE TABLE big AS SELECT n, repeat('x', 500) AS pad FROM generate_series(1, 8000) n");
            assertThat(spark.run("SELECT count(*), sum(n) FROM service.public.big"))
                    .isEqualTo("[[8000,32004000]]");

            exchangeParquetWithSparksOwn(spark);
        }

        // Each pipeline marks a file's rows with a tag of its own, so only the size of each group can be compared.
        String rows = "SELECT n, placed_at, word, total, twice, COUNT(*) OVER (PARTITION BY _tapline_tag) FROM ";
        assertThat(redshift.query(rows + "spark.events ORDER BY n"))
                .hasSize(5020)
                .isEqualTo(redshift.query(rows + "local.events ORDER BY n"));
        assertThat(tdRows("spark")).hasSize(5020).isEqualTo(tdRows("local"));
        assertThat(redshift.query("SELECT * FROM spark.words ORDER BY 1"))
                .isEqualTo(redshift.query("SELECT word, COUNT(*) FROM local.events GROUP BY 1 ORDER BY 1"));
        assertThat(s3.keys(bucket, "")).as("what is left in the bucket").allMatch(key -> key.startsWith("events/"));
        assertThat(td.sessions()).isEmpty();
    }

    private void exchangeParquetWithSparksOwn(SubmittedDriver spark) throws IOException {
        String values = "n, CAST(total AS DECIMAL(9,2)) total, CAST(placed_at AS TIMESTAMP) placed_at";
        String rows =
                "SELECT id n, id + 0.25 total, timestamp_micros(id) placed_at, array(id) list, id % 2 part FROM range(100)";
        spark.run("CREATE TABLE theirs USING parquet PARTITIONED BY (part) LOCATION '" + folder.resolve("theirs")
                + "' AS " + rows);

        assertThat(spark.run("copy")).isEqualTo("100");
        String ours = " FROM parquet.`" + folder.resolve("ours/rows") + "` ORDER BY n";
        assertThat(spark.run("SELECT " + values + ", list, part" + ours))
                .isEqualTo(spark.run("SELECT " + values + ", to_json(list), part FROM theirs ORDER BY n"));
    }

    private void syncBothWays(SubmittedDriver spark, String destination, String counts) throws IOException {
        assertThat(spark.run("sync " + destination)).isEqualTo(counts);
        assertThat(Driver.sync(destination, folder, "local", sync -> sync)).isEqualTo(counts);
    }

    private void putFile(int file) {
        String rows = IntStream.range(file * ROWS_A_FILE, (file + 1) * ROWS_A_FILE)
                .mapToObj(n ->
                        n + "," + Instant.ofEpochSecond(1_700_000_000L + n) + ",\"é, " + n % 7 + "\"," + n + ".25\n")
                .collect(Collectors.joining());
        s3.put(bucket, "events/" + file + ".csv", "n,placed_at,word,total\n" + rows);
    }

    private static List<String> tdRows(String database) {
        return td.rows(database, "events").stream()
                .map(row -> new TreeMap<>(row).toString())
                .sorted()
                .toList();
    }

    private void writeConfigs() throws IOException {
        write(
                "tap-s3",
                s3.settings(),
                Map.of("tables", Map.of("events", Map.of("bucket_name", bucket, "search_prefix", "events/"))));
        write("tap-postgres", postgres.settings(), Map.of("split_megabytes", 1));
        Map<String, Object> warehouse = redshift.settings();
        warehouse.putAll(s3.settings());
        warehouse.put("s3_bucket", bucket);
        for (String name : List.of("spark", "local")) {
            write(name + "-target-redshift", warehouse, Map.of("default_target_schema", name));
            write(
                    name + "-tap-redshift",
                    warehouse,
                    Map.of("schema", name, "s3_key_prefix", "unload/", "unload_min_rows", 0));
            write(name + "-target-td", td.settings(), Map.of("database", name, "time_column", "placed_at"));
        }
    }

    private void write(String name, Map<String, Object> common, Map<String, Object> own) throws IOException {
        Map<String, Object> settings = new HashMap<>(common);
        settings.putAll(own);
        Files.writeString(folder.resolve(name + ".json"), Json.of(settings).toString());
    }

    private static Map<String, String> catalog() {
        return Map.of(
                "spark.sql.catalog.service",
                "dev.tapline.spark.TaplineCatalog",
                "spark.sql.catalog.service.tap",
                "postgres",
                "spark.sql.catalog.service.tap.config",
                "tap-postgres.json",
                "spark.sql.catalog.warehouse",
                "dev.tapline.spark.TaplineCatalog",
                "spark.sql.catalog.warehouse.tap",
                "redshift",
                "spark.sql.catalog.warehouse.tap.config",
                "spark-tap-redshift.json",
                "spark.sql.catalog.warehouse.target",
                "redshift",
                "spark.sql.catalog.warehouse.target.config",
                "spark-target-redshift.json");
    }
}
