package dev.tapline.redshift;

import static dev.tapline.redshift.Warehouse.REDSHIFT;
import static dev.tapline.redshift.Warehouse.S3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.jdbc.internal.SqlErrors;
import dev.tapline.redshift.internal.dialect.Cluster;
import dev.tapline.spi.Load;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.contract.Races;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@StandInOnly
class TargetFaultsTest extends TargetFixture {
    private final CountingTap tap = new CountingTap(10, "numbers");
    private final StateStore store = StateStores.memory();

    @ParameterizedTest
    @ValueSource(strings = {"cut COPY", "cut COMMIT", "lose COPY", "lose COMMIT", "conflict COPY", "conflict UPDATE"})
    void aFaultInTheLoadsTransactionLoadsEachRowOnce(String fault) {
        String statement = fault.substring(fault.indexOf(' ') + 1);

        SyncReport report = run(beforeFirstCommit(() -> {
            switch (fault.substring(0, fault.indexOf(' '))) {
                case "cut" -> REDSHIFT.faults().cutBefore(statement);
                case "lose" -> REDSHIFT.faults().loseReplyTo(statement);
                default -> REDSHIFT.faults().conflictOn(statement);
            }
        }));

        assertThat(report.retries()).isOne();
        assertAllOnceAndNothingLeft();
    }

    @ParameterizedTest
    @CsvSource({
        "could not open relation with OID 16418, true",
        "Relation with OID 15170212 does not exist, true",
        "table 6616765 dropped by concurrent transaction, true",
        "could not complete because of conflict with concurrent transaction, true",
        "relation notes does not exist, false"
    })
    void aRaceWithSomeoneElsesDdlIsRetried(String message, boolean isTransient) {
        Cluster connection = RedshiftTargetConfig.fromMap(warehouse.settings(true)).connection;

        assertThat(SqlErrors.explain(
                        "load",
                        connection,
                        connection.timeout(),
                        new SQLException("ERROR: " + message, "XX000"),
                        List.of()))
                .isInstanceOf(isTransient ? TransientException.class : DataException.class);
    }

    @Test
    void aColumnThatGrewInAFailedAttemptIsStillReported() {
        load(Row.of(NOTES, 1, "a"));
        REDSHIFT.faults().cutBefore("COPY");

        assertThat(load(Row.of(NOTES, 2, "x".repeat(500))).schemaChanges())
                .singleElement()
                .asString()
                .contains("widened");
    }

    @Test
    void aPendingAppendStaysAnAppendWhenTheModeChanges() {
        warehouse.execute("CREATE TABLE numbers (n BIGINT); INSERT INTO numbers VALUES (0)");
        assertThatThrownBy(() -> run(beforeFirstCommit(() -> {
                    throw new IllegalStateException("killed");
                })))
                .hasMessage("killed");

        assertThatThrownBy(() -> run(warehouse.target(Map.of("mode", "replace"))))
                .hasMessageContaining("would erase");

        assertThat(warehouse.query("SELECT COUNT(*) FROM numbers")).containsExactly("11");
    }

    @Test
    void twoPipelinesUpsertingIntoOneTableLeaveOneRowAKey() {
        Schema keyed = NOTES.withKey("id");
        List<Sync> syncs = Stream.of("a", "b", "c")
                .map(name -> sync(
                        Map.of(),
                        IntStream.range(0, 50)
                                .mapToObj(id -> Row.of(keyed, id, name))
                                .toArray(Row[]::new)))
                .toList();

        Races.run(syncs.size(), racer -> syncs.get(racer).run());

        assertThat(warehouse.query("SELECT COUNT(*), COUNT(DISTINCT text) FROM notes"))
                .containsExactly("50|1");
    }

    @Test
    void theLedgerForgetsOldRunsThatHadNoStateButNoOthers() {
        load(Row.of(NOTES, 1, "a"));
        warehouse.execute(
                "INSERT INTO tapline_loads VALUES (1, 'none', 'old', '1', 'UPSERT', 'open', '2020-01-01'),"
                        + " (1, 'none', 'live', '1', 'UPSERT', 'open', GETDATE()), (1, 'abc', 'kept', '1', 'UPSERT', 'open', '2020-01-01')");

        load(Row.of(NOTES, 2, "b"));

        assertThat(warehouse.query("SELECT run FROM tapline_loads")).containsExactlyInAnyOrder("live", "kept");
    }

    @Test
    void stagedFilesThatVanishedDoNotWedgeThePipeline() {
        TwoPhaseTarget robbed =
                beforeFirstCommit(() -> S3.keys(warehouse.bucket, "").forEach(key -> S3.delete(warehouse.bucket, key)));
        assertThatThrownBy(() -> run(robbed)).isInstanceOf(DataException.class);

        run(warehouse.target(Map.of()));

        assertAllOnceAndNothingLeft();
    }

    @Test
    void aLoadPendingInAnotherSchemaIsUnknownUntilTheConfigIsPutBack() {
        assertThatThrownBy(() -> run(beforeFirstCommit(() -> {
                    throw new IllegalStateException("killed");
                })))
                .hasMessage("killed");

        assertThatThrownBy(() -> run(warehouse.target(Map.of("default_target_schema", "elsewhere"))))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageContaining("change it back");

        run(warehouse.target(Map.of()));
        assertAllOnceAndNothingLeft();
    }

