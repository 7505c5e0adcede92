package dev.tapline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresTest extends SparkFixture {
    @RegisterExtension
    static final LocalPostgres POSTGRES = LocalPostgres.start();

    @Test
    void aFirstLoadRunsOnTheClusterAndTheLogOnTheDriver() {
        POSTGRES.execute("CREATE TABLE logged (id int PRIMARY KEY, pad text);"
                + " INSERT INTO logged SELECT n, repeat('x', 500) FROM generate_series(1, 5000) n");
        Map<String, Object> from = POSTGRES.settings();
        from.put("split_megabytes", 1);
        Map<String, Object> to = POSTGRES.settings();
        to.put("default_target_schema", "copy");
        try (Tap tap = Taps.postgres(PostgresConfig.fromMap(from));
                Target target = Targets.postgres(PostgresTargetConfig.fromMap(to))) {
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withState(StateStores.memory())
                    .select("logged", CatalogStream::logBased)
                    .on(SparkEngine.of(spark));
            sync.run();
            POSTGRES.execute("DELETE FROM logged WHERE id > 4000");
            sync.run();
        }
        assertThat(POSTGRES.query("SELECT count(*) FROM copy.logged")).containsExactly(List.of("4000"));
    }

    @Test
    void partitionsShareOneSnapshot() {
        POSTGRES.execute("CREATE TABLE big (id int PRIMARY KEY, pad text);"
                + " INSERT INTO big SELECT n, repeat('x', 500) FROM generate_series(1, 8000) n");
        Dataset<Row> rows = spark.read()
                .format("tapline")
                .options(options("tap", "postgres", POSTGRES.settings()))
                .option("tap.split_megabytes", 1)
                .option("stream", "big")
                .load()
                .select("id");
        assertThat(rows.queryExecution().toRdd().getNumPartitions()).isGreaterThan(3);

        POSTGRES.execute("UPDATE big SET id = -id WHERE id % 2 = 0");

        assertThat(rows.collectAsList().stream()
                        .map(row -> ((Number) row.get(0)).intValue())
                        .sorted())
                .isEqualTo(IntStream.rangeClosed(1, 8000).boxed().toList());
    }
}
