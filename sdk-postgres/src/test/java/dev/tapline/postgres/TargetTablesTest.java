package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TableChanges;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Tapline creates, and tables that it finds. */
class TargetTablesTest {
    private static final Schema USERS = Schema.of("users", Column.of("id", Type.INTEGER), Column.of("email", Type.TEXT))
            .withKey("id");

    @RegisterExtension
    final TargetFixture db = new TargetFixture();

    private static Row user(long id, String email) {
        return Row.of(USERS, id, email);
    }

    private static Row single(Type type, Object value) {
        return Row.of(Schema.of("t", Column.of("c", type)), value);
    }

    @Test
    void aNewTableHasItsKeyAndItsSourcesTypes() {
        List<Type> types = List.of(
                Type.INT16,
                Type.INT32,
                Type.FLOAT,
                Type.decimal(12, 2),
                Type.DECIMAL,
                Type.text(5),
                Type.UUID,
                Type.LOCAL_TIMESTAMP,
                Type.TIMESTAMP,
                Type.JSON,
                Type.BINARY);
        Schema schema = new Schema(
                "All",
                IntStream.range(0, types.size())
                        .mapToObj(i -> Column.of("C" + i, types.get(i)))
                        .toList(),
                List.of("C1", "C0"));

        db.load(Row.builder(schema).set(0, 1).set(1, 2).build(0));

        assertThat(db.columns("All"))
                .containsExactly(
                        "C0 smallint",
                        "C1 integer",
                        "C2 real",
                        "C3 numeric(12,2)",
                        "C4 numeric",
                        "C5 character varying(5)",
                        "C6 uuid",
                        "C7 timestamp without time zone",
                        "C8 timestamp with time zone",
                        "C9 jsonb",
                        "C10 bytea");
        assertThat(
                        db.sql(
                                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'p' AND conrelid = '\"All\"'::regclass"))
                .containsExactly("PRIMARY KEY (\"C1\", \"C0\")");
        assertThat(db.tables()).noneMatch(name -> name.startsWith("tapline_staging"));
    }

    @Test
    void aFirstLoadThatRepeatsAKeyKeepsTheLastRecordAndItsKey() {
        SyncReport report = db.load(user(1, "first"), user(2, "b"), user(1, "last"));

        assertThat(db.sql("SELECT * FROM users ORDER BY 1")).containsExactly("1|last", "2|b");
        assertThat(report.stream("users").table()).contains(new TableChanges(2, 0, 0, 0));
        assertThatThrownBy(() -> db.sql("INSERT INTO users VALUES (1)")).hasMessageContaining("users_pkey");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "replace", "append"})
    void whatTheUserBuiltSurvives(String mode) {
        db.sql(
                "CREATE TABLE users (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email VARCHAR(20) UNIQUE CHECK (email <> ''),"
                        + " plan TEXT NOT NULL DEFAULT 'free', shout TEXT GENERATED ALWAYS AS (upper(email)) STORED, serial SERIAL);"
                        + " CREATE INDEX ON users (plan); CREATE VIEW emails AS SELECT email FROM users; GRANT SELECT ON users TO PUBLIC");
        String built =
                "SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema UNION SELECT oid || relacl::text FROM pg_class"
                        + " WHERE oid = 'users'::regclass UNION SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'users'::regclass ORDER BY 1";
        List<String> before = db.sql(built);
        Schema wide = USERS.with(Column.of("plan", Type.TEXT)).with(Column.of("shout", Type.TEXT));

        db.sync(
                        Map.of("mode", mode),
                        Row.of(wide, 7, "a", "paid", "ignored"),
                        Row.builder(wide).set(0, 8).set(1, "b").build(0))
                .run();
        db.sql("INSERT INTO users (email) VALUES ('c')");

        assertThat(db.sql("SELECT id, email, plan, shout FROM users ORDER BY 1"))
                .containsExactly("7|a|paid|A", "8|b|free|B", "9|c|free|C");
        assertThat(db.sql("SELECT COUNT(*) FROM emails")).containsExactly("3");
        assertThat(db.sql(built)).isEqualTo(before);
    }

    @Test
    void anUpdateLeavesAloneARequiredValueThatItsRecordLacks() {
        db.sql("CREATE TABLE users (id INT PRIMARY KEY, email TEXT NOT NULL); INSERT INTO users VALUES (1, 'kept')");

        assertThat(db.rejections(Row.builder(USERS).set(0, 1).build(0), user(2, null)))
                .singleElement()
                .asString()
                .contains("NOT NULL");

        assertThat(db.sql("SELECT * FROM users")).containsExactly("1|kept");
    }

    @Test
    void anIdentityOutsideTheKeyIsNeverChanged() {
        db.sql("CREATE TABLE users (id INT GENERATED ALWAYS AS IDENTITY, email TEXT PRIMARY KEY)");
        Schema byEmail = USERS.withKey("email");
        db.load(Row.of(byEmail, 5, "a"));
        db.load(Row.of(byEmail, 5, "a"));

        assertThatThrownBy(() -> db.load(Row.of(byEmail, 6, "a"))).hasMessageContaining("GENERATED ALWAYS");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UNIQUE                                               | taken | "id":42
            UNIQUE DEFERRABLE INITIALLY DEFERRED                 | taken | "id":42
            REFERENCES known                                     | other | "id":42
            CHECK (email <> 'other')                             | other | (42, other)
            """)
    void aViolatedConstraintIsReportedWithItsRow(String constraint, String email, String row) {
        db.sql("CREATE TABLE known (email TEXT PRIMARY KEY); INSERT INTO known VALUES ('taken'), ('fine');"
                + " CREATE TABLE users (id INT PRIMARY KEY, email TEXT " + constraint
                + "); INSERT INTO users VALUES (1, 'taken')");

        assertThatThrownBy(() -> db.load(user(42, email), user(43, "fine")))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("users_email_", row)
                .hasMessageNotContaining("\n");
        assertThat(db.sql("SELECT id FROM users")).containsExactly("1");
        assertThat(db.tables()).noneMatch(name -> name.startsWith("tapline_staging"));
    }

    @Test
    void aReplacementNeverCascadesIntoAnotherTable() {
        db.sql(
                "CREATE TABLE users (id INT PRIMARY KEY, email TEXT); CREATE TABLE posts (author INT REFERENCES users ON DELETE CASCADE)");

        assertThatThrownBy(db.sync(Map.of("mode", "replace"), user(1, "a"))::run)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("posts", "mode upsert");
    }

    /** The property {@code tapline.rows} sets the table's size. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSmallUpsertDoesNotScanALargeTable(boolean repeats) {
        int size = Integer.getInteger("tapline.rows", 200_000);
        db.sql(
                "CREATE TABLE users (id INT PRIMARY KEY, email TEXT); INSERT INTO users SELECT n, 'old' FROM generate_series(1, "
                        + size + ") n;"
                        + " CREATE TABLE seen (rows BIGINT); CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO "
                        + db.schema
                        + ".seen SELECT pg_stat_get_xact_tuples_returned(TG_RELID) + pg_stat_get_xact_tuples_fetched(indexrelid) FROM pg_index"
                        + " WHERE indrelid = TG_RELID; RETURN NULL; END $$; CREATE TRIGGER note AFTER INSERT ON users EXECUTE FUNCTION note()");
        int records = size / 10_000;
        Row[] rows = IntStream.rangeClosed(repeats ? 0 : 1, records)
                .mapToObj(i -> user(Math.max(1, i) * 10_000L + 1, "new"))
                .toArray(Row[]::new);

        assertThat(db.load(rows).stream("users").table()).contains(new TableChanges(1, records - 1, 0, 0));

        assertThat(Long.parseLong(db.sql("SELECT MAX(rows) FROM seen").get(0))).isLessThan(10L * records);
    }

    @Test
    void aTableWhoseStatisticsCallItEmptyDoesNotHaveTheLoadScannedForEachRow() {
        int size = 2_000;
        db.sql("CREATE TABLE users (id INT PRIMARY KEY, email TEXT) WITH (autovacuum_enabled = off);"
                + " INSERT INTO users SELECT generate_series(1, 1000); DELETE FROM users");
        db.sql("ANALYZE users");
        db.sql(
                "CREATE TABLE seen (scans BIGINT); CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO "
                        + db.schema
                        + ".seen SELECT pg_stat_get_xact_numscans('tapline_latest'::regclass); RETURN NULL; END $$;"
                        + " CREATE TRIGGER note AFTER DELETE ON users EXECUTE FUNCTION note()");
        Row[] rows = IntStream.range(0, size + 100)
                .mapToObj(i -> i < size ? user(i, "new") : user(i - size, "new").asDelete())
                .toArray(Row[]::new);

        db.load(rows);

        assertThat(db.sql("SELECT COUNT(*) FROM users")).containsExactly(String.valueOf(size - 100));
        assertThat(Long.parseLong(db.sql("SELECT MAX(scans) FROM seen").get(0))).isLessThan(20);
    }

    @Test
    void aKeyWithoutAnIndexIsPointedOut() {
        db.sql("CREATE TABLE users (id INT, email TEXT)");

        assertThat(db.load(user(1, "a")).warnings()).singleElement().asString().contains("CREATE INDEX");
    }

    @Test
    void aLoadOfVeryManyPartsKeepsTheirOrder() {
        PostgresTarget target = db.target(Map.of());
        RunId run = new RunId("pipeline", "run");
        List<Load.Step> parts = new ArrayList<>();
        for (int i = 0; i < 205; i++) {
            try (PartWriter writer =
                    target.open(new Attempt(run, "a" + i, i, OptionalLong.empty()), USERS, bad -> {})) {
                writer.write(Batch.of(USERS, List.of(user(1, "part " + i))));
                parts.add(new Load.Part(USERS, OptionalLong.empty(), 1, writer.finish()));
            }
        }
        Load load = new Load(run, "load", "users", parts);
        target.prepare(load);
        target.commit(load);
        target.release(load);

        assertThat(db.sql("SELECT * FROM users")).containsExactly("1|part 204");
        assertThat(target.leftovers("pipeline")).isEmpty();
    }

    static Stream<Arguments> widenings() {
        return Stream.of(
                Arguments.of(single(Type.INT16, 7), single(Type.INTEGER, 1L << 40), "bigint", "7"),
                Arguments.of(single(Type.FLOAT, 0.1), single(Type.DOUBLE, 0.1 + 0.2), "double precision", "0.1"),
                Arguments.of(single(Type.text(2), "ab"), single(Type.text(9), "longer"), "character varying(9)", "ab"),
                Arguments.of(single(Type.text(2), "ab"), single(Type.INTEGER, 12345), "text", "ab"),
                Arguments.of(
                        single(Type.decimal(3, 1), new BigDecimal("1.5")),
                        single(Type.decimal(4, 3), new BigDecimal("1.234")),
                        "numeric(5,3)",
                        "1.500"),
                Arguments.of(
                        single(Type.UUID, new UUID(0, 1)),
                        single(Type.TEXT, "no uuid"),
                        "text",
                        new UUID(0, 1).toString()),
                Arguments.of(
                        single(Type.TIMESTAMP, Instant.ofEpochMilli(120)),
                        single(Type.TEXT, "soon"),
                        "text",
                        "1970-01-01T00:00:00.120Z"),
                Arguments.of(single(Type.TIME, LocalTime.NOON), single(Type.TEXT, "noon"), "text", "12:00:00"),
                Arguments.of(single(Type.BINARY, new byte[] {1, -1}), single(Type.TEXT, "bytes"), "text", "01ff"));
    }

    @ParameterizedTest
    @MethodSource("widenings")
    void aColumnOfTaplinesWidensInPlace(Row first, Row second, String type, String kept) {
        db.load(first);

        assertThat(db.load(second).schemaChanges()).singleElement().asString().contains("was widened");

        assertThat(db.columns("t")).containsExactly("c " + type);
        assertThat(db.sql("SELECT c FROM t")).hasSize(2).contains(kept);
    }

    @Test
    void aColumnUnderAViewKeepsItsTypeAndTakesWhatFits() {
        db.load(single(Type.INT16, 1));
        db.sql("CREATE VIEW report AS SELECT c FROM t");

        assertThat(db.rejections(single(Type.INTEGER, 2), single(Type.INTEGER, 70_000)))
                .singleElement()
                .asString()
                .contains("Drop report");

        assertThat(db.sql("SELECT c FROM report")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aNameFindsTheColumnThatDiffersOnlyInCase() {
        db.sql("CREATE TABLE users (\"ID\" INT PRIMARY KEY, \"eMail\" TEXT)");

        db.load(user(1, "a"));
        db.load(user(1, "b"));

        assertThat(db.sql("SELECT * FROM users")).containsExactly("1|b");
    }

    @Test
    void neitherAnotherCaseNorAGeneratedColumnIsADifference() {
        db.sql("CREATE TABLE users (\"ID\" INT PRIMARY KEY, email TEXT GENERATED ALWAYS AS ('own') STORED)");
        Sync sync = db.sync(Map.of(), user(1, "a"));
        sync.run();

        assertThat(sync.verify().isEqual()).isTrue();
    }

    @Test
    void aStreamIsNeverLoadedBesideATableThatDiffersOnlyInCase() {
        db.sql("CREATE TABLE users (id INT)");
        Row row = Row.of(Schema.of("Users", Column.of("id", Type.INTEGER)), 1);

        assertThatThrownBy(() -> db.load(row)).hasMessageContaining("table_name");

        db.sync(Map.of("tables", Map.of("Users", Map.of("table_name", "users"))), row)
                .run();
        assertThat(db.sql("SELECT * FROM users")).containsExactly("1");
    }

    @Test
    void aPartitionedTableTakesUpserts() {
        db.sql(
                "CREATE TABLE users (id INT PRIMARY KEY, email TEXT) PARTITION BY RANGE (id);"
                        + " CREATE TABLE low PARTITION OF users FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF users DEFAULT");
        db.load(user(1, "old"));

        assertThat(db.load(user(1, "new"), user(11, "new")).warnings()).isEmpty();

        assertThat(db.sql("SELECT * FROM users ORDER BY 1")).containsExactly("1|new", "11|new");
    }

    @Test
    void aPublicationOfAllTablesStopsNoLoad() {
        db.sql("CREATE PUBLICATION everything FOR ALL TABLES");
        try {
            for (int n : List.of(1, 2)) {
                db.sync(Map.of("mode", "replace"), single(Type.INTEGER, n)).run();
            }
        } finally {
            db.sql("DROP PUBLICATION everything");
        }

        assertThat(db.sql("SELECT c FROM t")).containsExactly("2");
    }
}
