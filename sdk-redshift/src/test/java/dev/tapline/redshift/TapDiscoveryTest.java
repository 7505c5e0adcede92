package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.redshift.internal.dialect.RedshiftReading;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TapDiscoveryTest extends TapFixture {
    @Test
    void namesakesInTwoSchemasStayApartAndSyncTogether() {
        String other = warehouse.schema + "_b";
        warehouse.execute("CREATE TABLE t (x int); INSERT INTO t VALUES (1); CREATE SCHEMA " + other + "; CREATE TABLE "
                + other + ".t (y int); INSERT INTO " + other + ".t VALUES (2)");
        RedshiftTap tap = tap(false, Map.of("schema", List.of(warehouse.schema, other)));
        MemoryTarget target = Targets.memory();

        sync(tap, tap.discover().selectAll(), target).run();

        assertThat(target.rows("t")).map(Row::toString).containsExactly("{\"x\":1}");
        assertThat(target.rows(other + "__t")).map(Row::toString).containsExactly("{\"y\":2}");
    }

    @Test
    void leavesOutTaplinesOwnTables() {
        warehouse.execute(
                "CREATE TABLE tapline_loads (x int); CREATE TABLE tapline_state (x int); CREATE TABLE tapline_fans (x int)");

        assertThat(tap().discover().streams()).map(CatalogStream::name).containsExactly("tapline_fans");
    }

    @Test
    @StandInOnly
    void offersOnlyWhatTheUserMayReadAndNoStorageOfAMaterializedView() {
        String user = warehouse.schema + "_reader";
        warehouse.execute(
                "CREATE TABLE t (id int); CREATE TABLE hidden (id int, pay int); CREATE TABLE mv_tbl__totals__0 (id int);"
                        + " INSERT INTO hidden VALUES (1, 2); CREATE USER " + user
                        + " PASSWORD 'Secret123'; GRANT USAGE ON SCHEMA "
                        + warehouse.schema + " TO " + user + "; GRANT SELECT ON t, mv_tbl__totals__0 TO " + user
                        + "; GRANT SELECT (id) ON hidden TO " + user);
        RedshiftTap tap = tap(false, Map.of("user", user, "password", "Secret123"));
        MemoryTarget target = Targets.memory();

        assertThat(tap.discover().streams()).map(CatalogStream::name).containsExactly("t");

        sync(tap, tap().discover().select("hidden", stream -> stream.exclude("pay")), target)
                .run();
        assertThat(target.rows("hidden")).map(Row::toString).containsExactly("{\"id\":1}");
    }

    @ParameterizedTest
    @StandInOnly
    @ValueSource(strings = {"svv_columns", "svv_tables", "svv_all_tables"})
    void outlastsASchemaThatSomeoneDrops(String view) {
        warehouse.execute("CREATE TABLE t (id int)");
        REDSHIFT.faults().dropSchemaDuring(".*FROM " + view);

        assertThat(tap().discover().streams()).hasSize(1);
    }

    @Test
    @StandInOnly
    void aSingleNodeIsReadWithinItsLimitOnAFetch() {
        warehouse.execute("CREATE TABLE t (id int)");
        fill(2_500, "n");
        REDSHIFT.singleNode(true);

        assertThat(read(tap(), stream -> stream)).hasSize(2_500);
    }

    @Test
    @StandInOnly
    void findsEveryKindOfRelationInAFixedNumberOfQueries() {
        warehouse.execute("CREATE TABLE t (id int, PRIMARY KEY (id)); INSERT INTO t VALUES (1)");
        RedshiftTap tap = tap();
        long forOne = catalogQueries(tap);
        Warehouse.S3.put(warehouse.bucket, "ext/a", "7\n");
        warehouse.execute("CREATE VIEW v AS SELECT id FROM t; CREATE VIEW late AS SELECT id FROM " + warehouse.schema
                + ".t WITH NO SCHEMA BINDING;"
                + " CREATE EXTERNAL TABLE ext (id int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE LOCATION 's3://"
                + warehouse.bucket + "/ext/'");

        assertThat(catalogQueries(tap)).isEqualTo(forOne);
        assertThat(tap.discover().streams())
                .map(s -> s.name() + s.key() + s.metadata("is-view").orElseThrow())
                .containsExactly("ext[]false", "late[]true", "t[id]false", "v[]true");
        assertThat(ids(tap.preview("late", 5))).containsExactly(1L);
        assertThat(ids(tap.preview("ext", 5))).containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string | text
            int | integer
            double | double
            decimal(8,2) | decimal(8,2)
            character varying(20) | text
            intervaly2m | text
            geometry | text
            hllsketch | text
            """)
    void knowsTypeNamesThatTheStandInLacks(String name, String type) {
        assertThat(new RedshiftReading(false)
                        .column("c", name, 0, 0, true)
                        .column()
                        .type())
                .hasToString(type);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void namesAreOnlyNames(boolean unload) {
        warehouse.execute(
                "CREATE TABLE \"a.b'c\\\" (\"order\" int, \"x\"\"?;{y}\" int); INSERT INTO \"a.b'c\\\" VALUES (1, 2), (3, 4)");
        RedshiftTap tap = tap(unload, Map.of());
        MemoryTarget target = Targets.memory();

        sync(tap, tap.discover().select("a.b'c\\", stream -> stream.incremental("order")), target)
                .run();

        assertThat(target.rows("a.b'c\\")).map(row -> row.get("x\"?;{y}")).containsExactly(2L, 4L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueryIsAStream(boolean unload) {
        warehouse.execute(
                "CREATE TABLE base (id int IDENTITY(1,1), v decimal(5,2)); INSERT INTO base (v) VALUES (1.5), (2), (-1)");
        String sql = "SELECT id, id * 2 AS k, v, v * v AS square, 'why?' AS label FROM " + warehouse.schema
                + ".base WHERE v > 0 -- positive";
        RedshiftTap tap = tap(unload, Map.of("queries", Map.of("t", Map.of("sql", sql, "key_properties", "id"))));

        assertThat(read(tap, stream -> stream.incremental("k")))
                .hasSize(2)
                .first()
                .hasToString("{\"id\":1,\"k\":2,\"v\":1.50,\"square\":2.2500,\"label\":\"why?\"}");
        warehouse.execute("INSERT INTO base (v) VALUES (9)");
        assertThat(increment(tap)).containsExactly(4L);
    }

    @Test
    void whatHasGoneIsNamedAndWhatIsNewIsLeftOut() {
        warehouse.execute("CREATE TABLE t (id int, former int); INSERT INTO t VALUES (1, 2)");
        RedshiftTap tap = tap();
        Catalog catalog = tap.discover().select("t");
        MemoryTarget target = Targets.memory();

        warehouse.execute("ALTER TABLE t DROP COLUMN former; ALTER TABLE t ADD COLUMN secret int");
        assertThatThrownBy(sync(tap, catalog, target)::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("no column \"former\"");
        sync(tap, catalog.select("t", stream -> stream.exclude("former")), target)
                .run();
        assertThat(target.rows("t")).map(Row::toString).containsExactly("{\"id\":1}");

        warehouse.execute("DROP TABLE t");
        assertThatThrownBy(sync(tap, catalog, target)::run)
                .hasMessageContaining("no table or view " + warehouse.schema + ".t");
    }

    @Test
    void aKeyCannotBeDeselected() {
        warehouse.execute("CREATE TABLE t (id int PRIMARY KEY, k int); INSERT INTO t VALUES (1, 2)");
        assertThat(read(
                        tap(),
                        stream -> stream.incremental("k")
                                .withColumnMetadata("id", "selected", false)
                                .withColumnMetadata("k", "selected", false)))
                .hasToString("[{\"id\":1,\"k\":2}]");
    }

    @Test
    @StandInOnly
    void previewUsesLimit() {
        warehouse.execute("CREATE TABLE t (id int)");
        fill(50, "n");
        assertThat(tap().preview("t", 3)).hasSize(3);
        assertThat(statements()).singleElement().asString().endsWith("LIMIT 3");
    }

    private static long catalogQueries(RedshiftTap tap) {
        String fence = "SELECT '" + UUID.randomUUID() + "'";
        REDSHIFT.execute(fence);
        tap.discover();
        return REDSHIFT.statements().stream()
                .dropWhile(sql -> !sql.equals(fence))
                .filter(sql -> sql.contains(" FROM "))
                .count();
    }
}
