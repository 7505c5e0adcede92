package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Tap;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncrementalMemoryTest {
    record Event(String name, Integer day) {}

    private final List<Event> events =
            new ArrayList<>(List.of(new Event("b", 2), new Event("a", 1), new Event("undated", null)));
    private final Tap tap = Taps.of("events", Event.class, events);
    private final MemoryTarget target = Targets.memory();
    private final StateStore store = StateStores.memory();
    private final Sync sync = Sync.from(tap)
            .to(target)
            .withCatalog(tap.discover().select("events", s -> s.incremental("day")))
            .withState(store)
            .withRetry(RetryPolicy.immediate());

    @Test
    void tiesAndNullKeysAreNeitherLostNorRepeated() {
        sync.run();
        events.addAll(List.of(new Event("b", 2), new Event("undated", null), new Event("c", 2)));
        assertThat(sync.run().rowsWritten()).isEqualTo(3);
        events.addAll(List.of(new Event("e", 10), new Event("d", 2)));
        assertThat(sync.run().rowsWritten()).isEqualTo(2);
        SyncReport last = sync.run();

        assertThat(last.rowsWritten()).isZero();
        assertThat(last.state().toString()).containsPattern("events +replication_key_value +10");
        assertThat(target.rows("events", Event.class)).containsExactlyInAnyOrderElementsOf(events);
    }

    @Test
    void aResetReadsTheStreamAgainEvenWithACommitPending() {
        target.failing(new TransientException("busy"));
        assertThatExceptionOfType(UnknownOutcomeException.class).isThrownBy(sync.withRetry(RetryPolicy.none())::run);

        assertThat(sync.reset("events").bookmark("events").members()).isEmpty();
        assertThat(target.rows("events")).hasSize(3);
        assertThat(sync.run().rowsRead()).isEqualTo(3);
        assertThat(target.rows("events")).hasSize(3);
        assertThatThrownBy(() -> sync.reset("evnets")).hasMessageContaining("Did you mean \"events\"?");
        assertThat(sync.reset()).isEqualTo(State.EMPTY);
    }

    @Test
    void aDryRunChangesNothing() {
        SyncPlan plan = sync.map("events", Transforms.drop("name")).dryRun();

        assertThat(plan.streams()).containsExactly(Schema.of("events", Column.of("day", Type.INTEGER)));
        assertThat(store.load()).isEqualTo(SavedState.NONE);
        assertThat(target.streams()).isEmpty();
    }

    @Test
    void aTiedOrUndatedRowThatChangesBackIsSentAgain() {
        List<Event> first = List.copyOf(events);
        sync.run();
        events.replaceAll(event -> new Event(event.name() + "!", event.day()));
        assertThat(sync.run().rowsWritten()).isEqualTo(2);
        Collections.copy(events, first);

        assertThat(sync.run().rowsRead()).isEqualTo(2);
        assertThat(sync.run().rowsRead()).isZero();
    }

    @Test
    void aBookmarkKeepsItsNanoseconds() {
        record Tick(Instant at) {}
        Tap ticks = Taps.of("ticks", Tick.class, List.of(new Tick(Instant.ofEpochSecond(1, 123_456_789))));
        Sync precise = Sync.from(ticks)
                .to(target)
                .withState(store)
                .withCatalog(ticks.discover().select("ticks", s -> s.incremental("at")));

        assertThat(precise.run().rowsWritten()).isOne();
        assertThat(precise.run().rowsWritten()).isZero();
    }
}
