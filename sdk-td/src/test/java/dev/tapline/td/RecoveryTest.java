package dev.tapline.td;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Resolution;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.td.Fault;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends TdFixture {
    private static final String COMMIT = "bulk_import/commit";

    static Stream<Arguments> modesAndFaults() {
        return Stream.of("append", "replace", "truncate")
                .flatMap(mode -> Stream.of(
                        Arguments.of(mode, "reply lost", Fault.loseReply()),
                        Arguments.of(mode, "request lost", Fault.loseRequest())));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("modesAndFaults")
    void aFaultAtEachCallInTurnChangesNothing(String mode, String name, Fault fault) {
        try (TwoPhaseTarget target = target("'mode':'" + mode + "'")) {
            int call = 0;
            do {
                td.reset();
                td.setPollsAJob(0);
                td.inject(fault.after(call));
                run(target, mode, 1);
                run(target, mode, 2, 3);

                assertThat(values("n"))
                        .as("call " + call)
                        .isEqualTo(mode.equals("append") ? List.of(1L, 2L, 3L) : List.of(2L, 3L));
                assertThat(columns()).containsExactly("n long");
                assertNothingLeftOver();
                if (name.equals("reply lost")) {
                    assertThat(td.calls("bulk_import/perform")).hasSize(2);
                    assertThat(td.calls(COMMIT)).hasSize(2);
                    assertThat(td.calls("table/rename")).hasSize(mode.equals("append") ? 0 : 2);
                }
            } while (++call < td.calls().size());
            assertThat(call).isGreaterThan(30);
        }
    }

    @Test
    @Timeout(60)
    void aRequestThatArrivesAfterItsRunLeavesAnEmptySessionForTheNextToDelete() throws InterruptedException {
        CompletableFuture<Boolean> runEnded = new CompletableFuture<>();
        td.inject(Fault.first(runEnded::join).on("bulk_import/create"));
        sync("'request_timeout_seconds':1", new CountingTap(1, "orders"));
        assertNothingLeftOver();

        runEnded.complete(true);
        while (td.sessions().isEmpty()) {
            Thread.sleep(10);
        }
        sync("", new CountingTap(2, "orders"));

        assertThat(values("n")).containsExactly(1L, 2L);
        assertNothingLeftOver();
    }

    private void run(TwoPhaseTarget target, String mode, long... numbers) {
        SyncReport report = Sync.from(orders(numbers)).to(target).run();
        assertThat(report.warnings()).hasSize(mode.equals("append") ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace", "truncate"})
    void theNextRunMendsAnOutageThatBeganAtAnyCall(String mode) {
        boolean appends = mode.equals("append");
        try (TwoPhaseTarget target = target("'retry_limit':0,'mode':'" + mode + "'")) {
            int call = 0;
            for (boolean struck = true; struck; call++) {
                td.reset();
                td.setPollsAJob(0);
                StateStore state = StateStores.memory();
                Sync.from(appends ? new CountingTap(1, "orders") : orders(9))
                        .to(target)
                        .withState(state)
                        .run();
                Sync sync = Sync.from(appends ? new CountingTap(3, "orders") : orders(1, 2, 3))
                        .to(target)
                        .withState(state);
                int before = td.calls().size();
                td.inject(Fault.loseReply().after(call));
                td.inject(Fault.loseRequest().after(call + 1).always());
                try {
                    sync.run();
                } catch (TaplineException e) {
                    assertThat(e).hasMessageContaining("Cannot reach");
                }
                struck = td.calls().size() - before > call;
                assertThat(values("n")).as("call " + call).isIn(List.of(appends ? 1L : 9L), List.of(1L, 2L, 3L));
                td.clearFaults();

                sync.run();

                assertThat(values("n")).as("call " + call).containsExactly(1L, 2L, 3L);
                assertNothingLeftOver();
            }
            assertThat(call).isGreaterThan(15);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {COMMIT, "table/rename"})
    void aCallThatTookEffectButAnswered503IsNotRepeated(String action) {
        td.inject(Fault.statusAfterEffect(503).on(action));

        sync("'mode':'replace'", orders(1));

        assertThat(values("n")).containsExactly(1L);
        assertThat(td.calls(action)).hasSize(1);
    }

    @Test
    void partsOfAReadThatWasGivenUpAreNotLoaded() {
        AtomicBoolean failed = new AtomicBoolean();
        td.inject(Fault.loseReply().on("bulk_import/unfreeze"));
        td.inject(Fault.loseReply().on("bulk_import/delete_part"));
        try (TwoPhaseTarget target = target("")) {
            TwoPhaseTarget flaky = new ForwardingTarget(target) {
                @Override
                public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
                    if (attempt.order() > 0 && !failed.getAndSet(true)) {
                        throw new TransientException("on purpose");
                    }
                    return super.open(attempt, schema, rejects);
                }
            };
            Sync.from(new CountingTap(20, "orders"))
                    .to(flaky)
                    .withParallelism(1)
                    .withRetry(RetryPolicy.exponential().initialDelay(Duration.ofMillis(1)))
                    .run();
        }

        assertThat(values("n")).hasSize(20).doesNotHaveDuplicates();
        assertThat(td.calls("bulk_import/delete_part")).isNotEmpty();
    }

    @Test
    void anErrorPartIsNeverCommittedAndDoesNotWedgeThePipeline() {
        td.inject(Fault.damageBody().on("bulk_import/upload_part"));
        Tap tap = new CountingTap(20, "orders");

        assertThatThrownBy(() -> sync("'stop_on_invalid_record':false", tap))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("could not read 1 of the uploaded parts");
        assertThat(td.calls(COMMIT)).isEmpty();
        assertNothingLeftOver();

        sync("", tap);
        assertThat(values("n")).hasSize(20);
    }

    @Test
    void anUploadThatWasAcknowledgedButNotKeptIsNoticed() {
        td.inject(Fault.status(200).on("bulk_import/upload_part"));

        assertThatThrownBy(() -> sync("", new CountingTap(20, "orders")))
                .hasMessageContaining("counted 10 records where 20");
        assertThat(values("n")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"table/append-schema", "bulk_import/perform", COMMIT, "table/rename"})
    void aRefusedReplacementLeavesTheTableAndNoStaging(String action) {
        sync("", orders(1));
        td.inject(Fault.status(422).on(action));

        assertThatThrownBy(() -> sync("'mode':'replace'", orders(2))).isInstanceOf(DataException.class);

        assertThat(values("n")).containsExactly(1L);
        assertThat(store.load().pending()).isEmpty();
        assertNothingLeftOver();
    }

    @Test
    void aPendingLoadIsFinishedAsItWasBegunWhateverTheSettingsAreNow() {
        leavePending("'session':'monday'");

        SyncReport report = sync("'session':'tuesday','table':'other'", new CountingTap(3, "orders"));

        assertThat(report.recoveredRows()).isEqualTo(3);
        assertThat(values("n")).hasSize(3);
        assertThat(td.calls("bulk_import/upload_part")).hasSize(1);
        assertNothingLeftOver();
    }

    @Test
    void anExpiredSessionIsUnknownUntilItIsResolved() {
        leavePending("");
        td.expireSession(td.sessions().get(0));
        try (TwoPhaseTarget target = target("")) {
            Sync sync = Sync.from(new CountingTap(3, "orders")).to(target).withState(store);

            assertThatThrownBy(sync::run)
                    .isInstanceOf(UnknownOutcomeException.class)
                    .hasMessageContaining("no longer has");
            sync.resolve("orders", Resolution.NOT_LOADED);
            sync.run();
        }

        assertThat(values("n")).hasSize(3);
    }

    @Test
    void aPendingLoadWhoseTableWasDeletedIsReadAgain() {
        leavePending("");
        td.deleteTable(DB, "orders");

        sync("", new CountingTap(3, "orders"));

        assertThat(values("n")).hasSize(3);
        assertNothingLeftOver();
    }

    @Test
    void aStagingTableThatWasDeletedDoesNotPassForARenamedOne() {
        sync("", orders(1));
        td.inject(Fault.first(() -> td.deleteTable(
                        DB, td.calls("table/rename").get(0).arguments().get(1)))
                .on("table/rename"));

        assertThatThrownBy(() -> sync("'mode':'replace'", orders(2))).hasMessageContaining("has not taken its place");
        assertThat(values("n")).containsExactly(1L);
    }

    @Test
    void aReplacementIsEitherCommittedOrAbortedForGood() {
        try (TwoPhaseTarget target = target("'mode':'replace'")) {
            Load first = prepared(target, 1);
            Load second = prepared(target, 2);

            Stream.generate(() ->
                            CompletableFuture.runAsync(() -> target.commit(first), work -> new Thread(work).start()))
                    .limit(3)
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(target.abort(first)).isEqualTo(TwoPhaseTarget.Outcome.COMMITTED);
            assertThat(target.abort(second)).isEqualTo(TwoPhaseTarget.Outcome.ABORTED);
            assertThatThrownBy(() -> target.commit(second)).isInstanceOf(DataException.class);
        }
        assertThat(values("n")).containsExactly(1L);
    }

    private static Load prepared(TwoPhaseTarget target, long n) {
        RunId run = new RunId("p", "r" + n);
        try (PartWriter writer = target.open(new Attempt(run, "a", 0, OptionalLong.empty()), ORDERS, bad -> {})) {
            writer.write(Batch.of(ORDERS, List.of(Row.of(ORDERS, n))));
            Load load = new Load(
                    run, "1", "orders", List.of(new Load.Part(ORDERS, OptionalLong.empty(), 1, writer.finish())));
            target.prepare(load);
            return load;
        }
    }

    @Test
    void pollingHasADeadline() {
        td.setPollsAJob(Integer.MAX_VALUE);

        assertThatThrownBy(() -> sync("'poll_timeout_seconds':1", orders(1)))
                .hasMessageContaining("is still performing");
        assertNothingLeftOver();
    }

    private void leavePending(String settings) {
        td.inject(Fault.status(403).on(COMMIT));
        assertThatThrownBy(() -> sync(settings, new CountingTap(3, "orders")))
                .isInstanceOf(UnknownOutcomeException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace"})
    void aKilledJobEndsTheWaitAndTheNextRunLoads(String mode) {
        td.setPollsAJob(Integer.MAX_VALUE);
        td.inject(Fault.first(() -> td.killJob(td.sessions().get(0))).on("job/status"));
        String settings = "'poll_timeout_seconds':5,'mode':'" + mode + "'";

        assertThatThrownBy(() -> sync(settings, orders(1)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("ended without making the session ready", "No row was loaded");
        assertNothingLeftOver();

        td.setPollsAJob(1);
        sync(settings, orders(1));
        assertThat(values("n")).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404, 500})
    void aJobThatCannotBeSeenDoesNotStopTheLoad(int status) {
        td.inject(Fault.status(status).on("job/status").always());

        sync("", orders(1));

        assertThat(td.calls("job/status")).isNotEmpty();
        assertThat(values("n")).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bulk_import/upload_part", "bulk_import/perform", COMMIT})
    void aSessionMayHaveNoStatus(String from) {
        td.createTable("other", "theirs", List.of());
        td.createSession("theirs", "other", "theirs");
        td.hideStatus("theirs", Integer.MAX_VALUE);
        td.inject(Fault.first(() -> td.hideStatus(td.sessions().get(0), 2)).on(from));

        sync("", orders(1));

        assertThat(values("n")).containsExactly(1L);
        assertThat(td.sessions()).containsExactly("theirs");
    }

    @Test
    void aCountThatLagsDoesNotPassForAnEmptyReplacement() {
        sync("", orders(1));
        try (TwoPhaseTarget target = target("'mode':'replace'")) {
            Load dropped = new Load(new RunId("p", "r1"), "1", "orders", List.of());
            target.prepare(dropped);
            assertThat(target.abort(dropped)).isEqualTo(TwoPhaseTarget.Outcome.ABORTED);
            assertThatThrownBy(() -> target.commit(dropped)).hasMessageContaining("has not taken its place");
            assertThat(values("n")).containsExactly(1L);

            Load done = new Load(new RunId("p", "r2"), "1", "orders", List.of());
            target.prepare(done);
            td.inject(Fault.loseReply().on("table/rename"));
            target.commit(done);
            assertThat(target.abort(done)).isEqualTo(TwoPhaseTarget.Outcome.COMMITTED);
        }
        assertThat(values("n")).isEmpty();
    }
}
