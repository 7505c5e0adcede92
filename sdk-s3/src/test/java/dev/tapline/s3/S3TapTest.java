package dev.tapline.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.TransientException;
import dev.tapline.files.FileTable;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3FileStore;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

class S3TapTest extends S3Fixture {
    @Test
    void takesTheSampleConfigOfTapS3() {
        Map<String, Object> settings = s3.settings();
        settings.put("start_date", "2020-08-21T00:00:00Z");
        settings.put("tables", Json.parse("""
                {"orders": {"bucket_name": "%s", "search_prefix": "daily", "search_pattern": "orders",
                  "file_type": "csv", "delimiter": "/", "tap_stream_id": "orders", "primary_key": ["id"],
                  "replication_method": "INCREMENTAL", "valid_replication_keys": [""], "replication_key": "",
                  "object_type": "ORDER"}}""".replace("%s", bucket)));
        s3.put(bucket, "daily/orders.csv", "ID,Path\n1,a/b\n1,c/d\n");
        s3.put(bucket, "daily/refunds.csv", "ID,Path\n2,x\n");
        s3.put(bucket, "daily/old-orders.csv", "ID,Path\n3,x\n");
        s3.setLastModified(bucket, "daily/old-orders.csv", Instant.parse("2020-08-20T23:59:59Z"));

        sync(S3Config.fromMap(settings));

        assertThat(target.rows("orders")).map(Row::toString).containsExactly("{\"id\":1,\"path\":\"c/d\"}");
    }

    @Test
    void readsAnObjectThatArrivesLateOrIsOverwrittenWithinTheSecond() {
        Instant time = Instant.parse("2024-01-01T00:00:00Z");
        put("a.csv", 1, time);
        sync();
        put("a.csv", 2, time);
        put("late.csv", 3, time.minusSeconds(60));

        sync(FileTable.Builder::appendChangedFiles);
        sync();

        assertThat(target.rows("t")).map(row -> row.get("n")).containsExactly(1L, 3L, 2L);
    }

    @Test
    void tablesOfOneBucketShareAListingToDiscoverAndAnotherToPlan() {
        S3Config.Builder config = connection();
        for (String stream : List.of("a", "ab", "abc")) {
            put("in/" + stream + ".csv", stream.length());
            config.table(
                    stream,
                    "s3://" + bucket,
                    table -> table.prefix("in/" + stream).glob(stream + ".csv"));
        }
        s3.clearCalls();

        assertThat(sync(config.build()).rowsWritten()).isEqualTo(3);

        assertThat(s3.calls())
                .filteredOn(call -> call.action() == S3Call.Action.LIST)
                .hasSize(2);
        assertThat(target.rows("ab")).map(row -> row.get("n")).containsExactly(2L);
    }

    @Test
    void readsRangesOfTheListedVersionAlone() {
        s3.put(bucket, "a", "0123456789");
        try (S3Buckets buckets = new S3Buckets(Settings.read("config", Json.of(s3.settings()), S3Access::read))) {
            FileStore files = buckets.bucket(bucket);
            FileStore.Entry listed = files.list("", key -> true).get(0);

            assertThat(files.read(listed, 0, 2)).asString().isEqualTo("01");
            assertThat(files.read(listed, 2, 3)).asString().isEqualTo("234");
            assertThat(files.read(listed, 7, 3)).asString().isEqualTo("789");
            assertThat(files.read(listed, 10, 0)).isEmpty();
            assertThatThrownBy(() -> files.read(listed, 8, 3)).isInstanceOf(IndexOutOfBoundsException.class);
            s3.put(bucket, "a", "abcdefghij");
            assertThatThrownBy(() -> files.read(listed, 2, 3)).isInstanceOf(TransientException.class);
        }
    }

    @Test
    void listsPastOnePageAndNeverOpensAnotherVersion() {
        IntStream.range(0, 1_005).forEach(i -> s3.put(bucket, "k" + i, "x"));
        try (S3Buckets buckets = new S3Buckets(Settings.read("config", Json.of(s3.settings()), S3Access::read))) {
            S3FileStore store = buckets.bucket(bucket);
            List<FileStore.Entry> listed = store.list("k", key -> true);
            s3.put(bucket, listed.get(0).key(), "y");

            assertThat(listed).hasSize(1_005);
            assertThatThrownBy(() -> store.open(listed.get(0))).isInstanceOf(TransientException.class);

            store.delete(listed.stream().map(FileStore.Entry::key).toList());
            assertThat(s3.keys(bucket, "")).isEmpty();
        }
    }

    @Test
    void anUploadThatBeganBeforeASyncAndEndsAfterItIsReadByTheNext() {
        Runnable complete = startUpload("a.csv", "n\n1\n");
        put("b.csv", 2);
        sync();
        complete.run();
        // AWS dates such an object when its upload began.
        s3.setLastModified(bucket, "a.csv", Instant.now().minusSeconds(60));

        sync();

        assertThat(numbers()).containsExactly(2L, 1L);
    }

    @Test
    void theSameBytesSendNothingUnderAnotherEtagOrKeyAndAreThenNotFetched() {
        put("a.csv", 1);
        sync();
        startUpload("a.csv", "n\n1\n").run();
        sync();
        put("done/a.csv", 1);
        sync();
        s3.client().deleteObject(r -> r.bucket(bucket).key("a.csv"));
        sync();
        s3.put(bucket, "done/a.csv", "n\n1\n2\n");
        sync();

        assertThat(fetchedByASync()).isEmpty();
        assertThat(numbers()).containsExactly(1L, 2L);
    }

