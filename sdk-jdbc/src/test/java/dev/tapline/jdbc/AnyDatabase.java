package dev.tapline.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.TapContract;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the tap does on every database. A subclass gives an empty one, whose SQL quotes names in double quotes. */
abstract class AnyDatabase extends TapContract {
    final List<BadRecord> bad = new ArrayList<>();

    private final StateStore store = StateStores.memory();

    abstract Map<String, Object> settings();

    /** Returns the type that holds 22 digits. */
    String exactDecimal() {
        return "DECIMAL(38,2)";
    }

    String timestamp() {
        return "TIMESTAMP(6)";
    }

    Connection connect() throws SQLException {
        Map<String, Object> settings = settings();
        return DriverManager.getConnection(
                (String) settings.get("jdbc_url"), (String) settings.get("user"), (String) settings.get("password"));
    }

    @Override
    protected Previewing tap() {
        return tap(Map.of());
    }

    Previewing tap(Map<String, ?> more) {
        Map<String, Object> all = new HashMap<>(settings());
        all.putAll(more);
        return Taps.jdbc(JdbcConfig.fromMap(all));
    }

    @Override
    protected void add(List<Row> rows) {
        execute("CREATE TABLE IF NOT EXISTS items (id BIGINT, name VARCHAR(64), price " + exactDecimal() + ")");
        try (Connection connection = connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO items VALUES (?, ?, ?)")) {
            for (Row row : rows) {
                for (int i = 0; i < 3; i++) {
                    insert.setObject(i + 1, row.get(SCHEMA.names().get(i)));
                }
                insert.executeUpdate();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected Catalog catalog(Tap tap) {
        return tap.discover().select("items", stream -> stream.incremental("id"));
    }

    @Test
    void discoversTablesViewsAndKeysWhateverTheirNames() {
        execute(
                "CREATE TABLE a_b (x INTEGER NOT NULL, y INTEGER NOT NULL, PRIMARY KEY (y, x))",
                "CREATE TABLE axb (z INTEGER)",
                "CREATE VIEW v AS SELECT x FROM a_b",
                "CREATE TABLE \"it's.\"\"`; --\" (\"order\" INTEGER PRIMARY KEY, \"a \"\"`é\" VARCHAR(9))",
                "INSERT INTO \"it's.\"\"`; --\" VALUES (1, 'x')");

        try (Tap tap = tap()) {
            assertThat(tap.discover().streams())
                    .map(stream -> stream.name() + stream.schema().names() + stream.key())
                    .containsExactlyInAnyOrder(
                            "a_b[x, y][y, x]", "axb[z][]", "v[x][]", "it's.\"`; --[order, a \"`é][order]");
        }
        assertThat(values("it's.\"`; --")).containsExactly("{\"order\":1,\"a \\\"`é\":\"x\"}");
    }

    @Test
    void readsAQueryAndPreviewsAFewRows() {
        execute("CREATE TABLE t (id INTEGER, name VARCHAR(9))", "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        String sql = "SELECT id, UPPER(name) AS big FROM t WHERE id > 2 -- the last";

        try (Previewing tap = tap(Map.of("queries", Map.of("q", Map.of("sql", sql))));
                Stream<Row> rows = Taps.rows(tap, "q")) {
            assertThat(rows).map(Row::toString).containsExactly("{\"id\":3,\"big\":\"C\"}");
            assertThat(tap.preview("t", 2)).hasSize(2);
            assertThat(tap.preview("t", 0)).isEmpty();
        }
    }

    @Test
    void sendsLateRowsTiesAndRowsWithoutATimeOnce() {
        execute(
                "CREATE TABLE t (id INTEGER, k " + timestamp() + ")",
                "INSERT INTO t VALUES (1, '2024-03-10 02:30:00.000001'), (2, NULL), (3, '2020-01-01 00:00:00')");
        assertThat(increment()).containsExactly(3L, 1L, 2L);
        assertThat(increment()).isEmpty();

        execute("INSERT INTO t VALUES (4, '2024-03-10 02:30:00.000001'), (5, '2024-03-10 02:29:00'), (6, NULL),"
                + " (7, '2024-03-10 02:30:00.000002')");
        assertThat(increment()).containsExactlyInAnyOrder(4L, 5L, 6L, 7L);
        assertThat(increment()).isEmpty();
    }

    @Test
    void isIncrementalOnADate() {
        execute("CREATE TABLE t (id INTEGER, k DATE)", "INSERT INTO t VALUES (1, '2024-02-29')");
        assertThat(increment()).containsExactly(1L);
        execute("INSERT INTO t VALUES (2, '2024-02-29'), (3, '2024-03-01')");
        assertThat(increment()).containsExactly(2L, 3L);
    }

    @Test
    void aWholeReadOnTheCallersPoolOfOneReplacesItsRowsAndLeavesTheConnectionAsItWas() throws SQLException {
        execute("CREATE TABLE t (id INTEGER)", "INSERT INTO t VALUES (1), (2)");
        MemoryTarget target = Targets.memory();
        try (HikariDataSource pool = pool();
                Tap tap = Taps.jdbc(pool)) {
            List<Object> before = condition(pool);
            Sync sync = Sync.from(tap)
                    .to(target)
                    .withCatalog(tap.discover().select("t"))
                    .withState(store);
            sync.run();
            execute("DELETE FROM t WHERE id = 1");
            sync.run();

            assertThat(target.rows("t")).map(Row::toString).containsExactly("{\"id\":2}");
            assertThat(sync.check().passed()).isTrue();
            assertThat(condition(pool)).isEqualTo(before);
            assertThat(tap.recipe()).isEmpty();
        }
    }

    @Test
    void namesAMissingSchemaOrTable() {
        execute("CREATE TABLE t (id INTEGER)");
        try (Tap tap = tap();
                Tap other = tap(Map.of("schemas", "nowhere"))) {
            Catalog catalog = tap.discover().select("t").selected();
            execute("DROP TABLE t");

            assertThatThrownBy(other::discover).hasMessageContaining("no schema \"nowhere\"");
            assertThatThrownBy(() -> tap.plan(catalog, State.EMPTY)).hasMessageContaining("there is no table or view");
        }
    }

    HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl((String) settings().get("jdbc_url"));
        pool.setUsername((String) settings().get("user"));
        pool.setPassword((String) settings().get("password"));
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private static List<Object> condition(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            return List.of(
                    connection.getAutoCommit(), connection.getTransactionIsolation(), statement.getQueryTimeout());
        }
    }

    /** Checks that a value comes as this JSON, or is a bad record if that is {@code bad}, and that null stays null. */
    void assertReads(String type, String literal, String json) {
        execute("CREATE TABLE t (v " + type + ")", "INSERT INTO t VALUES (" + literal + "), (NULL)");
        List<String> expected = json.equals("bad") ? List.of("null") : List.of(json, "null");

        for (String stream : List.of("t", "q")) {
            bad.clear();
            assertThat(values(stream))
                    .as(stream)
                    .containsExactlyInAnyOrderElementsOf(expected.stream()
                            .map(value -> "{\"v\":" + value + "}")
                            .toList());
            assertThat(bad).hasSize(2 - expected.size());
        }
    }

    List<String> values(String stream) {
        MemoryTarget target = Targets.memory();
        try (Tap tap =
                tap(stream.equals("q") ? Map.of("queries", Map.of("q", Map.of("sql", "SELECT * FROM t"))) : Map.of())) {
            Sync.from(tap)
                    .to(target)
                    .withCatalog(tap.discover().select(stream))
                    .onBadRecord(bad::add)
                    .run();
        }
        return target.rows(stream).stream().map(Row::toString).toList();
    }

    /** Returns the ids that the next run of table t, incremental on k, sends. */
    List<Object> increment() {
        MemoryTarget target = Targets.memory();
        try (Tap tap = tap()) {
            Sync.from(tap)
                    .to(target)
                    .withCatalog(tap.discover().select("t", stream -> stream.incremental("k")))
                    .withState(store)
                    .onBadRecord(bad::add)
                    .run();
        }
        return target.streams().isEmpty()
                ? List.of()
                : target.rows("t").stream().map(row -> row.get("id")).toList();
    }

    void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
