package dev.tapline.s3;

import static dev.tapline.testkit.s3.S3Call.Action.GET;
import static dev.tapline.testkit.s3.S3Call.Action.LIST;
import static dev.tapline.testkit.s3.S3Call.Action.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncHandle;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.files.FileTable;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3FileStore;
import dev.tapline.spi.Target;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class S3FaultsTest extends S3Fixture {
    private static final int ROWS = 20_000;

    static Stream<Named<S3Fault>> passingFaults() {
        return Stream.of(
                Named.of("lost request", S3Fault.loseRequest()),
                Named.of("cut request", S3Fault.cutRequest(3)),
                Named.of("lost reply", S3Fault.loseReply()),
                Named.of("429", S3Fault.status(429)),
                Named.of("500", S3Fault.statusAfterEffect(500)),
                Named.of("503", S3Fault.status(503)));
    }

    @ParameterizedTest
    @MethodSource("passingFaults")
    void aPassingFaultOfAWriteAListingAndAReadChangesNothing(S3Fault fault) throws IOException {
        Stream.of(PUT, LIST, GET).forEach(action -> s3.inject(fault.on(action)));

        try (S3Buckets buckets = new S3Buckets(Settings.read("config", Json.of(s3.settings()), S3Access::read))) {
            S3FileStore files = buckets.bucket(bucket);
            files.put("k", 5, () -> new ByteArrayInputStream("hello".getBytes(UTF_8)));
            try (InputStream content = files.open(files.list("", key -> true).get(0))) {
                assertThat(content.readAllBytes()).asString(UTF_8).isEqualTo("hello");
            }
        }

        assertThat(s3.calls()).map(S3Call::action).containsExactly(PUT, PUT, LIST, LIST, GET, GET);
    }

    @Test
    void aListingThatIsCutShortIsMadeAgain() {
        put("a.csv", 1);
        s3.inject(S3Fault.cutReply(200).on(LIST).after(1));

        sync();

        assertThat(numbers()).containsExactly(1L);
        assertThat(calls(LIST)).hasSize(3);
    }

    @Test
    void aDroppedOrSilentConnectionIsResumedFromItsByte() {
        putMany(0);
        s3.inject(S3Fault.cutReply(30_000).on(GET).after(1).times(2));
        s3.inject(S3Fault.stallReply(100).on(GET).after(3));

        SyncReport report = sync(config().awsTimeout(Duration.ofSeconds(1)).build());

        assertThat(numbers()).isEqualTo(LongStream.range(0, ROWS).boxed().toList());
        assertThat(report.retries()).isZero();
        assertThat(calls(GET))
                .allMatch(call -> call.headers().containsKey("if-match"))
                .map(call -> call.headers().getOrDefault("range", ""))
                .containsSubsequence("bytes=30000-", "bytes=60000-", "bytes=60100-");
    }

    @Test
    void anOverwriteInMidReadNeverMixesTwoVersions() {
        putMany(0);
        s3.inject(S3Fault.cutReply(90_000).on(GET).after(1));
        s3.inject(S3Fault.first(() -> putMany(ROWS)).on(GET).after(2));

        SyncReport report = sync();

        assertThat(numbers()).isEqualTo(LongStream.range(ROWS, 2 * ROWS).boxed().toList());
        assertThat(report.retries()).isOne();
    }

    @Test
    void aConnectionThatKeepsDroppingIsNeverTakenForABadFile() {
        put("a.csv", 1);
        s3.inject(S3Fault.cutReply(0).on(GET).always());

        assertThatThrownBy(() -> sync(FileTable.Builder::quarantineBadFiles))
                .isNotInstanceOf(DataException.class)
                .hasMessageContaining("a.csv");
    }

    @Test
    void anArchivedOrForbiddenObjectIsNamedAndNeverMarkedDone() {
        put("cold.csv", 1);
        put("locked.csv", 2);
        put("warm.csv", 3);
        s3.inject(S3Fault.archived("cold.csv"));
        s3.inject(S3Fault.status(403)
                .when(call -> call.key().equals("locked.csv"))
                .always());

        assertThatThrownBy(this::sync).hasMessageContainingAll("/cold.csv", "archived");
        List<String> warnings = sync(FileTable.Builder::quarantineBadFiles).warnings();
        assertThat(numbers()).containsExactly(3L);
        s3.clearFaults();
        sync();

        assertThat(warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("cold.csv", "archived"),
                        second -> assertThat(second).contains("locked.csv", "denied"));
        assertThat(numbers()).containsExactly(3L, 1L, 2L);
    }

    @Test
    void expiredCredentialsFailTheRunEvenUnderQuarantine() {
        put("a.csv", 1);
        s3.inject(S3Fault.expiredCredentials().on(GET).after(1).always());

        assertThatThrownBy(() -> sync(FileTable.Builder::quarantineBadFiles))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("ExpiredToken");
    }

    @Test
    void aFaultThatTheClientHasRetriedIsNotClassedAsPassing() {
        s3.inject(S3Fault.status(500).always());

        assertThatThrownBy(this::sync)
                .isExactlyInstanceOf(TaplineException.class)
                .hasMessageStartingWith("Cannot list s3://");
    }

    @ParameterizedTest
    @CsvSource({"LIST, 0, false", "GET, 2, false", "GET, 2, true"})
    void anInterruptEndsAWaitForS3(S3Call.Action action, int spared, boolean inBody) throws InterruptedException {
        put("a.csv", 1);
        put("b.csv", 2);
        s3.inject((inBody ? S3Fault.stallReply(1) : S3Fault.stall())
                .on(action)
                .after(spared)
                .always());
        FutureTask<SyncReport> run = new FutureTask<>(
                () -> sync(config().awsTimeout(Duration.ofHours(1)).build()));
        Thread runner = new Thread(run);
        runner.start();
        while (calls(action).size() <= spared) {
            runner.join(10);
        }
        runner.join(100);

        runner.interrupt();

        assertThatThrownBy(() -> run.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void anInterruptEndsTheUploadOfAFile() throws InterruptedException {
        s3.inject(S3Fault.stall().on(S3Call.Action.PUT).always());
        try (Target files = Targets.s3(S3TargetConfig.fromMap(Map.of(
                        "s3_bucket",
                        bucket,
                        "aws_endpoint_url",
                        s3.endpoint().toString(),
                        "aws_region",
                        s3.region(),
                        "aws_access_key_id",
                        s3.accessKeyId(),
                        "aws_secret_access_key",
                        s3.secretAccessKey())));
                SyncHandle run = Sync.from(new CountingTap(3, "n")).to(files).start()) {
            while (calls(S3Call.Action.PUT).isEmpty()) {
                Thread.sleep(10);
            }
            Thread.sleep(100);
            run.cancel();

            assertThatThrownBy(() -> run.future().get(20, TimeUnit.SECONDS)).isInstanceOf(CancellationException.class);
        }
    }

    private void putMany(int first) {
        s3.put(
                bucket,
                "a.csv",
                IntStream.range(first, first + ROWS)
                        .mapToObj(n -> n + "\n")
                        .collect(Collectors.joining("", "n\n", "")));
    }
}
