package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tapline.data.DataException;
import dev.tapline.memory.MemoryTarget;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One large split is read on one thread and staged on another. */
class OverlapTest {
    record Item(long id) {}

    private static final List<Item> ITEMS =
            LongStream.range(0, 30_000).mapToObj(Item::new).toList();

    private final Set<String> stagedOn = ConcurrentHashMap.newKeySet();
    private final MemoryTarget target = Targets.memory().rejecting(row -> {
        stagedOn.add(Thread.currentThread().getName());
        return row.get("id", Long.class) % 10_000 == 9_999;
    });
    private final Sync sync =
            Sync.from(Taps.of("items", Item.class, ITEMS)).to(target).withParallelism(2);

    private Set<Thread> before;

    // Not at construction, when JUnit may not yet have started its own.
    @BeforeEach
    void noteThreads() {
        before = Thread.getAllStackTraces().keySet();
    }

    @AfterEach
    void noThreadIsLeft() {
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
    }

    @Test
    void rowsKeepTheirOrderAndCounts() {
        SyncReport report = sync.onBadRecord(bad -> {}).run();

        assertThat(stagedOn).contains("tapline-writer");
        assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                .containsExactly(30_000L, 29_997L, 3L);
        assertThat(target.rows("items", Item.class))
                .isEqualTo(ITEMS.stream()
                        .filter(item -> item.id() % 10_000 != 9_999)
                        .toList());
    }

    @Test
    void aFailureOfTheWriterIsTheRunsFailure() {
        assertThatExceptionOfType(DataException.class).isThrownBy(sync::run).withMessageContaining("told to reject");
        assertThat(target.streams()).isEmpty();
    }

    @Test
    void aFailureOfTheTapCommitsNothing() {
        Iterable<Item> breaking = () -> ITEMS.stream()
                .peek(item -> Objects.checkIndex(item.id(), 9_000L))
                .iterator();

        assertThatExceptionOfType(IndexOutOfBoundsException.class)
                .isThrownBy(Sync.from(Taps.of("items", Item.class, breaking)).to(target)::run);
        assertThat(target.streams()).isEmpty();
    }
}
