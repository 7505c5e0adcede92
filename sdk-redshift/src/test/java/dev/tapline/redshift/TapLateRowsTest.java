package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Load;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ForwardingTarget;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The window below the bookmark, as the Redshift tap reads it. Core's LateRowsTest has the rules themselves. */
@ParameterizedClass(name = "unload: {0}")
@ValueSource(booleans = {false, true})
class TapLateRowsTest extends TapFixture {
    // What the first format kept of (0, 5) to (1499, 5); of (2, 5) twice; and of (3, NULL).
    private static final String MANY_TIES = """
            {"format":1,"columns":["id","k"],"count":1500,"sum":"536477b47caa0220","digests":""}""";
    private static final String TWO_TIES = """
            {"format":1,"columns":["id","k"],"count":2,"sum":"898c698363b6111e","digests":"RMY0wbHbCI9ExjTBsdsIjw=="}""";
    private static final String ONE_NULL = """
            {"format":1,"columns":["id","k"],"count":1,"sum":"7342f4f206e5b0e0","digests":"c0L08gblsOA="}""";

    @Parameter
    boolean unload;

    private final MemoryTarget memory = Targets.memory();
    private StateStore state = store;
    private UnaryOperator<CatalogStream> choice = stream -> stream;

    @ParameterizedTest
    @CsvSource({
        "timestamp, 2024-01-01 12:00, 2024-01-01 11:45, 2024-01-01 11:44:59.999999, 2024-01-02, ''",
        "timestamptz, 2024-01-01 12:00+02, 2024-01-01 09:45+00, 2024-01-01 09:44+00, 2024-01-01 10:01+00, PRIMARY KEY",
        "timestamp, 0001-01-01 00:01, 0001-01-01, 0044-03-15 BC, 9999-12-31 23:59:59, ''",
        "date, 2024-03-01, 2024-02-29, 2024-02-28, 2024-03-09, ''",
        "int, 5000, 4000, 3999, 5001, ''",
        "bigint, 5000, 4000, 3999, 9000, PRIMARY KEY"
    })
    void aLateRowLandsOnce(String type, String bookmark, String late, String tooLate, String next, String key) {
        warehouse.execute(
                "CREATE TABLE t (id int " + key + ", k " + type + "); INSERT INTO t VALUES (1, '" + bookmark + "')");
        run(memory);
        warehouse.execute("INSERT INTO t VALUES (2, '" + late + "'), (3, '" + tooLate + "'), (4, '" + next + "')");
        assertThat(run(memory).rowsRead()).isEqualTo(2);
        warehouse.execute("INSERT INTO t VALUES (5, '" + next + "')");

        assertThat(run(memory).rowsRead()).isOne();
        assertThat(run(memory).rowsRead()).isZero();
        assertThat(ids(memory.rows("t"))).containsExactly(1L, 2L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1_500, 20_000})
    void tiesThatGrowOrArePurgedLandOnceInRedshift(int count) {
        warehouse.execute("CREATE TABLE t (id int, k int); INSERT INTO t VALUES (-1, 1)");
        fill(count, "n, 5000");
        Target redshift = warehouse.target(Map.of("default_target_schema", warehouse.schema + "_copy"));
        run(redshift);
        warehouse.execute("DELETE FROM t WHERE id BETWEEN 10 AND 19;"
                + " INSERT INTO t VALUES (0, 5000), (-2, 5000), (-3, 5000), (-4, 4999)");
        assertThat(run(redshift).warnings()).isEmpty();

        assertThat(run(redshift).rowsRead()).isZero();
        assertThat(warehouse.query("SELECT COUNT(*), COUNT(DISTINCT id) FROM " + warehouse.schema + "_copy.t"))
                .containsExactly((count + 5) + "|" + (count + 4));
        assertThat(state.load().state().json().toString()).hasSizeLessThan(count > 2_000 ? 1_000 : 25_000);
    }

    @Test
    void manyTiesAreEachSentOnceToASingerTarget() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(20_000, "n, 5");
        RedshiftTap tap = tap(unload, Map.of());
        assertThat(increment(tap)).hasSize(20_000);
        warehouse.execute("INSERT INTO t VALUES (7, 5), (-1, 5)");

