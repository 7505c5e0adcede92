package dev.tapline.testkit.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Cluster;
import dev.tapline.spi.Output;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.Replan;
import dev.tapline.state.State;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs syncs through the seam for clusters, on one that serializes everything and runs every task twice. */
class ClusterTest extends EngineFixture {
    // What the recipes reach, in place of servers.
    private static volatile Supplier<Tap> taps;
    private static volatile MemoryTarget destination;

    private final CountingTap numbers = new CountingTap(35, "a");
    private final AtomicInteger releases = new AtomicInteger();

    private static final class Twice implements Cluster {
        @Override
        public <I extends Serializable, R extends Serializable> void run(
                List<I> inputs, Task<I, R> task, Consumer<R> results) {
            for (int i = inputs.size() - 1; i >= 0; i--) {
                R first = copy(copy(task).run(copy(inputs.get(i))));
                copy(task).run(copy(inputs.get(i)));
                results.accept(first);
            }
        }

        @SuppressWarnings("unchecked")
        private static <T> T copy(T object) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(object);
                out.flush();
                return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            } catch (IOException | ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        }
    }

    private Sync onCluster(BiConsumer<Split, Output> beforeRead) {
        destination = memory;
        taps = () -> new Tap() {
            @Override
            public Catalog discover() {
                return numbers.discover();
            }

            @Override
            public List<Split> plan(Catalog selected, State from) {
                return numbers.plan(selected, from);
            }

            @Override
            public void read(Split split, Output out) {
                beforeRead.accept(split, out);
                numbers.read(split, out);
            }

            @Override
            public State advance(State from, List<Json> marks) {
                return numbers.advance(from, marks);
            }

            @Override
            public void release(List<Split> plan) {
                releases.incrementAndGet();
            }

            @Override
            public Optional<Recipe<Tap>> recipe() {
                return Optional.of(() -> taps.get());
            }
        };
        return sync(taps.get(), portableTarget()).on(new Twice());
    }

    private Sync onCluster() {
        return onCluster((split, out) -> {});
    }

    private static Target portableTarget() {
        return new ForwardingTarget(destination) {
            @Override
            public Optional<Recipe<Target>> recipe() {
                return Optional.of(ClusterTest::portableTarget);
            }
        };
    }

    private static Transform refusingTens() {
        return Transform.rows(row -> {
            if (row.get("n", Long.class) % 10 == 0) {
                throw new DataException("a ten");
            }
            return row;
        });
    }

    @Test
    void commitsEachRowOnceAtCheckpointsInPlanOrder() {
        Sync sync = onCluster((split, out) -> out.warn("careful")).withCheckpoints(5, NEVER);

        SyncReport report = sync.run();

        assertAllOnce(numbers, "a");
        assertThat(report.commits()).isEqualTo(7);
        assertThat(report.rowsRead()).isEqualTo(35);
        assertThat(report.warnings()).containsExactly("careful");
        assertThat(releases).hasValue(1);
        assertThat(sync.run().rowsRead()).isZero();
    }

    @Test
    void transformsThereAndHandlesBadRecordsHere() {
        List<BadRecord> bad = new ArrayList<>();

        SyncReport report = onCluster()
                .map("a", refusingTens(), Transforms.renameStream("b"))
                .onBadRecord(bad::add)
                .run();

        assertThat(count("b")).isEqualTo(32);
        assertThat(bad).extracting(BadRecord::reason).containsExactly("a ten", "a ten", "a ten");
        assertThat(report.rowsRejected()).isEqualTo(3);
    }

    @Test
    void aBadRecordFailsTheRunByDefault() {
        assertThatThrownBy(onCluster().map(refusingTens())::run)
                .isInstanceOf(DataException.class)
                .hasMessageContaining("Bad record in stream a");
        assertThat(count("a")).isZero();
    }

    @Test
    void aTaskWhoseReadWasNotWholeStopsARebuild() {
        onCluster().run();
        Sync damaged = onCluster((split, out) -> out.incomplete("a", "a file is damaged"))
                .withCheckpoints(5, NEVER);

        assertThatThrownBy(damaged.rebuild()::run).hasMessageContainingAll("Cannot rebuild", "a file is damaged");
        assertAllOnce(numbers, "a");
    }

    @Test
    void refusesMoreBadRecordsThanAResultHolds() {
        BadRecord large =
                new BadRecord("a", "", 0, "n", "wrong", List.of(), Json.object().with("n", "x".repeat(1 << 20)));
        Sync sync = onCluster((split, out) -> IntStream.range(0, 40).forEach(i -> out.reject(large)));

        assertThatThrownBy(sync.onBadRecord(bad -> {})::run).hasMessageContaining("more bad records than a cluster");
    }

    @Test
    void retriesAPassingFaultThatCannotBeSerialized() {
        AtomicInteger reads = new AtomicInteger();
        // An inner class holds on to the test.
        RuntimeException cause = new RuntimeException() {
            @Override
            public String getMessage() {
                return "after " + releases;
            }
        };

        SyncReport report = onCluster((split, out) -> {
                    if (reads.incrementAndGet() == 3) {
                        throw new TransientException("reset", cause);
                    }
                })
                .run();

        assertThat(report.retries()).isEqualTo(1);
        assertAllOnce(numbers, "a");
    }

    @Test
    void plansAgainWhenATaskAsks() {
        onCluster((split, out) -> {
                    if (split.work().get("after").asLong() == 0 && out.canReplan()) {
                        throw new Replan(Json.object().with("stream", "a").with("n", 30));
                    }
                })
                .run();

        assertThat(memory.rows("a")).isEqualTo(numbers.rows("a").subList(30, 35));
    }

    @Test
    void refusesWhatCannotLeaveTheJvm() {
        Sync portable = onCluster();
        Object captured = new Object();

        assertThatThrownBy(sync(numbers, portableTarget()).on(new Twice())::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("the tap CountingTap works on objects of this JVM");
        assertThatThrownBy(sync(taps.get(), memory).on(new Twice())::dryRun)
                .hasMessageContaining("the target MemoryTarget");
        assertThatThrownBy(sync(Taps.process("tap-x"), portableTarget()).on(new Twice())::run)
                .hasMessageContaining("the tap ProcessTap passes on");
        assertThatThrownBy(sync(taps.get(), Targets.process("target-x")).on(new Twice())::run)
                .hasMessageContaining("the target ProcessTarget takes its rows in order");
        assertThatThrownBy(portable.map("a", Transforms.filter(row -> !captured.equals(row)))::run)
                .hasMessageContaining(
                        "a transform of stream a holds on to something that is not serializable: java.lang.Object");
        assertThat(store.load().revision()).isZero();
    }
}