    @ParameterizedTest
    @CsvSource({
        "password, wrong-password, the user or password is wrong",
        "dbname, missing, there is no such database",
        "s3_bucket, missing, there is no such bucket",
        "ssl, true, the setting ssl"
    })
    void aWrongSettingIsNamedBeforeAnyRowMoves(String key, String value, String cause) {
        Throwable failure = catchThrowable(() -> run(warehouse.target(Map.of(key, value))));

        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(failure).isInstanceOf(ConfigException.class).hasMessageContaining(cause);
        assertThat(trace.toString()).doesNotContain("wrong-password", S3.secretAccessKey());
        assertThat(store.load()).isEqualTo(SavedState.NONE);
    }

    @ParameterizedTest
    @CsvSource({"false, stl_load_errors", "true, sys_load_error_detail"})
    void aCopyErrorIsReportedInRedshiftsWordsAndLeavesTheOldRows(boolean serverless, String view) {
        warehouse.execute("CREATE TABLE notes (id SMALLINT, text DATE); INSERT INTO notes VALUES (1, '2024-01-31')");
        REDSHIFT.serverless(serverless);
        Sync sync = sync(
                Map.of("mode", "replace", "copy_options", "DATEFORMAT 'DD/MM/YYYY'"),
                Row.of(NOTES, 2, "01/02/2024"),
                Row.of(NOTES, 3, "soon"));

        assertThatThrownBy(sync::run)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(".notes", "column text at line 2", "Invalid date");
        assertThat(REDSHIFT.statements())
                .filteredOn(sql -> sql.contains("pg_last_copy_id"))
                .last()
                .asString()
                .contains(view);
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|2024-01-31");
    }

    @Test
    void aCopyPastItsTimeoutIsCancelledAndFails() {
        REDSHIFT.faults().stall("COPY");

        assertThatThrownBy(() -> run(warehouse.target(Map.of("copy_timeout_seconds", 1))))
                .hasMessageContainingAll("COPY was cancelled", "copy_timeout_seconds");
        run(warehouse.target(Map.of()));

        assertAllOnceAndNothingLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT column_name", "LOCK", "COPY", "COMMIT"})
    void aStatementThatHangsEndsAtTheDeadline(String statement) {
        REDSHIFT.faults().stall(statement);

        assertThatThrownBy(() -> run(warehouse.target(Map.of("timeout_seconds", 1))))
                .hasMessageContaining("raise timeout_seconds");
        run(warehouse.target(Map.of()));

        assertAllOnceAndNothingLeft();
    }

    @Test
    void clearingUpThatHangsIsAWarningAndTheNextRunFinishesIt() {
        REDSHIFT.faults().stall("DELETE FROM .*tapline_loads");

        SyncReport report = run(warehouse.target(Map.of("timeout_seconds", 2)));
        run(warehouse.target(Map.of()));

        assertThat(report.warnings()).singleElement().asString().contains("clear the ledger");
        assertAllOnceAndNothingLeft();
    }

    @Test
    void aServerThatFallsSilentIsGivenUpAndTheLoadRetried() {
        REDSHIFT.faults().fallSilentAt("COPY");

        assertThat(run(warehouse.target(Map.of("timeout_seconds", 2))).retries())
                .isOne();

        assertAllOnceAndNothingLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT column_name", "LOCK", "COPY"})
    void anInterruptCancelsAStatementThatHangsAndLeavesNothing(String statement) throws InterruptedException {
        RedshiftTarget target = warehouse.target(Map.of());
        REDSHIFT.faults().stall(statement);
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        Thread runner = new Thread(() -> failure.complete(catchThrowable(() -> run(target))));
        runner.start();
        while (!REDSHIFT.faults().pending().isEmpty() && runner.isAlive()) {
            runner.join(10);
        }

        runner.interrupt();

        assertThat(failure).succeedsWithin(Duration.ofSeconds(25)).isInstanceOf(CancellationException.class);
        assertThat(warehouse.columns("numbers")).isEmpty();
        assertThat(warehouse.files()).isEmpty();
        run(target);
        assertAllOnceAndNothingLeft();
    }

    private SyncReport run(Target target) {
        return Sync.from(tap)
                .to(target)
                .withState(store)
                .withRetry(Warehouse.QUICK_RETRY)
                .run();
    }

    private TwoPhaseTarget beforeFirstCommit(Runnable action) {
        AtomicBoolean first = new AtomicBoolean(true);
        return new ForwardingTarget(warehouse.target(Map.of())) {
            @Override
            public List<String> commit(Load load) {
                if (first.getAndSet(false)) {
                    action.run();
                }
                return super.commit(load);
            }
        };
    }

    private void assertAllOnceAndNothingLeft() {
        assertThat(warehouse.rows(CountingTap.schema("numbers")))
                .containsExactlyInAnyOrderElementsOf(tap.rows("numbers"));
        assertThat(warehouse.query("SELECT * FROM tapline_loads")).isEmpty();
        assertThat(S3.keys(warehouse.bucket, "")).isEmpty();
    }
}