        assertThat(increment(tap)).containsExactlyInAnyOrder(7L, -1L);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 10})
    void aRunThatStopsInsideTheWindowLosesNoLateRow(int rowsOfAKey) {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(1_200 * rowsOfAKey, "n, n / " + rowsOfAKey);
        Target stopping = new ForwardingTarget(memory) {
            @Override
            public List<String> commit(Load load) {
                if (memory.streams().contains("t") && memory.rows("t").size() > 300 * rowsOfAKey) {
                    throw new DataException("stop");
                }
                return super.commit(load);
            }
        };
        assertThatThrownBy(sync(stopping).withCheckpoints(1_000, Duration.ofHours(1))::run)
                .hasMessageContaining("stop");
        assertThat(memory.rows("t").size()).isBetween(300 * rowsOfAKey, 1_100 * rowsOfAKey);
        warehouse.execute("INSERT INTO t VALUES (-1, 250)");
        run(memory);

        assertThat(ids(memory.rows("t"))).hasSize(1_200 * rowsOfAKey + 1).doesNotHaveDuplicates();
    }

    @Test
    void theLookbackStopsAtTheStartDate() {
        warehouse.execute("CREATE TABLE t (id int PRIMARY KEY, k timestamp);"
                + " INSERT INTO t VALUES (1, '2023-12-31 23:59'), (2, '2024-01-01 00:01')");
        RedshiftTap tap = tap(unload, Map.of("start_date", "2024-01-01T00:00:00Z", "lookback", "PT1H"));
        assertThat(increment(tap)).containsExactly(2L);
        warehouse.execute("INSERT INTO t VALUES (3, '2024-01-01')");

        assertThat(increment(tap)).containsExactly(3L);
    }

    @Test
    void theFirstFormatCarriesOn() {
        warehouse.execute("CREATE TABLE t (id int, k int);"
                + " INSERT INTO t VALUES (1, 4), (2, 5), (2, 5), (3, NULL), (2, 5), (4, NULL)");
        startFrom(
                Json.object().with(Increment.WINDOW, Json.parse(TWO_TIES)).with(Increment.NULLS, Json.parse(ONE_NULL)));
        run(memory);
        assertThat(ids(memory.rows("t"))).containsExactly(2L, 4L);

        warehouse.execute("INSERT INTO t VALUES (2, 5), (5, 3)");
        run(memory);
        assertThat(ids(memory.rows("t"))).containsExactlyInAnyOrder(2L, 2L, 4L, 5L);
    }

    @Test
    void anOldGroupPastItsCapIsKnownByItsFirstRows() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(1_500, "n, 5");
        fill(1_000, "n + 2000, 5");
        startFrom(Json.object().with(Increment.WINDOW, Json.parse(MANY_TIES)));
        run(memory);
        warehouse.execute("INSERT INTO t VALUES (-1, 5)");
        run(memory);

        assertThat(ids(memory.rows("t"))).hasSize(1_001).doesNotHaveDuplicates().doesNotContain(0L);
    }

    @Test
    void anOldGroupThatCannotBeToldStopsTheRunUnlessItIsUpserted() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(1_500, "n + 1, 5");
        startFrom(Json.object().with(Increment.WINDOW, Json.parse(MANY_TIES)));
        assertThatThrownBy(() -> run(memory))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("Sync.rebuild", Increment.WINDOW);
        assertThat(memory.streams()).isEmpty();

        choice = stream -> stream.withMetadata("table-key-properties", List.of("id"));
        assertThat(run(memory).rowsRead()).isEqualTo(1_500);
    }

    @Test
    void withoutAColumnOnlyTheNumberOfRowsOfEachKeyCanTell() {
        warehouse.execute(
                "CREATE TABLE t (id int, k int, a int, b int); INSERT INTO t VALUES (1, 3, 0, 0), (2, 5, 0, 0)");
        run(memory);
        warehouse.execute("INSERT INTO t VALUES (3, 4, 0, 0)");
        choice = stream -> stream.exclude("a");
        run(memory);
        assertThat(ids(memory.rows("t"))).containsExactly(1L, 2L, 3L);

        warehouse.execute("INSERT INTO t VALUES (4, 5, 0, 0)");
        choice = stream -> stream.exclude("a", "b");
        assertThatThrownBy(() -> run(memory))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("no longer read");
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void belowAnOldBookmarkRowsAreUpsertedOnlyIfALookbackWasSet(boolean set, int sent) {
        warehouse.execute("CREATE TABLE t (id int PRIMARY KEY, k int); INSERT INTO t VALUES (1, 4), (2, 5)");
        startFrom(Json.object());
        choice = stream -> set ? stream.withMetadata("lookback", 10) : stream;

        assertThat(run(memory).rowsRead()).isEqualTo(sent);
        assertThat(run(memory).rowsRead()).isZero();
    }

    private void startFrom(Json.Obj members) {
        state = StateStores.memory(State.EMPTY.withBookmark(
                tap().discover().stream("t").id(),
                members.with("replication_key", "k")
                        .with("replication_key_value", 5)
                        .with("version", 1)));
    }

    private Sync sync(Target target) {
        RedshiftTap tap = tap(unload, Map.of());
        return sync(tap, tap.discover().select("t", stream -> choice.apply(stream.incremental("k"))), target)
                .withState(state);
    }

    private SyncReport run(Target target) {
        return sync(target).run();
    }
}
