package dev.tapline.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.testkit.s3.S3Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.TaskCompletionListener;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

class WriteTest extends SparkFixture {
    private Dataset<Long> numbers(long from, long to) {
        return spark.range(from, to + 1, 1, 2);
    }

    @Test
    void appendsAndOverwrites() {
        toRedshift(numbers(1, 2), "modes").save();
        toRedshift(numbers(2, 3), "modes").save();
        assertThat(query("SELECT id FROM modes ORDER BY id")).containsExactly("1", "2", "2", "3");

        toRedshift(numbers(8, 9), "modes").mode("overwrite").save();
        assertThat(query("SELECT id FROM modes ORDER BY id")).containsExactly("8", "9");

        toRedshift(numbers(1, 2).where("false"), "modes").mode("overwrite").save();
        assertThat(query("SELECT id FROM modes")).isEmpty();
        assertThat(staged()).isEmpty();
    }

    @Test
    void theLastRowOfAKeyWinsAcrossPartitions() {
        toRedshift(numbers(1, 10).selectExpr("id % 2 AS k", "id"), "keyed")
                .option("key", "k")
                .save();

        assertThat(query("SELECT k, id FROM keyed ORDER BY k")).containsExactly("0,10", "1,9");
    }

    @Test
    void anAttemptThatStagedAllItsRowsAndThenFailedAddsNone() {
        Dataset<Long> flaky = numbers(1, 10).filter((FilterFunction<Long>) id -> {
            TaskContext task = TaskContext.get();
            if (id == 1 && task.attemptNumber() == 0) {
                task.addTaskCompletionListener((TaskCompletionListener) ended -> {
                    throw new IllegalStateException("lost");
                });
            }
            return true;
        });

        toRedshift(flaky, "retried").save();

        assertThat(S3.calls())
                .filteredOn(call -> call.action() == S3Call.Action.PUT
                        && call.bucket().equals(bucket)
                        && call.key().endsWith(".gz"))
                .hasSize(3);
        assertThat(query("SELECT COUNT(*), SUM(id) FROM retried")).containsExactly("10,55");
        assertThat(staged()).isEmpty();
    }

    @Test
    void aFailedOverwriteLeavesTheOldRowsAndNothingStaged() {
        REDSHIFT.execute("CREATE TABLE kept (word VARCHAR(9)); INSERT INTO kept VALUES ('old')");
        Dataset<Row> words = numbers(1, 4).selectExpr("IF(id = 4, repeat('x', 70000), 'new') AS word");

        assertThatThrownBy(toRedshift(words, "kept").mode("overwrite")::save)
                .hasMessageContaining("Bad record in stream kept, column word");

        assertThat(query("SELECT word FROM kept")).containsExactly("old");
        assertThat(staged()).isEmpty();
    }

    @Test
    void everyTypeComesBackFromRedshiftAndGoesInAgain() {
        Dataset<Row> sent = spark.sql("""
                SELECT true AS flag, -9223372036854775808L AS big, 7Y AS tiny,
                  1234567890123456789012345678.0123456789BD AS exact, 0.1D AS approximate, ' a\\\\"😀\\n' AS words,
                  '' AS blank, CAST(NULL AS STRING) AS missing, DATE '1500-02-28' AS day,
                  TIMESTAMP '1969-12-31 23:59:59.999999Z' AS instant, TIMESTAMP_NTZ '2024-03-10 02:30:00' AS wall,
                  X'00FF' AS bytes, named_struct('a', array(1, NULL), 'm', map('k', 1.50)) AS nested""");

        toRedshift(sent, "types").save();
        Dataset<Row> back = fromRedshift("types").load();
        toRedshift(back, "types_again").save();

        assertThat(back.drop("tiny", "wall", "nested").collectAsList())
                .isEqualTo(sent.drop("tiny", "wall", "nested").collectAsList());
        assertThat(lines(back.selectExpr("tiny", "CAST(wall AS STRING)", "nested")))
                .containsExactly("7,2024-03-10 02:30:00,{\"a\":[1,null],\"m\":{\"k\":1.50}}");
        String columns =
                "SELECT column_name, data_type, numeric_scale FROM svv_columns WHERE table_name = '%s' ORDER BY 1";
        assertThat(query(columns.formatted("types_again")))
                .isEqualTo(query(columns.formatted("types")))
                .contains("nested,super,null");
    }

