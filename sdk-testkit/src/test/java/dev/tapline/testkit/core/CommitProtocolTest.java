package dev.tapline.testkit.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.Resolution;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.spi.Load;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateConflictException;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.Races;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CommitProtocolTest extends EngineFixture {
    private final CountingTap tap = new CountingTap(10, "a");

    @Test
    void stateIsNeverSavedAheadOfItsRows() {
        CountingTap longer = new CountingTap(30, "a");
        List<Integer> saved = new ArrayList<>();
        StateStore watched = saving(next -> {
            long bookmark =
                    next.state().bookmark("a").find("n").map(Json::asLong).orElse(0L);
            assertThat(bookmark).isEqualTo(count("a"));
            saved.add(count("a"));
            return store.compareAndSet(next);
        });

        sync(longer).withState(watched).withCheckpoints(10, NEVER).run();

        assertThat(saved).containsExactly(0, 0, 10, 10, 20, 20, 30);
    }

    @Test
    void aLostReplyToACommitIsAskedAboutAgain() {
        AtomicBoolean first = new AtomicBoolean(true);

        SyncReport report = sync(tap, beforeCommit(load -> {
                    if (first.getAndSet(false)) {
                        memory.commit(load);
                        throw new TransientException("reply lost");
                    }
                }))
                .run();

        assertAllOnce(tap, "a");
        assertThat(report.retries()).isOne();
    }

    @Test
    void aCommitThatNeverAnswersStaysPendingWithoutStackedRetries() {
        AtomicInteger attempts = new AtomicInteger();
        Sync broken = sync(tap, beforeCommit(load -> {
            attempts.incrementAndGet();
            throw new TransientException("no route");
        }));

        assertThatThrownBy(broken::run)
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageContainingAll("no route", "Run again");

        assertThat(attempts).hasValue(3);
        assertThat(sync(tap).run().recoveredRows()).isEqualTo(10);
        assertAllOnce(tap, "a");
    }

    @Test
    void aLostReplyToASaveIsRecognised() {
        Set<Long> answered = new HashSet<>();

        sync(tap)
                .withState(saving(next -> {
                    boolean saved = store.compareAndSet(next);
                    if (answered.add(next.revision())) {
                        throw new TransientException("reply lost");
                    }
                    return saved;
                }))
                .run();

        assertAllOnce(tap, "a");
    }

    @Test
    void nothingIsDeletedAfterAnUnansweredSaveWhichMayStillLand() {
        List<SavedState> delayed = new ArrayList<>();
        StateStore slow = saving(next -> {
            if (next.pending().isPresent()) {
                delayed.add(next);
                throw new TaplineException("timed out");
            }
            return store.compareAndSet(next);
        });
        assertThatThrownBy(sync(tap).withState(slow)::run).hasMessage("timed out");

        assertThat(store.compareAndSet(delayed.get(0))).isTrue();

        assertThat(sync(tap).run().recoveredRows()).isEqualTo(10);
        assertAllOnce(tap, "a");
    }

    @Test
    void aRefusedLoadIsDroppedAndTheOtherStreamsKeepTheirBookmarks() {
        CountingTap three = new CountingTap(5, "a", "b", "c");

        assertThatThrownBy(sync(three, failing("b", new DataException("no room")))::run)
                .hasMessage("no room");

        assertThat(store.load().pending()).isEmpty();
        assertThat(leftovers()).isEmpty();
        assertThat(sync(three).run().rowsWritten()).isEqualTo(5);
        List.of("a", "b", "c").forEach(stream -> assertAllOnce(three, stream));
    }

    @Test
    void aLoadThatWasCommittedDespiteItsRefusalIsNotReadAgain() {
        sync(tap, beforeCommit(load -> {
                    memory.commit(load);
                    throw new DataException("refused, but another run had finished it");
                }))
                .run();

        sync(tap).run();

        assertAllOnce(tap, "a");
    }

    @Test
    void underOpaqueStateAFirstRefusalDropsEveryLoad() {
        Tap lines = singer(rowOf("a"), rowOf("b"), state(1));

        assertThatThrownBy(sync(lines, failing("a", new DataException("no room")))::run)
                .hasMessage("no room");

        assertThat(memory.streams()).isEmpty();
        assertThat(store.load().pending()).isEmpty();
        assertThat(store.load().state()).isEqualTo(State.EMPTY);
    }

    @Test
    void underOpaqueStateAHalfAppliedCommitIsUnknownUntilItRollsForward() {
        Tap lines = singer(rowOf("a"), rowOf("b"), state(1));
        assertThatThrownBy(sync(lines, failing("b", new DataException("no room")))::run)
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageContainingAll("half committed", "no room", "resolve(\"b\"");
        assertThat(store.load().state()).isEqualTo(State.EMPTY);

        sync(singer(state(1))).run();

        assertThat(List.of(count("a"), count("b"))).containsExactly(1, 1);
    }

    @ParameterizedTest
    @EnumSource(Resolution.class)
    void aLoadWithoutATraceStopsEveryRunUntilItIsResolved(Resolution resolution) {
        assertThatThrownBy(sync(tap, beforeCommit(load -> memory.discard(load.run())))::run)
                .isInstanceOf(UnknownOutcomeException.class);
        assertThatThrownBy(sync(tap)::run).hasMessageContaining("resolve(\"a\", Resolution.LOADED)");

        sync(tap).resolve("a", resolution);
        sync(tap).run();

        assertThat(count("a")).isEqualTo(resolution == Resolution.LOADED ? 0 : 10);
    }

    @Test
    void whatTheDestinationKnowsOutranksAResolution() {
        Sync unanswered = sync(tap, beforeCommit(load -> {
            memory.commit(load);
            throw new TransientException("reply lost");
        }));
        assertThatThrownBy(unanswered::run).isInstanceOf(UnknownOutcomeException.class);

        sync(tap).resolve("a", Resolution.NOT_LOADED);
        sync(tap).run();

        assertAllOnce(tap, "a");
    }

    @Test
    void aLoadThatTheDestinationKnowsNeverLandedIsNotResolvedAsLoaded() {
        assertThatThrownBy(sync(tap, failing("a", new TransientException("no route")))::run)
                .isInstanceOf(UnknownOutcomeException.class);

        sync(tap).resolve("a", Resolution.LOADED);
        sync(tap).run();

        assertAllOnce(tap, "a");
    }

    @ParameterizedTest
    @CsvSource({"10, 10", "11, 21"})
    void aRerunOfAStreamWithoutABookmarkAddsItsRowsOnlyIfTheyDiffer(int rowsInRerun, int rowsInTable) {
        Schema schema = CountingTap.schema("a");
        assertThatThrownBy(sync(Taps.of(schema, tap.rows("a")), failing("a", new TransientException("no route")))::run)
                .isInstanceOf(UnknownOutcomeException.class);

        SyncReport report = sync(Taps.of(schema, new CountingTap(rowsInRerun, "a").rows("a")))
                .run();

        assertThat(count("a")).isEqualTo(rowsInTable);
        assertThat(report.recoveredRows() + report.rowsWritten()).isEqualTo(rowsInTable);
    }

    @Test
    void ofTwoRunsThatBothStagedOnlyOneLoads() {
        TwoPhaseTarget overtaken = new Watched() {
            @Override
            public void prepare(Load load) {
                super.prepare(load);
                sync(tap).run();
            }
        };

        assertThatThrownBy(sync(tap, overtaken)::run).isInstanceOf(StateConflictException.class);

        assertAllOnce(tap, "a");
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aSecondRunMayFinishTheFirstOnesPendingLoad() {
        assertThatThrownBy(sync(tap, beforeCommit(load -> sync(tap).run()))::run)
                .isInstanceOf(StateConflictException.class);

        assertAllOnce(tap, "a");
    }

    @Test
    void aRunThatFailsBeforeItsOwnSaveSweepsNothingOfALiveRun() {
        Sync failing = sync(tap).map("a", Transform.rows(row -> {
            throw new TaplineException("broken");
        }));

        sync(tap, new Watched() {
                    @Override
                    public void prepare(Load load) {
                        super.prepare(load);
                        assertThatThrownBy(failing::run).hasMessage("broken");
                    }
                })
                .run();

        assertAllOnce(tap, "a");
    }

    @Test
    void manyRacingRunsLoadEachRowOnce() {
        for (int last = 40; last <= 800; last += 40) {
            CountingTap growing = new CountingTap(last, "a");
            Sync sync = sync(growing).withCheckpoints(5, NEVER);

            List<Optional<Throwable>> failures = Races.run(3, racer -> Optional.ofNullable(catchThrowable(sync::run)));
            sync.run();

            assertThat(failures.stream().flatMap(Optional::stream).toList())
                    .allSatisfy(failure -> assertThat(failure).isInstanceOf(StateConflictException.class));
            assertAllOnce(growing, "a");
        }
    }

    private StateStore saving(Predicate<SavedState> save) {
        return new StateStore() {
            @Override
            public SavedState load() {
                return store.load();
            }

            @Override
            public boolean compareAndSet(SavedState next) {
                return save.test(next);
            }

            @Override
            public String location() {
                return store.location();
            }
        };
    }
}
