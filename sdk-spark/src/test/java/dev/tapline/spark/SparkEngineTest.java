package dev.tapline.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazon.redshift.ds.RedshiftSimpleDataSource;
import dev.tapline.DeadLetters;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncHandle;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.redshift.RedshiftConfig;
import dev.tapline.redshift.RedshiftTargetConfig;
import dev.tapline.s3.S3Config;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import dev.tapline.transform.Transforms;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SparkEngineTest extends SparkFixture {
    private final StateStore state = StateStores.memory();
    private final Target target = Targets.redshift(RedshiftTargetConfig.fromMap(redshift()));

    @AfterEach
    void closeTarget() {
        target.close();
    }

    @Test
    void transformsSetsBadRecordsAsideAndMovesOnlyWhatIsNew() {
        S3.put(bucket, "people/1.csv", "id,card\n1,4111\n2,4222,surplus\n3,4333\n");
        MemoryTarget letters = Targets.memory();
        try (Tap tap = Taps.s3(S3Config.fromMap(s3("people")))) {
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withState(state)
                    .on(SparkEngine.of(spark))
                    .map("people", Transforms.mask("card"))
                    .onBadRecord(DeadLetters.to(letters).stream("letters"));

            SyncReport first = sync.run();
            S3.put(bucket, "people/2.csv", "id,card\n4,4444\n");
            SyncReport second = sync.run();

            assertThat(List.of(first.rowsRead(), first.rowsWritten(), first.rowsRejected()))
                    .containsExactly(3L, 2L, 1L);
            assertThat(first.waits().target()).isPositive();
            assertThat(second.stream("people").sources()).containsExactly("s3://" + bucket + "/people/2.csv");
        }
        assertThat(query("SELECT id, card FROM people ORDER BY id")).containsExactly("1,****", "3,****", "4,****");
        assertThat(letters.rows("letters")).singleElement().asString().doesNotContain("4222");
        assertThat(staged()).isEmpty();
    }

    @Test
    void plansAgainForAColumnThatTurnsOutToBeText() {
        S3.put(bucket, "zips/1.csv", "code\n" + "1\n".repeat(5_000) + "007\n");

        try (Tap tap = Taps.s3(S3Config.fromMap(s3("zips")))) {
            // snippet: spark sync
            SyncReport report = Sync.from(tap)
                    .to(target)
                    .withState(state)
                    .on(SparkEngine.of(spark))
                    .run();
            // end snippet
            assertThat(report.warnings()).anyMatch(warning -> warning.contains("widens from integer to text"));
        }

        assertThat(query("SELECT code, COUNT(*) FROM zips GROUP BY 1 ORDER BY 1"))
                .containsExactly("007,1", "1,5000");
    }

    @Test
    void sharesOneLargeFileAmongTasks() {
        S3.put(
                bucket,
                "large/1.csv",
                IntStream.range(0, 8_000)
                        .mapToObj(
                                id -> id + ",\"" + "x".repeat(1_000) + "\n1,y\"" + (id == 7_000 ? ",surplus\n" : "\n"))
                        .collect(Collectors.joining("", "id,note\n", "")));
        MemoryTarget letters = Targets.memory();

        assertThat(fromS3("large").load().rdd().getNumPartitions()).isEqualTo(2);
        try (Tap tap = Taps.s3(S3Config.fromMap(s3("large")))) {
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withState(state)
                    .on(SparkEngine.of(spark))
                    .map("large", Transforms.drop("note"))
                    .onBadRecord(DeadLetters.to(letters).stream("letters"));
            sync.run();
            assertThat(sync.run().rowsRead()).isZero();
        }

        assertThat(query("SELECT COUNT(*), COUNT(DISTINCT id) FROM large")).containsExactly("7999,7999");
        assertThat(letters.rows("letters")).singleElement().asString().contains("14002");
    }

    @Test
    void cancellingStopsATaskThatIsBlocked() throws InterruptedException {
        S3.put(bucket, "slow/1.csv", "n\n1\n");
        CountDownLatch reading = new CountDownLatch(1);

        try (Tap tap = Taps.s3(S3Config.fromMap(s3("slow")))) {
            Sync sync = Sync.from(tap).to(target).withCatalog(tap.discover()).on(SparkEngine.of(spark));
            S3.inject(S3Fault.stall().on(S3Call.Action.GET).when(call -> {
                reading.countDown();
                return true;
            }));
            try (SyncHandle run = sync.start()) {
                assertThat(reading.await(30, TimeUnit.SECONDS)).isTrue();
                run.cancel();

                assertThatThrownBy(run::await).isInstanceOf(CancellationException.class);
            }
        }

        assertThat(Thread.getAllStackTraces().entrySet())
                .filteredOn(thread -> thread.getKey().getName().matches("tapline-(reader.*|cluster)"))
                .extracting(thread -> List.of(thread.getValue()))
                .isEmpty();
        assertThat(query("SELECT 1 FROM svv_columns WHERE table_name = 'slow'")).isEmpty();
    }

    @Test
    void aTaskThatSparkGivesUpOnFailsTheRun() {
        S3.put(bucket, "doomed/1.csv", "n\n1\n");
        Transform fatal = Transform.rows(row -> {
            throw new AssertionError("no good");
        });

        try (Tap tap = Taps.s3(S3Config.fromMap(s3("doomed")))) {
            assertThatThrownBy(Sync.from(tap).to(target).map(fatal).on(SparkEngine.of(spark))::run)
                    .isInstanceOf(TaplineException.class)
                    .hasMessageContainingAll("Spark could not read the splits", "failed 2 times", "no good");
        }
    }

    @Test
    void refusesATapOnTheCallersDataSource() {
        RedshiftConfig config = RedshiftConfig.builder()
                .dataSource(new RedshiftSimpleDataSource())
                .build();

        try (Tap tap = Taps.redshift(config)) {
            assertThatThrownBy(Sync.from(tap).to(target).on(SparkEngine.of(spark))::run)
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContainingAll("RedshiftTap", "DataSource");
        }
    }
}
