package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Load;
import dev.tapline.spi.Split;
import dev.tapline.spi.Target;
import dev.tapline.state.State;
import dev.tapline.testkit.contract.ForwardingTarget;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "unload: {0}")
@ValueSource(booleans = {false, true})
class TapIncrementalTest extends TapFixture {
    @Parameter
    boolean unload;

    @ParameterizedTest
    @CsvSource({
        "timestamp, 2024-03-10 02:30:00.5, 2024-03-10 02:30:00.500001",
        "timestamptz, 2024-01-01 12:00+02, 2024-01-01 11:00+00",
        "date, 2024-02-28, 2024-02-29",
        "bigint, 9, 10"
    })
    void tiedAndKeylessRowsAreSentExactlyOnce(String type, String low, String high) {
        warehouse.execute("CREATE TABLE t (id int, k " + type + "); INSERT INTO t VALUES (2, '" + high + "'), (1, '"
                + low + "'), (3, NULL)");
        RedshiftTap tap = tap(unload, Map.of("start_date", "2020-01-01T00:00:00Z"));
        assertThat(increment(tap)).containsExactly(1L, 2L, 3L);
        assertThat(increment(tap)).isEmpty();

        warehouse.execute("INSERT INTO t VALUES (2, '" + high + "'), (4, '" + high + "'), (5, NULL)");
        assertThat(increment(tap)).containsExactlyInAnyOrder(2L, 4L, 5L);
        assertThat(increment(tap)).isEmpty();
    }

    @Test
    void startDateIsUtcAndOnlyForIncrementalStreams() {
        warehouse.execute(
                "CREATE TABLE t (id int, k timestamp); INSERT INTO t VALUES (1, '2023-12-31 23:59:59'), (2, '2024-01-01')");
        RedshiftTap tap = tap(unload, Map.of("start_date", "2024-01-01T00:00:00Z"));
        assertThat(increment(tap)).containsExactly(2L);
        assertThat(read(tap, CatalogStream::fullTable)).hasSize(2);
    }

    @Test
    void anIncrementalStreamHasASchemaButNoVersion() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        RedshiftTap tap = tap(unload, Map.of());
        assertThat(messages(tap)).map(message -> message.get("type").asText()).contains("SCHEMA");
        warehouse.execute("INSERT INTO t VALUES (1, 1), (2, 5000), (3, NULL)");

        assertThat(messages(tap))
                .isNotEmpty()
                .noneMatch(message -> message.find("version").isPresent());
        assertThat(store.load()
                        .state()
                        .bookmark(tap.discover().stream("t").id())
                        .members())
                .containsKeys("replication_key", "replication_key_value", "version");
    }

    @Test
    void aNewColumnRepeatsNoTiedRow() {
        warehouse.execute("CREATE TABLE t (id int, k int); INSERT INTO t VALUES (1, 5), (2, NULL)");
        RedshiftTap tap = tap(unload, Map.of());
        increment(tap);
        warehouse.execute("ALTER TABLE t ADD COLUMN more int DEFAULT 3; INSERT INTO t VALUES (3, 5, 0)");
        assertThat(increment(tap)).containsExactly(3L);
        assertThat(increment(tap)).isEmpty();
    }

    @Test
    void lookbackFindsALateRowAndNeverMovesTheBookmarkBack() {
        warehouse.execute(
                "CREATE TABLE t (id int PRIMARY KEY, k timestamp); INSERT INTO t VALUES (1, '2024-01-01 09:00'), (2, '2024-01-01 12:00')");
        RedshiftTap tap = tap(unload, Map.of("lookback", "PT1H"));
        increment(tap);
        warehouse.execute("DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (3, '2024-01-01 11:00')");

        assertThat(increment(tap)).containsExactly(3L);
        assertThat(store.load().state().json().pretty()).contains("2024-01-01T12:00:00Z");
    }

    @Test
    void aLookbackThatDoesNotSuitTheKeyIsRefused() {
        warehouse.execute("CREATE TABLE t (id int, k int)");

        assertThatThrownBy(() ->
                        read(tap(unload, Map.of()), s -> s.incremental("k").withMetadata("lookback", "PT1H")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("whole number");
    }

    @Test
    void anotherKeyRepeatsAndRemovesNothing() {
        warehouse.execute("CREATE TABLE t (id int, k int); INSERT INTO t VALUES (1, 10), (2, 20)");
        RedshiftTap tap = tap(unload, Map.of());
        MemoryTarget target = Targets.memory();
        for (String key : List.of("k", "id")) {
            sync(tap, tap.discover().select("t", stream -> stream.incremental(key)), target)
                    .run();
            assertThat(ids(target.rows("t"))).containsExactly(1L, 2L);
            warehouse.execute("DELETE FROM t WHERE id = 1");
        }
    }

    @Test
    void aFailedRunKeepsItsCheckpointsAndTheNextSendsTheRest() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(6_000, "n, n / 7");
        RedshiftTap tap = tap(unload, Map.of());
        Catalog catalog = tap.discover().select("t", stream -> stream.incremental("k"));
        MemoryTarget target = Targets.memory();
        CompletableFuture<Boolean> checkpoint = new CompletableFuture<>();
        Target stopping = new ForwardingTarget(target) {
            @Override
            public List<String> commit(Load load) {
                if (!checkpoint.complete(true)) {
                    throw new DataException("stop");
                }
                return super.commit(load);
            }
        };

        assertThatThrownBy(sync(tap, catalog, stopping).withCheckpoints(1_000, Duration.ofHours(1))::run)
                .hasMessageContaining("stop");
        int kept = target.rows("t").size();
        assertThat(kept).isBetween(1_000, 5_000);

        assertThat(sync(tap, catalog, target).run().rowsWritten()).isEqualTo(6_000 - kept);
        assertThat(ids(target.rows("t"))).hasSize(6_000).doesNotHaveDuplicates();
        assertThat(files()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "deselected"})
    void currentlySyncingSkipsNoStream(String stopped) {
        warehouse.execute("CREATE TABLE a (id int); CREATE TABLE b (id int); CREATE TABLE c (id int)");
        RedshiftTap tap = tap(unload, Map.of());
        State state = new State(Json.object()
                .with(
                        "currently_syncing",
                        warehouse.query("SELECT current_database()").get(0) + "." + warehouse.schema + "." + stopped));

        assertThat(tap.plan(tap.discover().selectAll(), state))
                .map(Split::stream)
                .isEqualTo(stopped.equals("b") ? List.of("b", "c", "a") : List.of("a", "b", "c"));
    }
}