    @Test
    void aNewObjectOfAnotherSizeIsFetchedOnce() {
        put("a.csv", 1);
        sync();
        put("b.csv", 22);

        assertThat(fetchedByASync()).containsExactly("b.csv");
    }

    @Test
    void aNewObjectWithTheBytesOfALoadedOneAndAnotherEtagStopsTheRun() {
        put("a.csv", 1);
        sync();
        startUpload("b.csv", "n\n1\n").run();

        assertThatThrownBy(this::sync).hasMessageContainingAll("a.csv", "b.csv", "on_duplicate_file");
    }

    @Test
    void aLedgerInFormat1KnowsObjectsThatHaveGrownAndLearnsTheOthers() {
        // The digests of a.csv, b.csv and c.csv with 1, 2 and 3.
        Json.Obj bookmark = Json.parse("""
                {"ledger": {"format": 1, "columns": {"n": "integer"}, "files": {"0a1b2c3d":
                  "WweT8QWSan-LhmEEpGa1QgigICdFjCTmaTvtsXfx_tGUIejdTGDQskggOCM6HBGSKs"}}}""").asObject();
        store.compareAndSet(store.load().next("release", State.EMPTY.withBookmark("t", bookmark), Optional.empty()));
        put("a.csv", 1);
        s3.put(bucket, "b.csv", "n\n2\n4\n");
        put("c.csv", 3);
        s3.inject(S3Fault.archived("c.csv"));

        sync();
        startUpload("a.csv", "n\n1\n").run();
        sync();

        assertThat(fetchedByASync()).isEmpty();
        assertThat(numbers()).containsExactly(4L);
    }

    private List<String> fetchedByASync() {
        try (Tap tap = Taps.s3(config().build())) {
            Catalog catalog = tap.discover().select("t");
            s3.clearCalls();
            from(tap).withCatalog(catalog).run();
        }
        return calls(S3Call.Action.GET).stream().map(S3Call::key).toList();
    }

    /** Returns what completes an upload in parts. */
    private Runnable startUpload(String key, String content) {
        String upload = s3.client()
                .createMultipartUpload(r -> r.bucket(bucket).key(key))
                .uploadId();
        String etag = s3.client()
                .uploadPart(
                        r -> r.bucket(bucket).key(key).uploadId(upload).partNumber(1), RequestBody.fromString(content))
                .eTag();
        return () -> s3.client()
                .completeMultipartUpload(r -> r.bucket(bucket)
                        .key(key)
                        .uploadId(upload)
                        .multipartUpload(parts -> parts.parts(
                                CompletedPart.builder().partNumber(1).eTag(etag).build())));
    }

    @Test
    void whatIsAddedOrRewrittenDuringASyncArrivesByTheNext() {
        put("a.csv", 1);
        try (Tap tap = Taps.s3(config().build())) {
            from(tap)
                    .map("t", Transform.rows(row -> {
                        put("a.csv", 2);
                        put("b.csv", 3);
                        return row;
                    }))
                    .run();
        }

        assertThatThrownBy(this::sync).hasMessageContainingAll("a.csv", "on_changed_file");
        sync(FileTable.Builder::appendChangedFiles);

        assertThat(numbers()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void twoObjectsOfOneSecondWithASyncBetweenThemAreEachReadOnce() {
        Instant second = Instant.parse("2024-01-01T00:00:00Z");
        put("b.csv", 1, second);
        sync();
        put("a.csv", 2, second);
        sync();
        sync();

        assertThat(numbers()).containsExactly(1L, 2L);
    }

    @Test
    void smallObjectsAreFetchedAheadAndStillArriveInOrder() {
        IntStream.range(10, 50).forEach(i -> put(i + ".csv", i, Instant.EPOCH));
        CountDownLatch laterOnes = new CountDownLatch(5);
        s3.inject(S3Fault.first(laterOnes::countDown)
                .when(call -> call.key().matches("1[2356789].csv"))
                .always());
        try (Tap tap = Taps.s3(config().build())) {
            Catalog catalog = tap.discover();
            s3.clearCalls();
            s3.inject(S3Fault.first(() -> await(laterOnes))
                    .when(call -> call.key().equals("10.csv")));

            from(tap).withCatalog(catalog.select("t")).run();
        }

        assertThat(numbers()).isEqualTo(LongStream.range(10, 50).boxed().toList());
        assertThat(calls(S3Call.Action.GET)).hasSize(40);
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Test
    void fullTableSendsEveryRowAgainDespiteItsState() {
        put("a.csv", 1);
        put("b.csv", 2);
        sync(FileTable.Builder::fullTable);

        assertThat(sync(FileTable.Builder::fullTable).stream("t").read()).isEqualTo(2);
        assertThat(numbers()).containsExactly(1L, 2L);
    }

    @Test
    void aPatternThatMatchesNothingShowsKeysThatAreThere() {
        put("daily/Orders.csv", 1);

        assertThatThrownBy(() -> sync(table -> table.pattern("orders")))
                .hasMessageContainingAll("\"orders\"", "daily/Orders.csv");
        assertThatThrownBy(() -> sync(table -> table.prefix("dayly")))
                .hasMessageContainingAll("there are none", "daily/Orders.csv");
    }
}
