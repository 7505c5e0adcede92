package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetModesTest extends TargetFixture {
    private static final Schema KEYED = NOTES.withKey("id");
    private static final Schema DELETABLE = KEYED.with(Column.of("_sdc_deleted_at", Type.TIMESTAMP));

    @Test
    void replaceSwapsTheRowsAndKeepsViews() {
        load(Row.of(KEYED, 1, "old"), Row.of(KEYED, 2, "old"));
        warehouse.execute("CREATE VIEW v AS SELECT * FROM notes");

        sync(Map.of("mode", "replace"), Row.of(KEYED, 2, "first"), Row.of(KEYED, 2, "new"))
                .run();

        assertThat(warehouse.query("SELECT * FROM v")).containsExactly("2|new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "recreate"})
    void aFailedReplacementLeavesTheOldRows(String mode) {
        load(Row.of(NOTES, 1, "old"));

        Sync failing = sync(
                Map.of("mode", mode, "aws_redshift_copy_role_arn", "arn:aws:iam::1:role/none"),
                Row.of(NOTES, 2, "new"));

        assertThatThrownBy(failing::run).hasMessageContaining("Cannot load");
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("1|old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "recreate"})
    void aSourceWithoutRowsEmptiesTheTable(String mode) {
        load(Row.of(NOTES, 1, "old"));

        Sync.from(Taps.of(NOTES, List.of()))
                .to(warehouse.target(Map.of("mode", mode)))
                .run();

        assertThat(warehouse.query("SELECT * FROM notes")).isEmpty();
    }

    @Test
    void recreateGivesTheTableItsNewShapeButNeverDropsAView() {
        load(Row.of(NOTES, 1, "old"));
        Sync recreate = sync(Map.of("mode", "recreate"), single("notes", Type.DATE, LocalDate.of(2024, 1, 31)));
        warehouse.execute("CREATE VIEW v AS SELECT * FROM notes");
        assertThatThrownBy(recreate::run)
                .hasMessageContainingAll("Cannot recreate", "mode replace")
                .hasMessageNotContaining("CASCADE");
        assertThat(warehouse.query("SELECT * FROM v")).containsExactly("1|old");
        warehouse.execute("DROP VIEW v");

        recreate.run();

        assertThat(warehouse.columns("notes")).containsExactly("c date");
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("2024-01-31");
    }

    @Test
    void anOutsideTapGetsNoStateInAReplacingMode() {
        StateStore store = StateStores.memory(new State(Json.object().with("n", 1)));
        String script = "echo '{\"type\":\"SCHEMA\",\"stream\":\"t\",\"schema\":{}}';"
                + " echo '{\"type\":\"RECORD\",\"stream\":\"t\",\"record\":{\"arguments\":'$#'}}'";

        Sync.from(Taps.process("sh", "-c", script, "tap"))
                .to(warehouse.target(Map.of("mode", "replace")))
                .withState(store)
                .run();

        assertThat(warehouse.query("SELECT arguments FROM t")).containsExactly("0");
    }

    @Test
    void hardDeleteRemovesTheRowsWhoseLastRecordIsDeleted() {
        load(Row.of(KEYED, 1, "a"), Row.of(KEYED, 2, "b"), Row.of(KEYED, 3, "c"));

        sync(
                        Map.of("hard_delete", true),
                        Row.of(DELETABLE, 1, null, Instant.EPOCH),
                        Row.of(DELETABLE, 2, null, Instant.EPOCH),
                        Row.of(DELETABLE, 2, "back", null),
                        Row.of(DELETABLE, 4, null, Instant.EPOCH))
                .run();

        assertThat(warehouse.query("SELECT id, text FROM notes")).containsExactlyInAnyOrder("2|back", "3|c");
    }

    @Test
    void emptyTextIsNoMarkOfDeletion() {
        Schema marked = KEYED.with(Column.of("_sdc_deleted_at", Type.TEXT));

        sync(
                        Map.of("hard_delete", true),
                        Row.of(marked, 1, "a", ""),
                        Row.of(marked, 2, "b", null),
                        Row.of(marked, 3, "c", "2024-01-31"))
                .run();

        assertThat(warehouse.query("SELECT id FROM notes")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void withoutHardDeleteARowIsMarkedUntilItComesBack() {
        load(Row.of(DELETABLE, 1, "a", Instant.EPOCH), Row.of(DELETABLE, 2, "b", Instant.EPOCH));

        load(Row.of(KEYED, 1, "back"));

        assertThat(warehouse.query("SELECT id FROM notes WHERE _sdc_deleted_at IS NOT NULL"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void skipUpdatesAddsAKeyAgainAfterItsDelete(boolean marked) {
        load(Row.of(KEYED, 1, "a"), Row.of(KEYED, 2, "b"), Row.of(KEYED, 3, "c"));
        Row delete = marked
                ? Row.of(DELETABLE, 1, null, Instant.EPOCH)
                : Row.of(DELETABLE, 1, null, null).asDelete();

        sync(
                        Map.of("skip_updates", true, "hard_delete", marked),
                        Row.of(DELETABLE, 1, "skipped", null),
                        delete,
                        Row.of(DELETABLE, 1, "a2", null),
                        Row.of(DELETABLE, 2, "skipped", null),
                        delete.with("id", 2),
                        Row.of(DELETABLE, 3, "skipped", null))
                .run();

        assertThat(warehouse.query("SELECT id, text FROM notes")).containsExactlyInAnyOrder("1|a2", "3|c");
    }

    @Test
    void skipUpdatesOnlyAddsKeys() {
        load(Row.of(KEYED, 1, "old"));

        sync(Map.of("skip_updates", true), Row.of(KEYED, 1, "new"), Row.of(KEYED, 2, "new"))
                .run();

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactlyInAnyOrder("1|old", "2|new");
    }

    @Test
    void anUpsertFollowsAnotherToolsTableAndLeavesItsOtherColumnsAlone() {
        warehouse.execute(
                "CREATE TABLE notes (mine INTEGER, text VARCHAR(256), id NUMERIC(18,0)); INSERT INTO notes VALUES (7, 'old', 1)");

        load(Row.of(KEYED, 1, "x".repeat(500)));

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("7|" + "x".repeat(500) + "|1");
    }

    @Test
    @StandInOnly
    void anUpsertFindsNewKeysWithoutACorrelatedSubquery() {
        Schema keyed = NOTES.withKey("id");
        load(Row.of(keyed, 1, "old"));

        load(Row.of(keyed, 1, "new"), Row.of(keyed, 2, null));

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactlyInAnyOrder("1|new", "2|null");
        assertThat(Warehouse.REDSHIFT.statements())
                .filteredOn(sql -> sql.startsWith("INSERT INTO \"" + warehouse.schema + "\".\"notes\""))
                .isNotEmpty()
                .noneMatch(sql -> sql.contains("EXISTS"));
    }
}
