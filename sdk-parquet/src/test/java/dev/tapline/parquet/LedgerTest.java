package dev.tapline.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.export.FileFormat;
import dev.tapline.files.FileTable;
import dev.tapline.internal.threads.Threads;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.s3.S3Config;
import dev.tapline.s3.S3TargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** What happens to large files on S3, of which only the selected columns are ever fetched. */
class LedgerTest extends ParquetFixture {
    private static final LocalS3 S3 = LocalS3.start();
    private static final int ROWS = 6_000;

    private final String bucket = S3.createBucket();

    @AfterAll
    static void stop() {
        S3.close();
    }

    @BeforeEach
    void clearServer() {
        S3.clearCalls();
        S3.clearFaults();
    }

    @Test
    void rowGroupsAreSplitsAndOnlyTheSelectedColumnIsFetched() {
        byte[] file = wide(ROWS, 2_200);
        S3.put(bucket, "a.parquet", file);
        Tap tap = bucket(UnaryOperator.identity());
        assertThat(tap.plan(tap.discover().selectAll(), State.EMPTY)).hasSize(3);

        narrow().withParallelism(3).run();

        assertThat(column("n")).isEqualTo(numbers(ROWS));
        List<S3Call> gets = S3.calls().stream()
                .filter(call -> call.action() == S3Call.Action.GET)
                .toList();
        assertThat(gets).allMatch(call -> call.headers().containsKey("if-match"));
        assertThat(fetched()).isLessThan(file.length / 50);
    }

    @Test
    void theSameBytesAgainMovedOrBackSendNothingAndFetchLittle() {
        byte[] file = wide(ROWS, 2_200);
        S3.put(bucket, "a.parquet", file);
        narrow().run();

        uploadInParts("a.parquet", file);
        assertThat(narrow().run().rowsRead()).isZero();
        S3.put(bucket, "done/a.parquet", file);
        assertThat(narrow().run().rowsRead()).isZero();
        S3.delete(bucket, "a.parquet");
        S3.delete(bucket, "done/a.parquet");
        narrow().run();
        uploadInParts("old/renamed.parquet", file);
        assertThat(narrow().run().rowsRead()).isZero();

        assertThat(column("n")).hasSize(ROWS);
        assertThat(fetched()).isLessThan(file.length / 10);
    }

    @Test
    void aFileIsKnownUnderAnotherSelection() {
        byte[] file = wide(ROWS, 200);
        S3.put(bucket, "a.parquet", file);
        narrow().run();
        S3.delete(bucket, "a.parquet");
        uploadInParts("done/a.parquet", file);

        assertThat(Sync.from(bucket(UnaryOperator.identity()))
                        .to(target)
                        .withState(state)
                        .run()
                        .rowsRead())
                .isZero();
    }

    @Test
    void aCorrectionThatLeavesTheFooterAsItIsIsNoticed() {
        byte[] file = wide(ROWS, 2_200);
        S3.put(bucket, "a.parquet", file);
        narrow().run();
        byte[] value = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(3_000)
                .putLong(3_001)
                .array();
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf(new String(value, StandardCharsets.ISO_8859_1))]++;
        S3.put(bucket, "a.parquet", file);

        assertThatThrownBy(narrow()::run).hasMessageContaining("on_changed_file: replace");
        narrow(FileTable.Builder::replaceChangedFiles).run();

