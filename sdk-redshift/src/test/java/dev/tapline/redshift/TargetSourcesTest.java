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
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two schemas' tables, read by the real tap into one table. */
class TargetSourcesTest extends TargetFixture {
    private final List<Tap> taps = new ArrayList<>();

    @TempDir
    Path backups;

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
    void anOlderStateIsRefusedOnlyIfItGoesBackToRowsThatCannotBeRecognised() {
        StateStore store = StateStores.memory();
        sync("eu", true, Map.of()).withState(store).run();
        SavedState beforeTheColumn = store.load();
        warehouse.execute("INSERT INTO eu VALUES (3, 'c')");
        sync("eu", true, Map.of()).withState(store).run();
        warehouse.execute("ALTER TABLE eu ADD COLUMN more BIGINT");
        sync("eu", true, Map.of()).withState(store).run();
        SavedState afterIt = store.load();
        warehouse.execute("INSERT INTO eu VALUES (4, 'd', 4)");
        sync("eu", true, Map.of()).withState(store).run();

        assertThatThrownBy(sync("eu", true, Map.of()).withState(restored(beforeTheColumn))::run)
                .hasMessageContaining("from this older state would repeat");
        sync("eu", true, Map.of()).withState(restored(afterIt)).run();

        assertThat(ids()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void theRowsOfAnEarlierReleaseGoOnlyToASourceWhoseStateShowsThatItLoadedThem() {
        StateStore eu = asAnEarlierReleaseLeftIt(sync("eu", false, Map.of()));

        assertThatThrownBy(sync("us", false, Map.of())::run).hasMessageContaining("an earlier release did not record");
        sync("us", true, Map.of()).map(Transforms.key("id")).run();
        warehouse.execute("DELETE FROM eu WHERE id = 1");
        sync("eu", false, Map.of()).withState(eu).run();

        assertThat(ids()).containsExactly("2", "7");
    }

    @Test
    void aPipelineOfAnEarlierReleaseIsRecordedEvenIfItHasNothingNew(@TempDir Path folder) throws IOException {
        List<Sync> pipelines = new ArrayList<>();
        for (String region : List.of("1", "7")) {
            Path files = Files.createDirectory(folder.resolve(region));
            Files.writeString(files.resolve("a.csv"), "id\n" + region + "\n");
            Sync sync = Sync.from(Taps.files(
                            FilesConfig.builder().table("orders", files).build()))
                    .to(warehouse.target(Map.of()));
            pipelines.add(sync.withState(asAnEarlierReleaseLeftIt(sync)));
        }
        pipelines.forEach(Sync::run);

        assertThatThrownBy(pipelines.get(0).rebuild()::run).hasMessageContaining("cannot be told apart");
        assertThat(ids()).containsExactly("1", "7");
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

    /** Runs a sync, and takes the record of its source out of the table's schema and out of the state. */
    private StateStore asAnEarlierReleaseLeftIt(Sync sync) {
        State state = sync.withState(StateStores.memory()).run().state();
        warehouse.execute("DROP TABLE tapline_notes");
        if (warehouse.columns("orders").stream().anyMatch(column -> column.startsWith("_tapline_source"))) {
            warehouse.execute("ALTER TABLE orders DROP COLUMN _tapline_source");
        }
        return StateStores.memory(state);
    }

    private StateStore restored(SavedState saved) {
        return StateStores.file(Uncheck.get(() -> Files.writeString(
                backups.resolve(saved.revision() + ".json"), saved.toJson().toString())));
    }

    private List<String> ids() {
        return warehouse.query("SELECT id FROM orders ORDER BY 1");
    }
}
