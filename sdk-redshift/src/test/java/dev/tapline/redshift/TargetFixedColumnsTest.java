package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.write.Preflight;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import dev.tapline.redshift.internal.dialect.RedshiftWriting;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that Tapline may not or cannot change. */
class TargetFixedColumnsTest extends TargetFixture {
    private final List<BadRecord> bad = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SMALLINT               | integer   | -32768               | 32768                          | -32768
            INTEGER                | decimal   | 5.0                  | 5.5                            | 5
            INTEGER                | text      | 12                   | twelve                         | 12
            BIGINT                 | double    | 1E10                 | NaN                            | 10000000000
            DECIMAL(6,2)           | decimal   | 1.500                | 1.239                          | 1.50
            DECIMAL(6,2)           | integer   | 9999                 | 10000                          | 9999.00
            DECIMAL(6,2)           | double    | 0.1                  | 0.125                          | 0.10
            DECIMAL(6,2)           | text      | 1e2                  | 1e999999999                    | 100.00
            DECIMAL(19,0)          | decimal   | 9223372036854775807  | 9223372036854775808            | 9223372036854775807
            REAL                   | double    | 1.5                  | 16777217                       | 1.5
            FLOAT8                 | integer   | 3                    | 9007199254740993               | 3.0
            FLOAT8                 | text      | 0.5                  | 0.10000000000000000001         | 0.5
            CHAR(2)                | text      | ab                   | é                              | ab
            VARCHAR(3) DEFAULT 'x' | text      | abc                  | abé                            | abc
            BOOLEAN                | text      | Yes                  | maybe                          | t
            DATE                   | timestamp | 2024-01-31T00:00:00Z | 2024-01-31T00:00:01Z           | 2024-01-31
            TIMESTAMP              | text      | 2024-01-31 12:00+02  | 2024-01-31T10:00:00.0000001Z   | 2024-01-31 10:00:00
            INTEGER NOT NULL       | integer   | 1                    |                                | 1
            """)
    void aValueThatTheColumnCannotHoldIsOneBadRecord(
            String definition, String kind, String good, String unfit, String stored) {
        Type type = Type.parse(kind);
        warehouse.execute("CREATE TABLE theirs (c " + definition + ")");
        Map<String, ?> settings =
                Map.of("tables", Map.of("defined", Map.of("column_definitions", Map.of("c", definition))));

        for (String table : List.of("theirs", "defined")) {
            sync(settings, single(table, type, value(unfit, type)), single(table, type, value(good, type)))
                    .onBadRecord(bad::add)
                    .run();

            assertThat(warehouse.query("SELECT c FROM " + table)).containsExactly(stored);
        }
        assertThat(bad).map(BadRecord::column).containsExactly("c", "c");
    }

    @Test
    void byDefaultSuchAValueFailsTheRunAndNamesItsRecord() {
        warehouse.execute("CREATE TABLE notes (id SMALLINT, text VARCHAR(10))");

        assertThatThrownBy(() -> load(Row.of(NOTES, 1, "a"), Row.of(NOTES, 70_000, "b")))
                .hasMessageContainingAll("column id = 70000", "SMALLINT", "Change the column");
        assertThat(warehouse.query("SELECT * FROM notes")).isEmpty();
    }

    @Test
    void aBadRecordWidensNothing() {
        warehouse.execute("CREATE TABLE notes (text VARCHAR(10), id SMALLINT)");
        Schema schema = Schema.of("notes", Column.of("text", Type.TEXT), Column.of("id", Type.INTEGER));

        SyncReport report = sync(Map.of(), Row.of(schema, "x".repeat(500), 70_000), Row.of(schema, "a", 1))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad).hasSize(1);
        assertThat(report.schemaChanges()).isEmpty();
    }

    @Test
    void textThatAViewOrAKeyKeepsFromGrowingIsABadRecord() {
        warehouse.execute(
                "CREATE TABLE notes (id VARCHAR(2) PRIMARY KEY, text VARCHAR(2)); CREATE VIEW recent AS SELECT text FROM notes");
        Schema schema = NOTES.with(Column.of("id", Type.TEXT));

        sync(Map.of(), Row.of(schema, "long", "a"), Row.of(schema, "b", "long"), Row.of(schema, "c", "c"))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad.get(0).reason()).contains("It is a key");
        assertThat(bad.get(1).reason()).contains("recent", "late-binding");
        assertThat(warehouse.query("SELECT * FROM notes")).containsExactly("c|c");
    }

    @ParameterizedTest
    @CsvSource({"id, It is a key", "seen, Drop recent", "sorted, It is a key"})
    void aBlockedChangeOfTypeFailsBeforeARowIsRead(String column, String advice) {
        Schema before = Schema.of(
                        "t",
                        Column.of("id", Type.INTEGER),
                        Column.of("seen", Type.INTEGER),
                        Column.of("sorted", Type.INTEGER))
                .withKey("id");
        Map<String, ?> settings = Map.of("tables", Map.of("t", Map.of("sort_keys", "sorted")));
        sync(settings, Row.of(before, 1, 1, 1)).run();
        warehouse.execute("CREATE VIEW recent AS SELECT seen FROM t");
        Iterable<Row> unread = () -> {
            throw new AssertionError("the rows were read");
        };

        assertThatThrownBy(Sync.from(Taps.of(before.with(Column.of(column, Type.DECIMAL)), unread))
                        .to(warehouse.target(settings))::run)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column " + column + " is BIGINT", advice);
    }

    @Test
    void textForABlockedColumnPassesWhileItIsNullAndThenFailsTheRun() {
        load(single("t", Type.INTEGER, 1));
        warehouse.execute("CREATE VIEW v AS SELECT c FROM t");

        load(single("t", Type.TEXT, null));

        assertThatThrownBy(sync(Map.of(), single("t", Type.TEXT, "word")).onBadRecord(bad::add)::run)
                .hasMessageContainingAll("cannot hold text values", "late-binding");
        assertThat(warehouse.query("SELECT c FROM v")).containsExactlyInAnyOrder("1", "null");
    }

    @Test
    void keysThatTheConfigDoesNotNameSurviveAChangeOfType() {
        Schema before = laidOutByHand();
        Schema after = before.with(Column.of("a", Type.TEXT)).with(Column.of("b", Type.DECIMAL));
        assertThat(warehouse.target(Map.of()).preview(List.of(new TwoPhaseTarget.Feed(after, true))))
                .filteredOn(sql -> sql.contains("SORTKEY"))
                .map(sql -> sql.substring(sql.indexOf("SORTKEY")))
                .containsExactly("SORTKEY NONE", "SORTKEY (\"b\", \"a\")");

        SyncReport report = load(Row.of(after, "word", new BigDecimal("1.5")));

        assertThat(warehouse.query("SELECT a FROM t")).containsExactlyInAnyOrder("1", "word");
        assertThat(layout()).containsExactly("a|2|1", "b|1|0");
        assertThat(report.schemaChanges()).hasSize(2).allMatch(change -> change.contains("widened"));
    }

    @Test
    @StandInOnly
    void aFailedLoadPutsTheKeysBackAndTheNextRunOneThatStayedLifted() {
        Row wider = Row.of(laidOutByHand().with(Column.of("a", Type.TEXT)), "word", 2);
        Warehouse.REDSHIFT.faults().cutBefore("COPY");

        assertThatThrownBy(sync(Map.of(), wider).withRetry(RetryPolicy.none())::run)
                .hasMessageContaining("Cannot load");
        assertThat(warehouse.columns("t")).containsExactly("a bigint", "b bigint");
        assertThat(layout()).containsExactly("a|2|1", "b|1|0");

        Warehouse.REDSHIFT.faults().cutBefore("ALTER TABLE.*DISTKEY");

        assertThat(load(wider).schemaChanges()).anyMatch(change -> change.startsWith("Cannot put back a key"));
        assertThat(layout()).containsExactly("a|2|0", "b|1|0");

        load(wider);

        assertThat(layout()).containsExactly("a|2|1", "b|1|0");
        assertThat(warehouse.query("SELECT kind FROM tapline_notes")).containsExactly("source");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(c BIGINT DEFAULT 7) | lose its default",
                "(c BIGINT NOT NULL) | lose its default or NOT NULL",
                "(c BIGINT) INTERLEAVED SORTKEY (c) | It is a key"
            })
    void aChangeOfTypeNeverLosesWhatTheUserAddedToATableOfTaplines(String definition, String advice) {
        load(single("t", Type.INTEGER, 1));
        warehouse.execute("DROP TABLE t; CREATE TABLE t " + definition);

        assertThatThrownBy(() -> load(single("t", Type.TEXT, "word"))).hasMessageContaining(advice);

        assertThat(warehouse.columns("t")).containsExactly("c bigint");
    }

    @Test
    void floatsNeverBecomeTextThatHasLostDigits() {
        load(single("t", Type.DOUBLE, 0.1 + 0.2));
        Map<String, Object> settings = warehouse.settings(true);
        settings.put("default_target_schema", warehouse.schema);
        RedshiftTargetConfig config = RedshiftTargetConfig.fromMap(settings);
        var asText =
                List.of(new TwoPhaseTarget.Feed(single("t", Type.TEXT, "word").schema(), false));

        try (Database database = new Database(config.connection)) {
            assertThatThrownBy(() -> database.autocommit("check", session -> {
                        session.execute("SET extra_float_digits TO 0");
                        return new Preflight(new RedshiftWriting(), config.options.routing(), config.options.policy())
                                .check(session, asText);
                    }))
                    .hasMessageContaining("would round 1 of its values");
        }
    }

    @Test
    void aFormatForTextIsNeverAppliedToDatesAndTimestamps() {
        warehouse.execute("CREATE TABLE t (a DATE, b DATE, at TIMESTAMP)");
        Map<String, String> dayFirst = Map.of("copy_options", "DATEFORMAT 'YYYY-DD-MM'");
        Schema typed = Schema.of("t", Column.of("a", Type.DATE));
        Schema texts = Schema.of("t", Column.of("a", Type.TEXT), Column.of("at", Type.TEXT));
        LocalDate day = LocalDate.of(2024, 1, 2);

        sync(dayFirst, Row.of(typed, day)).run();
        sync(dayFirst, Row.of(texts, "2024-02-01", "2024-01-02T12:00:00+02:00")).run();
        assertThatThrownBy(sync(dayFirst, Row.of(typed.with(Column.of("b", Type.TEXT)), day, "2024-02-01"))::run)
                .hasMessageContainingAll("column b is text", "column a is a DATE");

        assertThat(warehouse.query("SELECT a, CAST(at AS VARCHAR(32)) FROM t"))
                .containsExactlyInAnyOrder("2024-01-02|null", "2024-01-02|2024-01-02 10:00:00");
    }

    @Test
    void aBinaryColumnOfUnknownSizeIsStagedAtTheLargest() {
        assertThat(RedshiftTypes.known(new SqlType(SqlType.Family.OTHER, "binary varying", 0, 0))
                        .sql())
                .isEqualTo("VARBYTE(16777216)");
    }

    @Test
    void copyRoundsAndNullsOnlyWhenAsked() {
        warehouse.execute("CREATE TABLE t (c DECIMAL(4,2))");

        sync(
                        Map.of("copy_options", "ROUNDEC EMPTYASNULL"),
                        single("t", Type.TEXT, "1.239"),
                        single("t", Type.TEXT, ""),
                        single("t", Type.TEXT, "100"))
                .onBadRecord(bad::add)
                .run();

        assertThat(warehouse.query("SELECT c FROM t")).containsExactlyInAnyOrder("1.24", "null");
        assertThat(bad).hasSize(1);
    }

    @Test
    void textThatBecameASortAndDistributionKeyStillGrows() {
        Schema schema = Schema.of("t", Column.of("a", Type.TEXT), Column.of("b", Type.INTEGER));
        load(Row.of(schema, "x", 1));
        warehouse.execute("ALTER TABLE t ALTER SORTKEY (b, a)");
        warehouse.execute("ALTER TABLE t ALTER DISTKEY a");

        load(Row.of(schema, "x".repeat(500), 2));

        assertThat(warehouse.query("SELECT OCTET_LENGTH(a) FROM t")).containsExactlyInAnyOrder("1", "500");
        assertThat(layout()).containsExactly("a|2|1", "b|1|0");
    }

    @ParameterizedTest
    @CsvSource({"SORTKEY", "DISTKEY"})
    void aKeyOfTheUsersOwnTableIsNotLiftedForLongText(String key) {
        warehouse.execute("CREATE TABLE t (c VARCHAR(4) " + key + ")");

        sync(Map.of(), single("t", Type.TEXT, "fits"), single("t", Type.TEXT, "too long"))
                .onBadRecord(bad::add)
                .run();

        assertThat(warehouse.query("SELECT c FROM t")).containsExactly("fits");
        assertThat(bad).singleElement().asString().contains("sort or distribution key");
    }

    @ParameterizedTest
    @StandInOnly
    @CsvSource({"svv_columns", "svv_redshift_columns"})
    void aLoadOutlastsASchemaThatSomeoneDrops(String view) {
        load(single("t", Type.INTEGER, 1));
        Warehouse.REDSHIFT.faults().dropSchemaDuring(".*FROM " + view);

        load(single("t", Type.INTEGER, 2));

        assertThat(warehouse.query("SELECT c FROM t")).containsExactlyInAnyOrder("1", "2");
    }

    private Schema laidOutByHand() {
        Schema schema = Schema.of("t", Column.of("a", Type.INTEGER), Column.of("b", Type.INTEGER));
        load(Row.of(schema, 1, 1));
        warehouse.execute("ALTER TABLE t ALTER SORTKEY (b, a)");
        warehouse.execute("ALTER TABLE t ALTER DISTKEY a");
        return schema;
    }

    private List<String> layout() {
        return warehouse.query(
                "SELECT column_name, sortkey, CASE WHEN distkey THEN 1 ELSE 0 END FROM svv_redshift_columns WHERE schema_name = '"
                        + warehouse.schema + "' AND table_name = 't' ORDER BY 1");
    }

    private static Object value(String text, Type type) {
        return text == null
                ? null
                : switch (type.kind()) {
                    case INTEGER -> Long.valueOf(text);
                    case DECIMAL -> new BigDecimal(text);
                    case DOUBLE -> Double.valueOf(text);
                    case TIMESTAMP -> Instant.parse(text);
                    default -> text;
                };
    }
}
