package dev.tapline.testkit.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.Replan;
import dev.tapline.testkit.contract.CountingTap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class CheckpointTest extends EngineFixture {
    private final CountingTap tap = new CountingTap(40, "a");

    @Test
    void aFailedRunKeepsAnUnbrokenPrefixAndClearsTheRest() {
        CountDownLatch laterSplitsRead = new CountDownLatch(1);
        Sync failing = sync(tap).withCheckpoints(5, NEVER).withParallelism(2).map("a", Transform.rows(row -> {
            if (row.get("n").equals(40L)) {
                laterSplitsRead.countDown();
            } else if (row.get("n").equals(17L)) {
                assertThatCode(laterSplitsRead::await).doesNotThrowAnyException();
                await(() -> count("a") == 15);
                throw new TaplineException("broken");
            }
            return row;
        }));

        assertThatThrownBy(failing::run).hasMessage("broken");

        assertAllOnce(new CountingTap(15, "a"), "a");
        assertThat(leftovers()).isEmpty();
        assertThat(sync(tap).run().rowsWritten()).isEqualTo(25);
        assertAllOnce(tap, "a");
    }

    @Test
    void aPassingFaultResumesFromTheLastCheckpoint() {
        AtomicBoolean first = new AtomicBoolean(true);

        SyncReport report = sync(tap)
                .withCheckpoints(5, NEVER)
                .map("a", Transform.rows(row -> {
                    if (row.get("n").equals(27L) && first.getAndSet(false)) {
                        await(() -> count("a") == 25);
                        throw new TransientException("connection reset");
                    }
                    return row;
                }))
                .run();

        assertAllOnce(tap, "a");
        assertThat(report.stream("a").read()).isEqualTo(40);
        assertThat(report.retries()).isOne();
    }

    @Test
    void aReplanDropsWhatIsUncommittedAndAdvancesByItsHint() {
        Json skipToThirty = Json.object().with("stream", "a").with("n", 30);

        SyncReport report = sync(tap)
                .map(Transform.rows(row -> {
                    if (row.get("n").equals(12L)) {
                        throw new Replan(skipToThirty);
                    }
                    return row;
                }))
                .run();

        assertThat(memory.rows("a")).isEqualTo(tap.rows("a").subList(30, 40));
        assertThat(report.retries()).isZero();
    }

    @Test
    void aStreamWithoutABookmarkCommitsOnceAtTheEnd() {
        CountingTap two = new CountingTap(20, "whole", "a");
        List<String> order = new ArrayList<>();

        sync(two, beforeCommit(load -> order.add(load.stream())))
                .withCatalog(
                        two.discover().select("whole", CatalogStream::fullTable).select("a"))
                .withCheckpoints(10, NEVER)
                .run();

        assertThat(order).containsExactly("a", "a", "whole");
    }

    @Test
    void aRunWithoutAStoreCommitsOnce() {
        assertThat(Sync.from(tap).to(memory).withCheckpoints(1, NEVER).run().commits())
                .isOne();
    }

    @Test
    void anOutsideTapsCheckpointCoversEveryStreamBeforeItsState() {
        List<String> seen = new ArrayList<>();
        Tap lines = singer(rowOf("a"), rowOf("b"), state(1), rowOf("a"));

        sync(
                        lines,
                        beforeCommit(load -> seen.add(
                                load.stream() + " at " + store.load().state().json())))
                .withCheckpoints(1, NEVER)
                .run();

        assertThat(seen).containsExactly("a at {}", "b at {}", "a at {\"n\":1}");
    }

    @Test
    void aReplacementWaitsForItsActivation() {
        String record = "{'type':'RECORD','stream':'a','record':{'n':1},'version':7}";
        List<Long> loads = new ArrayList<>();
        sync(singer(rowOf("a"))).run();
        Tap lines = singer(
                "{'type':'SCHEMA','stream':'a','schema':{}}",
                record,
                state(1),
                record,
                "{'type':'ACTIVATE_VERSION','stream':'a','version':7}",
                state(2));

        sync(lines, beforeCommit(load -> loads.add(load.rows())))
                .withCheckpoints(1, NEVER)
                .run();

        assertThat(loads).containsExactly(2L);
    }

    @Test
    void aReplacingTargetRefusesAStreamThatResumes() {
        TwoPhaseTarget replacing = new Watched() {
            @Override
            public Loading loading() {
                return Loading.REPLACING;
            }
        };

        assertThatThrownBy(sync(tap, replacing)::run).hasMessageContainingAll("Stream a", "would erase");
    }

    @Test
    void anOutsideTapsStreamIsKnownByItsNameOrItsId() {
        Catalog catalog = Catalog.fromJson(Json.parse("""
                {"streams": [{"stream": "u", "tap_stream_id": "public-u"},
                  {"stream": "w", "tap_stream_id": "public-w", "schema": {"selected": false}}]}"""));

        sync(singer(rowOf("public-u"), rowOf("public-w")))
                .withCatalog(catalog)
                .map("u", Transform.rows(row -> row.with("n", 0)))
                .run();

        assertThat(memory.streams()).containsExactly("public-u");
        assertThat(memory.rows("public-u")).map(row -> row.get("n")).containsExactly(0L);
    }

    @Test
    void aMaskForAStreamThatNeverComesFailsBeforeTheCommit() {
        assertThatThrownBy(sync(singer(rowOf("users"))).map("user", Transform.rows(row -> row))::run)
                .hasMessageContaining("Did you mean \"users\"?");

        assertThat(memory.streams()).isEmpty();
    }

    @Test
    void twoStreamsAreNeverMergedUnderOneName() {
        Transform toA = input -> new Transform.Bound(input.named("a"), row -> row.as(input.named("a")));

        assertThatThrownBy(sync(new CountingTap(1, "a", "b")).map("b", toA)::run)
                .hasMessageContaining("a and b would both be loaded as a");
    }

    @Test
    void anInterruptCancelsTheRunAndClearsWhatItStaged() {
        Thread caller = Thread.currentThread();
        Sync endless = sync(tap).withParallelism(1).map("a", Transform.rows(row -> {
            if (row.get("n").equals(25L)) {
                caller.interrupt();
                await(() -> Thread.currentThread().isInterrupted());
            }
            return row;
        }));

        assertThatThrownBy(endless::run).isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(count("a")).isZero();
        assertThat(leftovers()).isEmpty();
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