        assertThat(column("n")).hasSize(ROWS).doesNotContain(3_000L);
    }

    @Test
    void aFileThatWasWrittenAgainWithMoreRowsSendsOnlyThose() {
        S3.put(bucket, "a.parquet", wide(ROWS, 2_200));
        narrow().run();
        S3.put(bucket, "a.parquet", parquet("SELECT i n, 'x' pad FROM range(" + (ROWS + 5) + ") r(i)"));

        assertThat(narrow().run().rowsRead()).isEqualTo(5);
        assertThat(column("n")).isEqualTo(numbers(ROWS + 5));
    }

    @Test
    void withAKeyAnotherVersionIsUpsertedInParts() {
        S3.put(bucket, "a.parquet", parquet("SELECT 5::BIGINT n, 'x' pad"));
        narrow(table -> table.key("n")).run();
        S3.put(bucket, "a.parquet", wide(ROWS, 2_200));

        assertThat(narrow(table -> table.key("n")).run().rowsRead()).isEqualTo(ROWS);
        assertThat(narrow(table -> table.key("n")).run().rowsRead()).isZero();
        assertThat(column("n")).hasSize(ROWS);
    }

    @Test
    void aRunThatFailsBetweenRowGroupsIsResumedThere() {
        write("a.parquet", wide(ROWS, 2_200));
        failInTheSecondRowGroup(sync());

        assertThat(sync().run().rowsRead()).isEqualTo(ROWS - 2_048);
        assertThat(sync().run().rowsRead()).isZero();
        assertThat(column("n")).isEqualTo(numbers(ROWS));
    }

    @Test
    void anObjectThatWasLoadedInPartAndThenMovedSendsTheRest() {
        byte[] file = wide(ROWS, 2_200);
        S3.put(bucket, "a.parquet", file);
        failInTheSecondRowGroup(narrow());
        S3.delete(bucket, "a.parquet");
        uploadInParts("done/a.parquet", file);

        assertThat(narrow().run().rowsRead()).isEqualTo(ROWS - 2_048);
        uploadInParts("done/old/a.parquet", file);
        assertThat(narrow().run().rowsRead()).isZero();
        assertThat(column("n")).isEqualTo(numbers(ROWS));
    }

    @Test
    void anObjectThatWasLoadedInPartIsNotLoadedAgainFromItsCopy() {
        byte[] file = wide(ROWS, 2_200);
        S3.put(bucket, "a.parquet", file);
        failInTheSecondRowGroup(narrow());
        S3.put(bucket, "done/a.parquet", file);

        narrow().run();
        assertThat(narrow().run().rowsRead()).isZero();
        assertThat(column("n")).isEqualTo(numbers(ROWS));
    }

    @Test
    void aBucketsFilesKeepOneSchema() {
        Schema schema = Schema.of("t", Column.of("v", Type.DECIMAL));
        S3TargetConfig lake = S3TargetConfig.builder()
                .awsClient(S3.client())
                .location("s3://" + bucket)
                .format(FileFormat.parquet())
                .build();

        Stream.of("1e-20", "7")
                .forEach(amount -> Sync.from(Taps.of(schema, List.of(Row.of(schema, new BigDecimal(amount)))))
                        .to(Targets.s3(lake))
                        .run());
        S3.keys(bucket, "")
                .forEach(key -> write(
                        key,
                        S3.client()
                                .getObjectAsBytes(get -> get.bucket(bucket).key(key))
                                .asByteArray()));

        assertThat(firsts("SELECT scale FROM parquet_schema('" + folder + "/t/*.parquet') WHERE name = 'v'"))
                .containsExactly("28", "28");
    }

    @Test
    void aLocalFileThatWasReadInPartsIsKnownAfterAMove() throws IOException {
        write("a.parquet", wide(ROWS, 2_200));
        sync().run();
        Files.copy(
                folder.resolve("a.parquet"),
                Files.createDirectory(folder.resolve("done")).resolve("a.parquet"));
        ageAll();

        assertThat(sync().run().rowsRead()).isZero();
        assertThat(column("n")).isEqualTo(numbers(ROWS));
    }

    @Test
    void aFewRowsOfOneColumnDoNotMakeANewFileAnOldOne() {
        S3.put(bucket, "monday.parquet", parquet("SELECT 1 n, 'a' pad"));
        narrow().run();
        S3.delete(bucket, "monday.parquet");
        S3.put(bucket, "tuesday.parquet", parquet("SELECT unnest([1, 2]) n, 'b' pad"));

        narrow().run();

        assertThat(column("n")).containsExactly(1L, 1L, 2L);
    }

    @Test
    void anObjectThatIsReplacedWhileItIsReadIsReadAgain() {
        S3.put(bucket, "a.parquet", wide(ROWS, 200));
        byte[] next = parquet("SELECT 7::BIGINT n, 'x' pad");

        narrow().map(Transforms.filter(row -> {
                    if (row.get("n").equals(0L)) {
                        S3.put(bucket, "a.parquet", next);
                    }
                    return true;
                }))
                .withRetry(RetryPolicy.exponential().initialDelay(Duration.ofMillis(1)))
                .run();

        assertThat(column("n")).containsExactly(7L);
    }

    private void failInTheSecondRowGroup(Sync whole) {
        CountDownLatch committed = new CountDownLatch(1);
        Sync sync = whole.withParallelism(1).withCheckpoints(1, Duration.ofMillis(1));
        Transform failing = Transforms.filter(row -> {
            if (row.get("n").equals(3_000L)) {
                Threads.await(committed::await);
                throw new IllegalStateException("stop");
            }
            return true;
        });

        assertThatThrownBy(sync.map(failing).withListener(event -> {
                    if (event instanceof SyncEvent.Committed) {
                        committed.countDown();
                    }
                })::run)
                .hasStackTraceContaining("stop");
        assertThat(column("n")).hasSize(2_048);
    }

    private byte[] wide(int rows, int padding) {
        return parquet(
                "SELECT i n, i || repeat('x', " + padding + ") pad FROM range(" + rows + ") r(i)",
                "COMPRESSION uncompressed",
                "ROW_GROUP_SIZE 2048");
    }

    private static List<Long> numbers(int count) {
        return LongStream.range(0, count).boxed().toList();
    }

    private Tap bucket(UnaryOperator<FileTable.Builder> options) {
        return Taps.s3(S3Config.builder()
                .awsClient(S3.client())
                .table("t", "s3://" + bucket, options)
                .build());
    }

    private Sync narrow() {
        return narrow(UnaryOperator.identity());
    }

    private Sync narrow(UnaryOperator<FileTable.Builder> options) {
        Schema schema = Schema.of("t", Column.of("n", Type.INTEGER), Column.of("pad", Type.TEXT));
        Tap tap = bucket(options);
        Catalog catalog = S3.keys(bucket, "").isEmpty()
                ? Catalog.of(CatalogStream.of(schema).withDefaultReplication(Replication.INCREMENTAL))
                : tap.discover();
        return Sync.from(tap)
                .to(target)
                .withState(state)
                .withCatalog(catalog.select("t", stream -> stream.exclude("pad")));
    }

    /** Gives the same bytes another ETag. */
    private void uploadInParts(String key, byte[] file) {
        String upload = S3.client()
                .createMultipartUpload(request -> request.bucket(bucket).key(key))
                .uploadId();
        String etag = S3.client()
                .uploadPart(
                        request ->
                                request.bucket(bucket).key(key).uploadId(upload).partNumber(1),
                        RequestBody.fromBytes(file))
                .eTag();
        S3.client()
                .completeMultipartUpload(request -> request.bucket(bucket)
                        .key(key)
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(
                                CompletedPart.builder().partNumber(1).eTag(etag).build())));
    }

    private static long fetched() {
        return S3.calls().stream()
                .filter(call -> call.action() == S3Call.Action.GET)
                .map(call -> call.headers().get("range").split("[=-]", -1))
                .mapToLong(range -> Long.parseLong(range[2]) - Long.parseLong(range[1]) + 1)
                .sum();
    }
}
