package dev.tapline.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** What every {@link StateStore} must do. */
public abstract class StateStoreContract {
    private static final State STATE = State.EMPTY.withBookmark(
            "it's \"orders\"",
            Json.parse("{\"at\": 12345678901234567890.123456789012345678, \"name\": \"Åland 😀 \\\\ \\n \"}")
                    .asObject());

    /** Returns a handle on this test's store, which starts empty. Handles from several calls share their content. */
    protected abstract StateStore store();

    @Test
    void startsEmpty() {
        assertThat(store().load()).isEqualTo(SavedState.NONE);
    }

    @Test
    void givesBackExactlyWhatWasSaved() {
        SavedState saved = SavedState.NONE.next("a", STATE, Optional.of(Json.parse("{\"loads\": [1, null]}")));

        assertThat(store().compareAndSet(saved)).isTrue();

        assertThat(store().load()).isEqualTo(saved);
    }

    @Test
    void keepsAnyHistoryApartFromTheState() {
        Assumptions.assumeTrue(store().history().isPresent(), "the store keeps no history");
        SavedState runs = SavedState.NONE.next("a", STATE, Optional.empty());

        assertThat(store().history().orElseThrow().compareAndSet(runs)).isTrue();

        assertThat(store().history().orElseThrow().load()).isEqualTo(runs);
        assertThat(store().load()).isEqualTo(SavedState.NONE);
    }

    @Test
    void holdsALargeState() {
        State large = State.EMPTY.withBookmark("files", Json.object().with("ledger", "é0123456789".repeat(30_000)));

        assertThat(store().compareAndSet(SavedState.NONE.next("a", large, Optional.empty())))
                .isTrue();

        assertThat(store().load().state()).isEqualTo(large);
    }

    @Test
    void refusesAStaleSaveEvenIfTheContentHasChangedBack() {
        SavedState first = SavedState.NONE.next("a", State.EMPTY, Optional.empty());
        SavedState second = first.next("a", STATE, Optional.empty());
        SavedState third = second.next("a", State.EMPTY, Optional.empty());
        assertThat(List.of(first, second, third)).allMatch(store()::compareAndSet);

        assertThat(store().compareAndSet(first.next("b", STATE, Optional.empty())))
                .isFalse();

        assertThat(store().load()).isEqualTo(third);
    }

    @Test
    void refusesASaveFromAnotherPipelineAtTheSameRevision() {
        SavedState ours = SavedState.NONE.next("a", STATE, Optional.empty());
        SavedState theirs = SavedState.NONE.next("b", STATE, Optional.empty());
        assertThat(store().compareAndSet(ours)).isTrue();

        assertThat(store().compareAndSet(theirs.next("b", STATE, Optional.empty())))
                .isFalse();
    }

    @Test
    void letsExactlyOneOfSeveralRacingSavesWin() {
        for (int round = 0; round < 5; round++) {
            SavedState base = store().load();

            List<Optional<SavedState>> results = Races.run(4, racer -> {
                SavedState next = base.next("racer" + racer, STATE, Optional.empty());
                return Optional.of(next).filter(store()::compareAndSet);
            });

            assertThat(results.stream().flatMap(Optional::stream)).containsExactly(store().load());
        }
    }

    @Test
    void hasALastingLocation() {
        assertThat(store().location()).isNotBlank().isEqualTo(store().location());
    }
}
