package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.transform.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two schemas' tables, read by the real tap into one table. */
class TargetSourcesTest extends TargetFixture {
    private final List<Tap> taps = new ArrayList<>();

    @BeforeEach
    void makeSources() {
        warehouse.execute(
                "CREATE TABLE eu (id BIGINT, note VARCHAR(20)); CREATE TABLE us (id BIGINT, note VARCHAR(20));"
                        + " INSERT INTO eu VALUES (1, 'a'), (2, 'b'); INSERT INTO us VALUES (7, 'x')");
    }

    @AfterEach
    void closeTaps() {
        taps.forEach(Tap::close);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void wholeReadsShareATableThatIsSaidToBeShared(boolean keyed) {
        Transform key = keyed ? Transforms.key("id") : Transforms.key();
        Map<String, ?> shared = Map.of("tables", Map.of("orders", Map.of("shared", true)));
        sync("eu", false, Map.of()).map(key).run();
        assertThat(warehouse.columns("orders")).noneMatch(column -> column.startsWith("_tapline_source"));
        assertThatThrownBy(sync("us", false, Map.of()).map(key)::dryRun).hasMessageContaining("set shared");

        sync("us", false, shared).map(key).run();
        warehouse.execute("DELETE FROM eu WHERE id = 1; UPDATE us SET id = 8");
        sync("eu", false, shared).map(key).run();
        assertThat(ids()).containsExactly("2", "7");
        sync("us", false, shared).map(key).run();

        assertThat(ids()).containsExactly("2", "8");
    }

    @Test
    void aReplacingModeMakesTheTableOneSourcesAgain() {
        sync("eu", false, Map.of()).run();

        SyncReport report =
                sync("us", true, Map.of("mode", "replace")).rebuild().run();
        sync("us", false, Map.of()).run();

        assertThat(ids()).containsExactly("7");
        assertThat(report.stream("us").table()).contains(new TableChanges(1, 0, 2, 0));
    }

    @Test
    void startingOverIsRefusedWhereTheEarlierRowsCannotBeRecognised() {
        sync("eu", true, Map.of()).run();
        warehouse.execute("ALTER TABLE eu ADD COLUMN more BIGINT");

        assertThatThrownBy(sync("eu", true, Map.of())::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("would repeat rows", "Sync.rebuild");
        assertThat(ids()).containsExactly("1", "2");

        sync("eu", true, Map.of()).rebuild().run();
        sync("eu", true, Map.of()).run();
        assertThat(ids()).containsExactly("1", "2");
    }

    @Test
    void theTagsOfRowsWithAHiddenValueCannotBeWorkedOutWithoutTheState() {
        sync("eu", true, Map.of()).map(Transforms.mask("note")).run();
        List<String> first = warehouse.query("SELECT _tapline_tag FROM orders");

        sync("eu", true, Map.of()).map(Transforms.mask("note")).rebuild().run();

        assertThat(warehouse.query("SELECT _tapline_tag FROM orders"))
                .hasSize(2)
                .doesNotContainAnyElementsOf(first);
    }

    @Test
    void aDeleteBetweenRecordsThatLackValuesStartsTheRowAnew() {
        Schema schema = NOTES.with(Column.of("more", Type.JSON))
                .with(Column.of("_sdc_deleted_at", Type.TEXT))
                .withKey("id");
        Function<String, Row> row =
                json -> Row.fromJson(schema, Json.parse(json.replace('\'', '"')).asObject());
        Map<String, ?> hard = Map.of("hard_delete", true);
        sync(hard, row.apply("{'id':1,'text':'old','more':[1]}"), row.apply("{'id':2,'text':'old','more':[2]}"))
                .run();

        SyncReport report = sync(
                        hard,
                        row.apply("{'id':1,'text':null,'_sdc_deleted_at':'now'}"),
                        row.apply("{'id':1,'text':'new','_sdc_deleted_at':null}"),
                        row.apply("{'id':2,'text':'new'}"))
                .run();

        assertThat(warehouse.query("SELECT id, text, JSON_SERIALIZE(more) FROM notes ORDER BY 1"))
                .containsExactly("1|new|null", "2|new|[2]");
        assertThat(report.stream("notes").table()).contains(new TableChanges(1, 1, 1, 0));
    }

    /** Returns a sync with a new state. */
    private Sync sync(String table, boolean incremental, Map<String, ?> settings) {
        Map<String, Object> source = warehouse.settings(false);
        source.put("schema", warehouse.schema);
        Tap tap = Taps.redshift(RedshiftConfig.fromMap(source));
        taps.add(tap);
        return Sync.from(tap)
                .to(warehouse.target(settings))
                .withCatalog(tap.discover().select(table, stream -> incremental ? stream.incremental("id") : stream))
                .withState(StateStores.memory())
                .map(Transforms.renameStream("orders"));
    }

    private List<String> ids() {
        return warehouse.query("SELECT id FROM orders ORDER BY 1");
    }
}
