package dev.tapline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresTest extends SparkFixture {
    @RegisterExtension
    static final LocalPostgres POSTGRES = LocalPostgres.start();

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