    @Test
    void writesTimesAndVariants() throws IOException {
        spark.conf().set("spark.sql.timeType.enabled", true);

        spark.sql("SELECT TIME '23:59:59.999999' AS at, parse_json('{\"a\": [1.5]}') AS v")
                .write()
                .format("tapline")
                .option("target", "files")
                .option("target.path", folder.toString())
                .option("stream", "s")
                .mode("append")
                .save();

        try (Stream<Path> files = Files.list(folder.resolve("s"))) {
            assertThat(files)
                    .singleElement(InstanceOfAssertFactories.PATH)
                    .hasContent("{\"at\":\"23:59:59.999999\",\"v\":{\"a\":[1.5]}}");
        }
    }

    @Test
    void goesFromS3ToTreasureData() {
        S3.put(bucket, "orders/1.csv", "time,total\n1700000000,1.50\n1700000001,20\n");
        Map<String, Object> td = TD.settings();
        td.put("database", "frames");
        Dataset<Row> orders = fromS3("orders").load().select("time", "total").repartition(2);

        for (String mode : List.of("append", "overwrite")) {
            orders.write()
                    .format("tapline")
                    .options(options("target", "td", td))
                    .option("stream", "orders")
                    .mode(mode)
                    .save();
        }

        assertThat(TD.rows("frames", "orders"))
                .extracting(row -> String.valueOf(row.get("total")))
                .containsExactlyInAnyOrder("1.5", "20.0");
        assertThat(TD.sessions()).isEmpty();
    }

    @Test
    void theManualsSnippetRuns() throws IOException {
        S3.put(bucket, "orders/1.csv", "customer,total\na,1\na,2\n");
        String tapConfig = options("tap", "s3", s3("orders")).get("tap.config");
        String targetConfig = options("target", "redshift", redshift()).get("target.config");

        // snippet: spark frames
        Dataset<Row> orders = spark.read()
                .format("tapline")
                .option("tap", "s3")
                .option("tap.config", tapConfig)
                .option("stream", "orders")
                .load();

        orders.groupBy("customer")
                .count()
                .write()
                .format("tapline")
                .option("target", "redshift")
                .option("target.config", targetConfig)
                .option("stream", "order_counts")
                .mode("overwrite")
                .save();
        // end snippet

        assertThat(query("SELECT * FROM order_counts")).containsExactly("a,2");
    }

    @Test
    void overwriteReplacesTheEarlierFiles() {
        DataFrameWriter<Long> toFiles = numbers(1, 2)
                .write()
                .format("tapline")
                .option("target", "files")
                .option("target.path", folder.toString())
                .option("stream", "n");

        toFiles.mode("append").save();
        toFiles.mode("overwrite").save();

        assertThat(spark.read().json(folder.resolve("n").toString()).count())
                .isEqualTo(numbers(1, 2).count());
    }

    @Test
    void refusesWhatWouldChangeOrLoseRows() {
        assertThatThrownBy(toRedshift(numbers(1, 2), "n").option("target.mode", "replace")::save)
                .hasMessageContaining("Cannot append");
        assertThatThrownBy(toRedshift(spark.sql("SELECT INTERVAL 1 DAY AS span"), "n")::save)
                .hasMessageContaining("Cannot write column span");
        assertThatThrownBy(toRedshift(spark.sql("SELECT CAST(X'FF' AS STRING) AS word"), "n")::save)
                .hasMessageContaining("column word: the text is not UTF-8");
    }
}
