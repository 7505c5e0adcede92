package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.CountingTap;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that both database targets have for merging, stamping, hooks and Tapline's own schema. */
@ParameterizedClass
@ValueSource(strings = {"postgres", "redshift"})
class TableOptionsTest {
    private static final Schema ITEMS = Schema.of(
                    "items",
                    Column.of("id", Type.INTEGER),
                    Column.of("day", Type.INTEGER),
                    Column.of("note", Type.TEXT))
            .withKey("id");
    private static final Map<String, Object> NEWEST = Map.of("newest_by", "day");

    private final SqlServer server;
    private final String schema = Servers.newName();
    private final String home = Servers.newName();
    private final String items = schema + ".items";
    private final List<Target> targets = new ArrayList<>();
    private Connector config;

    TableOptionsTest(String type) {
        server = type.equals("postgres") ? Servers.IN_POSTGRES : Servers.IN_REDSHIFT;
        config = server.targetIn(schema);
    }

    @AfterEach
    void close() {
        targets.forEach(Target::close);
    }

    @Test
    void anOlderRecordNeverOverwritesANewerRow() {
        load(
                NEWEST,
                item(1, 10, "tuesday"),
                item(1, 9, "monday"),
                item(2, 10, "tuesday"),
                item(3, null, "undated"),
                item(4, 10, "first"),
                item(5, 10, "dated"));

        SyncReport report = load(
                NEWEST,
                item(2, 9, "monday"),
                item(3, 1, "dated"),
                item(4, 10, "equal"),
                item(5, null, "undated"),
                item(6, 1, "new"));

        assertThat(notes()).containsExactly("1 tuesday", "2 tuesday", "3 dated", "4 equal", "5 dated", "6 new");
        assertThat(report.stream("items").table()).contains(new TableChanges(1, 2, 0, 2));
        assertThat(report.stream("items").skipped()).isEqualTo(2);
    }

    @Test
    void aDeleteCountsUnlessItIsKnownToBeOlder() {
        load(NEWEST, item(1, 5, "kept"), item(2, 5, "gone"), item(3, 5, "gone"), item(4, 5, "old"));

        load(
                NEWEST,
                item(1, 4, null).asDelete(),
                item(2, 5, null).asDelete(),
                keyOnly(3).asDelete(),
                keyOnly(4).asDelete(),
                item(4, 1, "again"),
                item(5, 9, "kept"),
                item(5, 8, null).asDelete());

        assertThat(notes()).containsExactly("1 kept", "4 again", "5 kept");
    }

    @Test
    void aWholeReadKeepsTheRowsThatAreNewerThanItsRecords(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id,day,note\n1,10,tuesday\n2,10,gone\n");
        whole(folder).run();
        Files.writeString(folder.resolve("a.csv"), "id,day,note\n1,9,monday\n");

        whole(folder).run();

        assertThat(notes()).containsExactly("1 tuesday");
    }

    @Test
    void aResentFileUndoesNothingAndIsNoDifference(@TempDir Path folder) throws IOException {
        Sync sync = Sync.from(files(folder)).to(target(NEWEST)).withState(StateStores.memory());
        Files.writeString(folder.resolve("a.csv"), "id,day,note\n1,10,tuesday\n");
        sync.run();
        Files.writeString(folder.resolve("b.csv"), "id,day,note\n1,9,monday\n2,9,monday\n");
        sync.run();

        assertThat(notes()).containsExactly("1 tuesday", "2 monday");
        assertThat(sync.verify().isEqual()).isTrue();

        server.query("UPDATE " + items + " SET \"day\" = 99, note = 'damaged' WHERE id = 1");
        sync.forceRepair();
        assertThat(notes()).containsExactly("1 tuesday", "2 monday");
    }

