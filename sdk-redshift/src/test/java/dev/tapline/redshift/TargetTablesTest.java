package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.files.FilesConfig;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.redshift.internal.dialect.RedshiftWriting;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetTablesTest extends TargetFixture {
    @Test
    void appendKeepsEveryRecordOfAKeyedStreamAndUpsertNeedsAKey() {
        Schema keyed = NOTES.withKey("id");

        sync(Map.of("mode", "append"), Row.of(keyed, 1, "a"), Row.of(keyed, 1, "b"))
                .run();

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactlyInAnyOrder("1|a", "1|b");
        assertThatThrownBy(sync(Map.of("mode", "upsert"), Row.of(NOTES, 1, "a"))::run)
                .hasMessageContaining("no key");
    }

    @Test
    void aNewColumnKeepsADeclaredWidthAndAnOldOneKeepsItsType() {
        load(single("old", Type.INTEGER, 1L));
        load(single("old", Type.INT16, 2L));
        Schema narrow = Schema.of(
                "narrow",
                Column.of("a", Type.INT16),
                Column.of("b", Type.INT32),
                Column.of("c", Type.FLOAT),
                Column.of("d", Type.text(5)),
                Column.of("e", Type.UUID),
                Column.of("f", Type.LOCAL_TIMESTAMP));

        load(Row.of(narrow, 1, 2, 0.1f, null, null, null));
        load(Row.of(narrow, 1, 2, 1.2345678f, "five!", null, null));

        assertThat(warehouse.columns("old")).singleElement().asString().endsWith(" bigint");
        assertThat(warehouse.columns("narrow"))
                .containsExactly(
                        "a smallint",
                        "b integer",
                        "c real",
                        "d character varying(20)",
                        "e character varying(36)",
                        "f timestamp without time zone");
    }

    @Test
    void aDeleteNeedsNoValueForARequiredColumn() {
        Schema keyed = NOTES.withKey("id");

        warehouse.execute("CREATE TABLE notes (id BIGINT, text VARCHAR(9) NOT NULL)");
        load(Row.of(keyed, 1, "a"), Row.of(keyed, 2, "b"));

        load(Row.builder(keyed).set(0, 1).build(0).asDelete());

        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("2|b");
    }

    @Test
    void textIsSizedInBytesAndGrows() {
        load(Row.of(NOTES, 1, "short"));
        assertThat(warehouse.columns("notes")).containsExactly("id bigint", "text character varying(256)");

        SyncReport report = load(Row.of(NOTES, 2, "é".repeat(200)));

        assertThat(warehouse.query("SELECT OCTET_LENGTH(text) FROM notes")).containsExactlyInAnyOrder("5", "400");
        assertThat(report.schemaChanges()).singleElement().asString().contains("VARCHAR(256) to VARCHAR(1024)");
    }

    @Test
    void numbersThatNoDecimalHoldsTogetherBecomeText() {
        String large = "9".repeat(38);
        load(single("t", Type.DECIMAL, new BigDecimal("15")));
        load(single("t", Type.DECIMAL, new BigDecimal(large)));
        assertThat(warehouse.columns("t")).containsExactly("c numeric");

        load(single("t", Type.DECIMAL, new BigDecimal("0.25")));

        assertThat(warehouse.query("SELECT c FROM t")).containsExactlyInAnyOrder("15", large, "0.25");
    }

    @Test
    void everyTypeWidensToTextWithItsValue() {
        Schema typed = Schema.of(
                "t",
                Column.of("a", Type.BOOLEAN),
                Column.of("b", Type.TIMESTAMP),
                Column.of("c", Type.DATE),
                Column.of("d", Type.BINARY),
                Column.of("e", Type.JSON),
                Column.of("f", Type.DECIMAL),
                Column.of("g", Type.DOUBLE));
        Schema texts = new Schema(
                "t",
                typed.names().stream().map(name -> Column.of(name, Type.TEXT)).toList(),
                List.of());
        load(Row.of(
                typed,
                false,
                Instant.parse("2024-01-31T10:00:00.000001Z"),
                LocalDate.of(2024, 1, 31),
                new byte[] {1, -1},
                Json.parse("{\"a\":[1]}"),
                new BigDecimal("100"),
                0.1 + 0.2));

        load(Row.of(texts, "s", "t", "u", "v", "w", "x", "y"));

        assertThat(warehouse.query("SELECT a, b, c, d, e, f, g FROM t"))
                .containsExactlyInAnyOrder(
                        "false|2024-01-31T10:00:00.000001Z|2024-01-31|01ff|{\"a\":[1]}|100|0.30000000000000004",
                        "s|t|u|v|w|x|y");
    }

    @Test
    void followsAnExistingTableAndNeverCutsAValueToFitIt() {
        warehouse.execute("CREATE TABLE t (mine VARCHAR(8) DEFAULT 'kept', c DECIMAL(6,2))");
        load(single("t", Type.DECIMAL, new BigDecimal("1.500")));

        assertThatThrownBy(() -> load(single("t", Type.DECIMAL, new BigDecimal("1.239"))))
                .hasMessageContainingAll("column c is DECIMAL(6,2)", "1.239");

        assertThat(warehouse.query("SELECT * FROM t")).containsExactly("kept|1.50");
    }

    @Test
    void aStreamNeverJoinsTheTableOfANamesakeFromAnEarlierRun() {
        load(single("Orders", Type.INTEGER, 1));

        assertThatThrownBy(() -> load(single("orders", Type.INTEGER, 2)))
                .hasMessageContaining("holds stream \"Orders\"");
        sync(Map.of("tables", Map.of("orders", Map.of("table_name", "orders"))), single("orders", Type.INTEGER, 3))
                .run();

        assertThat(warehouse.query("SELECT c FROM orders")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void aColumnNeverJoinsThatOfANamesakeFromAnEarlierRun() {
        load(Row.of(Schema.of("t", Column.of("Name", Type.TEXT)), "first"));
        Row namesake = Row.of(Schema.of("t", Column.of("NAME", Type.TEXT)), "second");

        assertThatThrownBy(() -> load(namesake))
                .hasMessageContainingAll("\"NAME\"", "holds column \"Name\"", "column_names");

        sync(Map.of("tables", Map.of("t", Map.of("column_names", Map.of("NAME", "name")))), namesake)
                .run();
        assertThat(warehouse.query("SELECT * FROM t")).containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void jsonsNullInAnObjectColumnIsSqlNull() {
        String lines = """
        {"type":"SCHEMA","stream":"t","schema":{"properties":{"c":{"type":["null","object"]}}}}
        {"type":"RECORD","stream":"t","record":{"c":null}}
        {"type":"RECORD","stream":"t","record":{"c":{"a":null}}}
        """;

        Sync.from(Taps.singer(new ByteArrayInputStream(lines.getBytes(UTF_8))))
                .to(warehouse.target(Map.of()))
                .run();

        assertThat(warehouse.columns("t")).containsExactly("c super");
        assertThat(warehouse.query("SELECT JSON_SERIALIZE(c) FROM t WHERE c IS NOT NULL"))
                .containsExactly("{\"a\":null}");
    }

    @Test
    void previewGivesTheDdlAndChangesNothing() {
        RedshiftTarget target = warehouse.target(Map.of());
        String table = new TableName(warehouse.schema, "notes").sql();

        assertThat(target.preview(List.of(new TwoPhaseTarget.Feed(NOTES, true))))
                .startsWith("CREATE SCHEMA IF NOT EXISTS " + Sql.name(warehouse.schema))
                .endsWith("CREATE TABLE " + table + " (\"id\" BIGINT, \"text\" VARCHAR(256) ENCODE ZSTD)");
        assertThat(warehouse.query("SELECT 1 FROM pg_namespace WHERE nspname = '" + warehouse.schema + "'"))
                .isEmpty();

        load(Row.of(NOTES, 1, "a"));
        Schema later = NOTES.with(Column.of("id", Type.DECIMAL)).with(Column.of("day", Type.DATE));

        assertThat(target.preview(List.of(new TwoPhaseTarget.Feed(NOTES, true))))
                .isEmpty();
        assertThat(target.preview(List.of(new TwoPhaseTarget.Feed(later, true))))
                .contains("ALTER TABLE " + table + " DROP COLUMN \"id\"")
                .endsWith("ALTER TABLE " + table + " ADD COLUMN \"day\" DATE");
        assertThat(warehouse.columns("notes")).containsExactly("id bigint", "text character varying(256)");
        assertThat(warehouse.files()).isEmpty();
    }

    @Test
    void mendsTextOnlyAsAsked() {
        Map<String, String> mending = Map.of("invalid_characters", "replace", "long_text", "cut");

        sync(mending, Row.of(NOTES, 1, "a\0b\ud83d😀"), Row.of(NOTES, 2, "é".repeat(35_000)))
                .run();

        assertThat(warehouse.query("SELECT text FROM notes ORDER BY id"))
                .containsExactly("a\ufffdb\ufffd😀", "é".repeat(32_767));
        assertThatThrownBy(sync(Map.of("long_text", "cut"), Row.of(NOTES, 3, "\0"))::run)
                .hasMessageContainingAll("NUL", "invalid_characters");
    }

    @Test
    void mendsNestedTextOnlyAsAsked() {
        Map<String, String> mending = Map.of("invalid_characters", "replace", "long_text", "cut");
        Row broken = single("docs", Type.JSON, Json.of(Map.of("k\0", List.of("a\0b\ud83d", 1))));
        Row lengthy = single("docs", Type.JSON, Json.of(List.of(Map.of("k", "é".repeat(35_000)))));
        Row clashing = single("docs", Type.JSON, Json.of(Map.of("k\0", 1, "k\ufffd", 2)));

        assertThatThrownBy(sync(Map.of("long_text", "cut"), broken)::run)
                .hasMessageContainingAll("NUL", "invalid_characters");
        assertThatThrownBy(sync(Map.of("invalid_characters", "replace"), lengthy)::run)
                .hasMessageContainingAll("70000 bytes", "long_text");
        assertThatThrownBy(sync(mending, clashing)::run).hasMessageContaining("equal another");
        sync(mending, broken, lengthy).run();

        assertThat(warehouse.query("SELECT c FROM docs"))
                .map(Json::parse)
                .containsExactlyInAnyOrder(
                        Json.of(Map.of("k\ufffd", List.of("a\ufffdb\ufffd", 1))),
                        Json.of(List.of(Map.of("k", "é".repeat(32_767)))));
    }

    @Test
    void sevenDigitsOfASecondLoadOnceTheyAreCut(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("events.csv"),
                "id,at\n1,2024-05-06T07:08:09.1234567Z\n2,9999-12-31T23:59:59.9999999Z\n");
        Supplier<Sync> sync = () -> Sync.from(
                        Taps.files(FilesConfig.builder().table("events", folder).build()))
                .to(warehouse.target(Map.of()));

        assertThatThrownBy(sync.get()::run).hasMessageContaining("Transforms.truncateTimes(6)");
        sync.get().map(Transforms.truncateTimes(6)).run();

        assertThat(warehouse.query("SELECT TO_CHAR(\"at\", 'YYYY HH24:MI:SS.US') FROM events ORDER BY id"))
                .containsExactly("2024 07:08:09.123456", "9999 23:59:59.999999");
    }

    @Test
    void aNarrowColumnThatTaplineCreatedSaysHowToWidenIt() {
        load(single("counts", Type.INT16, 1L));
        Row large = single("counts", Type.INTEGER, 70_000L);

        assertThatThrownBy(() -> load(large)).hasMessageContainingAll("even one that it created", "BIGINT");
        warehouse.execute("ALTER TABLE counts ADD COLUMN wide BIGINT");
        warehouse.execute("UPDATE counts SET wide = c");
        warehouse.execute("ALTER TABLE counts DROP COLUMN c");
        warehouse.execute("ALTER TABLE counts RENAME COLUMN wide TO c");
        load(large);

        assertThat(warehouse.query("SELECT c FROM counts")).containsExactlyInAnyOrder("1", "70000");
    }

    @Test
    void schemaChangesFailFreezesTheTable() {
        Map<String, String> frozen = Map.of("schema_changes", "fail");
        sync(frozen, Row.of(NOTES, 1, "a")).run();
        Schema wider = NOTES.with(Column.of("more", Type.TEXT));

        assertThatThrownBy(sync(frozen, Row.of(wider, 2, "b", "c"))::run)
                .hasMessageContainingAll("no column more", "schema_changes");
        assertThatThrownBy(sync(frozen, Row.of(NOTES, 2, "x".repeat(500)))::run).hasMessageContaining("schema_changes");

        assertThat(warehouse.columns("notes")).containsExactly("id bigint", "text character varying(256)");
    }

    @Test
    void namesStayText() {
        Schema schema = new Schema(
                "Order\"; DROP --",
                Stream.of("select", "Two Words", "名前", "oid", "it's {a} ? \\")
                        .map(name -> Column.of(name, Type.TEXT))
                        .toList(),
                List.of("it's {a} ? \\"));

        load(Row.of(schema, "a", "b", "c", "d", "e"));

        assertThat(warehouse.query("SELECT * FROM \"order\"\"; drop --\"")).containsExactly("a|b|c|d|e");
        assertThat(warehouse.columns("order\"; drop --"))
                .map(column -> column.substring(0, column.indexOf(" character")))
                .containsExactly("select", "two words", "名前", "oid_", "it's {a} ? \\");
    }

    @Test
    void namesThatWouldCollideAreRefusedAndLongOnesStayApart() {
        Schema colliding = Schema.of("t", Column.of("Name", Type.TEXT), Column.of("name", Type.TEXT));
        String stem = "é".repeat(64);

        assertThatThrownBy(() -> load(Row.of(colliding, "a", "b"))).hasMessageContaining("\"Name\" and \"name\"");
        assertThat(RedshiftWriting.IDENTIFIERS.of(stem + "a")).isNotEqualTo(RedshiftWriting.IDENTIFIERS.of(stem + "b"));
        assertThat(RedshiftWriting.IDENTIFIERS.of(stem + "a").getBytes(UTF_8)).hasSize(127);
    }

    @Test
    void whatRedshiftCannotHoldIsABadRecord() {
        Schema schema = NOTES.with(Column.of("at", Type.TIMESTAMP)).with(Column.of("nested", Type.JSON));
        List<BadRecord> bad = new ArrayList<>();

        SyncReport report = sync(
                        Map.of(),
                        Row.of(schema, 1, "a\0b", null, null),
                        Row.of(schema, 2, "a\ud83d", null, null),
                        Row.of(schema, 3, "é".repeat(35_000), null, null),
                        Row.of(schema, 4, null, Instant.ofEpochSecond(0, 1), null),
                        Row.of(schema, 5, null, null, Json.of(List.of("\0"))),
                        Row.of(schema, 6, null, null, Json.of(Collections.nCopies(70, "x".repeat(60_000)))),
                        Row.of(schema, 7, "😀?" + "x".repeat(65_530), null, null))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad).map(BadRecord::column).containsExactly("text", "text", "text", "at", "nested", "");
        assertThat(report.rowsWritten()).isOne();
        assertThat(warehouse.query("SELECT id, OCTET_LENGTH(text) FROM notes")).containsExactly("7|65535");
    }
}
