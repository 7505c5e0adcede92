package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.state.State;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TapDiscoveryTest extends TapFixture {
    @Test
    void aPartitionedTableIsOneStreamBesideViews() {
        sql("""
                CREATE TABLE t (id int, day date, PRIMARY KEY (day, id)) PARTITION BY RANGE (day);
                CREATE TABLE t_old PARTITION OF t FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
                CREATE TABLE t_new PARTITION OF t DEFAULT;
                INSERT INTO t VALUES (1, '2020-01-01'), (2, '2025-01-01');
                CREATE VIEW "Odd.""view" AS SELECT id AS "It's" FROM t;
                CREATE MATERIALIZED VIEW kept AS SELECT * FROM t""");
        PostgresTap tap = tap();

        assertThat(tap.discover().streams()).extracting(CatalogStream::name).containsExactly("Odd.\"view", "kept", "t");
        assertThat(tap.discover().stream("t").key()).containsExactly("day", "id");
        assertThat(ids(read(tap, stream -> stream))).containsExactly(1L, 2L);
        assertThat(Taps.rows(tap, "Odd.\"view"))
                .extracting(row -> row.get("It's"))
                .containsExactly(1L, 2L);
        assertThat(tap.preview("kept", 1)).hasSize(1);
    }

    @Test
    void aCatalogMayNameATableThatHasSinceBecomeAPartition() {
        sql("CREATE TABLE t (id int); INSERT INTO t VALUES (1); CREATE TABLE whole (id int) PARTITION BY RANGE (id)");
        PostgresTap tap = tap();
        Catalog catalog = tap.discover().select("t", stream -> stream);
        sql("ALTER TABLE whole ATTACH PARTITION t DEFAULT");
        MemoryTarget target = Targets.memory();

        sync(tap, catalog, target).run();

        assertThat(ids(target.rows("t"))).containsExactly(1L);
    }

    @Test
    void rowsOfInheritingTablesAreNotMergedByTheirParentsKey() {
        sql("CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE child () INHERITS (t);"
                + " INSERT INTO t VALUES (1); INSERT INTO child VALUES (1)");
        assertThat(ids(read(tap(), stream -> stream))).containsExactly(1L, 1L);
    }

    @Test
    void takesTheConfigCatalogAndBookmarkOfTapPostgres() {
        String other = SharedPostgres.newSchema();
        sql("CREATE TABLE t AS SELECT 0 AS id; CREATE TABLE " + other + ".t AS SELECT generate_series(1, 4) AS id");
        PostgresTap tap = tap(Map.of(
                "schema",
                "",
                "filter_schemas",
                schema + ", " + other,
                "itersize",
                100,
                "default_replication_method",
                "FULL_TABLE"));
        Catalog theirs = Catalog.fromJson(Json.parse("""
                {"streams": [{"tap_stream_id": "%1$s-t", "table_name": "t", "stream": "t",
                  "schema": {"type": "object", "properties": {"id": {"type": ["null", "integer"]}}},
                  "metadata": [{"breadcrumb": [], "metadata": {"schema-name": "%1$s", "selected": true,
                    "replication-method": "INCREMENTAL", "replication-key": "id"}}]}]}""".formatted(other)));
        State state = State.EMPTY.withBookmark(
                other + "-t", Json.object().with("replication_key", "id").with("replication_key_value", 3));
        MemoryTarget target = Targets.memory();

        sync(tap, theirs, target).withState(StateStores.memory(state)).run();

        assertThat(ids(target.rows("t"))).containsExactly(3L, 4L);
        assertThat(tap.discover().streams())
                .extracting(CatalogStream::name)
                .containsExactlyInAnyOrder("t", other + "__t");
        assertThat(tap.warnings()).isEmpty();
    }

    @Test
    void aWrongSchemaOrPrivilegeIsOneLineThatNamesTheCause() {
        sql("CREATE TABLE t (id int PRIMARY KEY, name text, card text); INSERT INTO t VALUES (1, 'a', 'b')");
        Catalog all = tap().discover().select("t");
        PostgresTap limited = tap(role());

        assertOneLine(() -> tap(Map.of("schema", "pubilc")).discover(), "There is no schema \"pubilc\"");
        assertOneLine(limited::discover, "Grant USAGE");
        sql("GRANT USAGE ON SCHEMA " + schema + " TO " + schema + "_user");
        assertOneLine(() -> sync(limited, all, Targets.memory()).run(), "Grant SELECT");
        assertThat(sync(limited, all, Targets.memory()).check().toString()).contains("FAILED", "Grant SELECT");
        sql("GRANT SELECT (id, name) ON t TO " + schema + "_user");
        assertOneLine(() -> sync(limited, all, Targets.memory()).run(), "no column \"card\"");
        assertThat(read(limited, stream -> stream)).singleElement().hasToString("{\"id\":1,\"name\":\"a\"}");
        assertThat(sync(limited, limited.discover().select("t"), Targets.memory())
                        .check()
                        .toString())
                .contains("select a row", "share a snapshot", "0 failed");
    }

    @Test
    void aQueryCannotWrite() {
        sql("CREATE SEQUENCE n");
        PostgresTap tap = tap(Map.of("queries", Map.of("t", Map.of("sql", "SELECT nextval('" + schema + ".n')"))));
        assertThatThrownBy(() -> read(tap, stream -> stream)).hasMessageContaining("read-only");
    }

    private static void assertOneLine(Runnable work, String cause) {
        assertThatThrownBy(work::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
    }
}