    @Test
    void optionsThatCannotApplyAreRefusedBeforeAnyRowMoves() {
        Row row = item(1, 1, "a");

        assertThatThrownBy(() -> load(Map.of("newest_by", "dya"), row)).hasMessageContainingAll("dya", "lacks");
        assertThatThrownBy(() -> load(Map.of("newest_by", "note"), row))
                .hasMessageContaining("a number, a date or a timestamp");
        assertThatThrownBy(() -> load(NEWEST, Row.of(ITEMS.withKey(), 1, 1, "a")))
                .hasMessageContaining("with a key");
        assertThatThrownBy(() -> load(Map.of("loaded_at_column", "note"), row)).hasMessageContaining("already");
        assertThat(server.tables(schema)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyTheRowsThatALoadWritesGetItsTime(boolean keyed) {
        config = config.with("loaded_at_column", "loaded_at");
        Schema stream = keyed ? ITEMS : ITEMS.withKey();
        Map<String, Object> options = keyed ? NEWEST : Map.of();
        String recent = "SELECT note FROM " + items + " WHERE loaded_at > '2020-01-01' ORDER BY 1";
        load(options, Row.of(stream, 1, 5, "a"), Row.of(stream, 2, 5, "b"));
        assertThat(server.query(recent)).hasSize(2);
        server.query("UPDATE " + items + " SET loaded_at = '2000-01-01'");

        load(options, Row.of(stream, 1, 6, "c"), Row.of(stream, 2, 4, "d"), Row.of(stream, 3, 5, "e"));

        assertThat(server.query(recent))
                .extracting(row -> row.get(0))
                .isEqualTo(keyed ? List.of("c", "e") : List.of("c", "d", "e"));
        assertThat(server.query("SELECT DISTINCT loaded_at FROM " + items)).hasSize(2);
    }

    @Test
    void hooksRunOnceAroundEachLoadWhereverTheRunDies() {
        server.query("CREATE SCHEMA " + schema + "; CREATE TABLE " + schema + ".audit (hook VARCHAR(9), n BIGINT)");
        Function<String, String> audit =
                hook -> "INSERT INTO " + schema + ".audit SELECT '" + hook + "', COUNT(*) FROM " + items;
        Map<String, Object> hooks =
                Map.of("before_load", audit.apply("before"), "after_load", List.of(audit.apply("after")));
        StateStore store = StateStores.memory();

        // The second text is so long that Redshift's column must first be widened, outside the transaction.
        Sync recovery = Sync.from(new CountingTap(0, "other")).to(target(hooks)).withState(store);
        dieAt("after commit", hooks, store, item(1, 1, "a"));
        recovery.run();
        dieAt("before commit", hooks, store, item(2, 1, "b".repeat(1_000)));
        recovery.run();

        assertThat(server.query("SELECT hook || n FROM " + schema + ".audit ORDER BY n, hook"))
                .extracting(row -> row.get(0))
                .containsExactly("before0", "after1", "before1", "after2");
    }

    @Test
    void aHookThatFailsUndoesItsLoad() {
        load(Map.of(), item(1, 1, "kept"));
        Map<String, Object> hooks =
                Map.of("before_load", "DELETE FROM " + items, "after_load", "SELECT * FROM missing_table");

        assertThat(sync(hooks, item(2, 1, "b")).dryRun().toString()).contains("DELETE FROM " + items, "missing_table");
        assertThatThrownBy(() -> load(hooks, item(2, 1, "b")))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("after_load", "missing_table");

        assertThat(notes()).containsExactly("1 kept");
    }

    @Test
    void aHookCannotEndTheTransaction() {
        for (String sql :
                List.of("commit", "DELETE FROM t; /* then */ END", "SELECT 'a\\'; ROLLBACK", "SET search_path TO x")) {
            assertThatThrownBy(() -> target(Map.of("after_load", sql)))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("after_load");
        }
        target(Map.of(
                "after_load",
                List.of(
                        "SELECT CASE WHEN a THEN '; commit' END -- ; commit",
                        "DO $$ BEGIN NULL; END $$",
                        "UPDATE t SET a = 1")));
        assertThat(catchThrowable(() -> target(Map.of("before_load", "TRUNCATE t"))) != null)
                .isEqualTo(server.equals(Servers.IN_REDSHIFT));
    }

    @Test
    void taplinesTablesCanLiveElsewhereFromTheStart() {
        config = config.with("tapline_schema", home);

        assertThat(sync(Map.of(), item(1, 1, "a")).check().passed()).isTrue();
        assertThat(server.query("SELECT 1 FROM pg_namespace WHERE nspname IN ('" + schema + "', '" + home + "')"))
                .isEmpty();
        load(Map.of(), item(1, 1, "a"));
        server.query("DROP SCHEMA " + schema + " CASCADE");
        load(Map.of(), item(2, 1, "b"));

        assertThat(server.tables(schema)).containsExactly("items");
        assertThat(server.tables(home)).hasSize(4);
        try (Tap tap = server.tap(home)) {
            assertThat(catchThrowable(() -> tap.discover().select("tapline_loads_of_" + schema)))
                    .isInstanceOf(ConfigException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"before commit", "after commit"})
    void aLoadThatIsPendingWhileTheLedgerMovesLandsOnce(String step) {
        StateStore store = StateStores.memory();
        Sync counting =
                Sync.from(new CountingTap(3, "numbers")).to(target(Map.of())).withState(store);
        assertThatThrownBy(Sync.from(new CountingTap(3, "numbers"))
                        .to(dying(step, Map.of()))
                        .withState(store)::run)
                .hasMessage("dead");

        config = config.with("tapline_schema", home);
        load(Map.of(), item(1, 1, "a"));
        counting.run();

        assertThat(server.query("SELECT n FROM " + schema + ".numbers")).hasSize(3);
        assertThat(server.tables(schema)).containsExactlyInAnyOrder("items", "numbers");
    }

    @Test
    void whatIsKnownOfATableMovesThereAndBack() {
        Schema wider = ITEMS.with(Column.of("day", Type.DECIMAL));
        load(Map.of(), item(1, 1, "a"));

        config = config.with("tapline_schema", home);
        assertThat(sync(Map.of(), item(1, 1, "a")).check().passed()).isTrue();
        assertThat(server.tables(home)).isEmpty();
        // Only a table that Tapline is known to have created is widened.
        assertThat(load(Map.of(), Row.of(wider, 2, new BigDecimal("1.5"), "b")).schemaChanges())
                .hasSize(1);

        config = config.with("tapline_schema", schema);
        load(Map.of(), item(3, 1, "c"));
        assertThat(server.tables(home)).isEmpty();
        assertThat(server.query("SELECT * FROM " + schema + ".tapline_tables")).hasSize(1);
    }

    private static Row item(long id, Integer day, String note) {
        return Row.of(ITEMS, id, day, note);
    }

    private static Row keyOnly(long id) {
        return Row.builder(ITEMS).set(0, id).build(0);
    }

    private TwoPhaseTarget target(Map<String, Object> options) {
        TwoPhaseTarget target = config.with("tables", Map.of("items", options)).target();
        targets.add(target);
        return target;
    }

    private TwoPhaseTarget dying(String fatalStep, Map<String, Object> options) {
        return Connectors.dyingAt(fatalStep).of(target(options));
    }

    private void dieAt(String step, Map<String, Object> options, StateStore store, Row row) {
        assertThatThrownBy(Sync.from(Taps.of(ITEMS, List.of(row)))
                        .to(dying(step, options))
                        .withState(store)::run)
                .hasMessage("dead");
    }

    private Sync sync(Map<String, Object> options, Row... rows) {
        return Sync.from(Taps.of(rows[0].schema(), List.of(rows))).to(target(options));
    }

    private SyncReport load(Map<String, Object> options, Row... rows) {
        return sync(options, rows).run();
    }

    private static Tap files(Path folder) {
        Map<String, Object> table =
                Map.of("table_name", "items", "path", folder.toString(), "key_properties", List.of("id"));
        return new Connector("files", Json.object().with("tables", List.of(table))).tap();
    }

    private Sync whole(Path folder) {
        return Sync.from(files(folder)).to(target(NEWEST)).select("items", CatalogStream::fullTable);
    }

    private List<String> notes() {
        return server.query("SELECT id, note FROM " + items + " ORDER BY id").stream()
                .map(row -> String.join(" ", row))
                .toList();
    }
}
