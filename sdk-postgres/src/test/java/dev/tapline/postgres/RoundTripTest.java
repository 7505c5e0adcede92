package dev.tapline.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Loads generated schemas and awkward values, copies the table with the tap, and reads the copy. The properties {@code
 * tapline.schemas} and {@code tapline.seed} set how many there are, and which.
 */
class RoundTripTest {
    private static final List<String> NAMES = List.of(
            "order",
            "Name",
            "name",
            "a \"b\"",
            "it's",
            "?",
            "{d}",
            "back\\slash",
            "c0",
            "%s",
            "金额",
            "a.b",
            "$1",
            "é".repeat(31));
    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\t",
            "\n",
            "\r",
            "\\",
            "\\N",
            "\\.",
            "\"",
            "'",
            ",",
            "😀",
            "é",
            "NULL",
            "\u0001",
            "\uffff",
            "{}",
            "x".repeat(20_000));
    private static final List<Type> TYPES = Stream.concat(
                    Stream.of(Type.Kind.values()).map(Type::of),
                    Stream.of(
                            Type.INT16,
                            Type.INT32,
                            Type.FLOAT,
                            Type.UUID,
                            Type.LOCAL_TIMESTAMP,
                            Type.text(3),
                            Type.decimal(18, 0),
                            Type.decimal(18, 17),
                            Type.decimal(9, 2),
                            Type.decimal(60, 25)))
            .toList();
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    @RegisterExtension
    final TargetFixture first = new TargetFixture();

    @RegisterExtension
    final TargetFixture second = new TargetFixture();

    static LongStream seeds() {
        return LongStream.iterate(Long.getLong("tapline.seed", 1), seed -> seed + 1)
                .limit(Integer.getInteger("tapline.schemas", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatGoesInComesOutWithItsTypes(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Column> columns = new ArrayList<>(List.of(Column.of("id", Type.INTEGER)));
        NAMES.stream()
                .filter(name -> random.nextInt(5) > 0)
                .forEach(name -> columns.add(Column.of(name, pick(TYPES, random))));
        Schema schema = new Schema("t", columns, random.nextBoolean() ? List.of("id") : List.of());
        List<Row> rows = LongStream.range(0, 200)
                .mapToObj(id -> Row.of(
                        schema,
                        columns.stream()
                                .map(column -> column.name().equals("id")
                                        ? id
                                        : random.nextInt(8) == 0 ? null : value(column.type(), random))
                                .toArray()))
                .toList();

        // The second load meets a table that exists.
        first.load(rows.subList(0, 100).toArray(Row[]::new));
        assertThat(first.load(rows.subList(100, 200).toArray(Row[]::new)).schemaChanges())
                .isEmpty();
        copy(first, second.target(Map.of()));
        MemoryTarget memory = Targets.memory();
        copy(second, memory);

        assertThat(second.columns("t")).startsWith(first.columns("t").toArray(String[]::new));
        assertThat(comparable(schema, memory.rows("t"))).isEqualTo(comparable(schema, rows));
    }

    @Test
    void aTableOfPostgresOwnTypesIsCopiedIntoItsLike() {
        first.sql(
                "CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN code AS VARCHAR(3); CREATE TYPE pair AS (a INT, b TEXT);"
                        + " CREATE TABLE t (id INT PRIMARY KEY, ints INT[], texts TEXT[], times TIMESTAMPTZ[], blobs BYTEA[], docs JSONB[], moods mood[],"
                        + " mood mood, code code, pair pair, span INTERVAL, days DATERANGE, address INET, bits BIT(3), zoned TIMETZ, doc JSONB, pad CHAR(3), cash MONEY);"
                        + " INSERT INTO t VALUES (1, '{{1,NULL},{3,4}}', ARRAY['NULL', NULL, '', 'a\"b\\c'], '{2024-01-31T10:00:00.000001Z,infinity}',"
                        + " ARRAY['\\x00ff'::bytea, ''], ARRAY['{\"a\": [1]}'::jsonb, '\"text\"'], '{glad}', 'glad', 'abc', (1, 'x,y'), '-1 month 2 days 00:00:00.5',"
                        + " '[2024-01-01,)', '::1', '101', '10:00+05:30', 'null', 'a', 1.25); INSERT INTO t (id, ints) VALUES (2, '{}')");
        second.sql("CREATE TABLE t (LIKE " + first.schema + ".t INCLUDING ALL)");

        copy(first, second.target(Map.of()));
        second.sql("ALTER TABLE t DROP COLUMN _tapline_version");

        assertThat(second.sql("SELECT * FROM t ORDER BY id")).isEqualTo(first.sql("SELECT * FROM t ORDER BY id"));
    }

    @Test
    void aUniqueValueMayPassFromARemovedRowToANewOne() {
        first.sql("CREATE TABLE t (id INT PRIMARY KEY, email TEXT UNIQUE); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        second.sql("CREATE TABLE t (LIKE " + first.schema + ".t INCLUDING ALL, own SERIAL)");
        copy(first, second.target(Map.of()));
        List<String> kept = second.sql("SELECT own FROM t WHERE id = 2");
        first.sql("UPDATE t SET id = 3 WHERE id = 1");

        SyncReport report = copy(first, second.target(Map.of()));

        assertThat(second.sql("SELECT id, email FROM t ORDER BY 1")).containsExactly("2|b", "3|a");
        assertThat(second.sql("SELECT own FROM t WHERE id = 2")).isEqualTo(kept);
        assertThat(report.stream("t").table()).contains(new TableChanges(1, 1, 1, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE UNIQUE INDEX ON t (id)", "CREATE UNIQUE INDEX ON t (lower(email))"})
    void aStreamWithoutAKeyIsReadAgainIntoATableWithUniqueValues(String index) {
        first.sql("CREATE TABLE t (id INT, email TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        second.sql("CREATE TABLE t (id INT, email TEXT); " + index);
        copy(first, second.target(Map.of()));
        first.sql("UPDATE t SET email = 'c' WHERE id = 2");

        SyncReport report = copy(first, second.target(Map.of()));

        assertThat(second.sql("SELECT id, email FROM t ORDER BY 1")).containsExactly("1|a", "2|c");
        assertThat(report.stream("t").table()).contains(new TableChanges(2, 0, 2, 0));
    }

    @Test
    void roomForRowsWithoutAKeyIsNeverMadeThroughACascade() {
        first.sql("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)");
        second.sql("CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE notes (id INT REFERENCES t ON DELETE CASCADE)");
        copy(first, second.target(Map.of()));
        second.sql("INSERT INTO notes VALUES (1)");

        assertThatThrownBy(() -> copy(first, second.target(Map.of()))).hasMessageContaining("t_pkey");

        assertThat(second.sql("SELECT id FROM notes")).containsExactly("1");
    }

    @Test
    void aValuePassesToANewKeyWhereTheOnlyUniqueIndexIsNotTheKeys() {
        first.sql("CREATE TABLE t (id INT PRIMARY KEY, email TEXT); INSERT INTO t VALUES (1, 'a')");
        second.sql("CREATE TABLE t (id INT, email TEXT PRIMARY KEY)");
        copy(first, second.target(Map.of()));
        first.sql("UPDATE t SET id = 2");

        copy(first, second.target(Map.of()));

        assertThat(second.sql("SELECT id, email FROM t")).containsExactly("2|a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "query", "singer"})
    void aNewTableHasTheTypesThatEveryServerKnows(String way) {
        first.sql("""
                CREATE TABLE t (address INET PRIMARY KEY, ints INT[], texts TEXT[], times TIMESTAMPTZ[], locals TIMESTAMP[],
                  blobs BYTEA[], docs JSONB[], reals REAL[], amounts NUMERIC[], pads BPCHAR[], ids UUID[], spans INTERVAL[],
                  span INTERVAL, days DATERANGE, several INT4MULTIRANGE, bits VARBIT, zoned TIMETZ, doc JSON, words TSVECTOR, spot POINT);
                INSERT INTO t VALUES ('::1', '{{1,NULL},{3,4}}', ARRAY['NULL', NULL, '', 'a"b\\c'], '{2024-01-31T10:00:00.000001Z,infinity}',
                  '{2024-01-31 10:00,0044-03-15 BC}', ARRAY['\\x00ff'::bytea, ''], ARRAY['[1, 2]'::jsonb, '"text"', NULL, '{}'],
                  '{0.1,NaN,3.4028235e38}', '{1.10,NaN}', '{"ab "}', '{00000000-0000-0000-0000-00000000000a}', '{1 day}',
                  '-1 month 2 days 00:00:00.5', '[2024-01-01,)', '{[1,3),[5,7)}', '101', '10:00+05:30', '{"b":1.10,"a":[]}', 'a:1 b', '(0.1,2)');
                INSERT INTO t (address, ints, docs) VALUES ('10.0.0.1/8', '{}', '{}'), ('10.0.0.2', NULL, NULL)""");
        Map<String, Object> settings = SharedPostgres.SERVER.settings();
        settings.put("schema", first.schema);
        settings.put(
                "queries",
                Map.of(
                        "q",
                        Map.of("sql", "SELECT * FROM " + first.schema + ".t", "key_properties", List.of("address"))));
        String stream = way.equals("query") ? "q" : "t";

        for (String change : List.of("SELECT 1", "ALTER TABLE t ADD later INT8[] DEFAULT '{1}'")) {
            first.sql(change);
            try (Tap tap = Taps.postgres(PostgresConfig.fromMap(settings))) {
                Catalog catalog = tap.discover().select(stream);
                Sync sync = Sync.from(tap).to(second.target(Map.of())).withCatalog(catalog);
                if (way.equals("singer")) {
                    ByteArrayOutputStream lines = new ByteArrayOutputStream();
                    Sync.from(tap)
                            .to(Targets.singer(lines))
                            .withCatalog(catalog)
                            .run();
                    Sync.from(Taps.singer(new ByteArrayInputStream(lines.toByteArray())))
                            .to(second.target(Map.of()))
                            .run();
                } else {
                    sync.run();
                    assertThat(sync.verify().isEqual()).isTrue();
                }
            }
        }
        second.sql("ALTER TABLE " + stream + " DROP COLUMN _tapline_version");

        assertThat(second.columns(stream)).containsAll(first.columns("t"));
        assertThat(second.sql("SELECT * FROM " + stream + " ORDER BY 1"))
                .isEqualTo(first.sql("SELECT * FROM t ORDER BY 1"));
    }

    @Test
    void aTypeOfOneDatabaseOrOfAMaskedColumnBecomesText() {
        first.sql(
                "CREATE TYPE mood AS ENUM ('glad'); CREATE TABLE t (a mood, b mood[], c INET, d INET, e BIT(2), f CHAR(2)[]);"
                        + " INSERT INTO t VALUES ('glad', '{glad}', '::1', '::2', '10', '{ab}')");

        copy(first, second.target(Map.of()), Transforms.mask("c"), Transforms.rename("d", "kept"));

        assertThat(second.columns("t"))
                .startsWith("a text", "b text[]", "c text", "kept inet", "e bit varying", "f bpchar[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text); DROP TABLE x; --", "mood[]", "integer[]", "json"})
    void aNativeTypeThatIsUnknownOrDoesNotSuitTheValuesIsIgnored(String name) {
        first.load(Row.of(Schema.of("t", new Column("c", Type.TEXT, true, name)), "a"));

        assertThat(first.columns("t")).containsExactly("c text");
    }

    @Test
    void aTableIsLoadedIntoItselfOnlyOnRequest() {
        first.sql("CREATE TABLE t (id INT PRIMARY KEY, s TEXT); INSERT INTO t VALUES (1, 'a')");

        assertThatThrownBy(() -> copy(first, first.target(Map.of()), Transforms.mask("s")))
                .hasMessageContaining("the very table that it reads");
        assertThat(first.sql("SELECT * FROM t")).containsExactly("1|a");

        copy(first, first.target(Map.of("tables", Map.of("t", Map.of("table_name", "t")))), Transforms.mask("s"));
        assertThat(first.sql("SELECT s FROM t")).containsExactly("****");
    }

    private static SyncReport copy(TargetFixture from, Target to, Transform... transforms) {
        Map<String, Object> settings = SharedPostgres.SERVER.settings();
        settings.put("schema", from.schema);
        try (Tap tap = Taps.postgres(PostgresConfig.fromMap(settings))) {
            return Sync.from(tap)
                    .to(to)
                    .withCatalog(tap.discover().select("t"))
                    .map("t", transforms)
                    .run();
        }
    }

    private static Set<List<Object>> comparable(Schema schema, List<Row> rows) {
        assertThat(rows).hasSize(200);
        return rows.stream()
                .map(row -> schema.names().stream()
                        .map(row::get)
                        .map(value -> value instanceof BigDecimal number
                                ? number.stripTrailingZeros()
                                : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value)
                        .toList())
                .collect(Collectors.toSet());
    }

    private static Object value(Type type, SplittableRandom random) {
        long day = pick(List.of(FIRST_DAY, LAST_DAY, -1L, random.nextLong(FIRST_DAY, LAST_DAY)), random);
        LocalTime time = LocalTime.ofNanoOfDay(
                1_000 * pick(List.of(0L, 86_399_999_999L, random.nextLong(86_400_000_000L)), random));
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER ->
                pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, random.nextLong()), random)
                        >> (Long.SIZE - type.width());
            case DECIMAL -> decimal(type, random);
            case DOUBLE ->
                type.equals(Type.FLOAT)
                        ? pick(
                                List.of(Double.NaN, 0.1, -0.0, 3.4028235e38, random.nextInt(-99_999, 99_999) / 100.0),
                                random)
                        : pick(
                                List.of(
                                        Double.MIN_VALUE,
                                        Double.MAX_VALUE,
                                        Double.NEGATIVE_INFINITY,
                                        -0.0,
                                        Double.longBitsToDouble(random.nextLong())),
                                random);
            case TEXT ->
                type.equals(Type.UUID)
                        ? new UUID(random.nextLong(), random.nextLong())
                        : type.width() > 0 ? pick(List.of("", "😀😀😀", "a  "), random) : text(random);
            case DATE -> LocalDate.ofEpochDay(day);
            case TIME -> time;
            case TIMESTAMP -> LocalDate.ofEpochDay(day).atTime(time).toInstant(ZoneOffset.UTC);
            case BINARY -> text(random).replace('\u0001', '\0').getBytes(UTF_8);
            case JSON ->
                Json.of(List.of(
                        Map.of(pick(NAMES, random), text(random)),
                        random.nextLong(),
                        new BigDecimal("0.12345678901234567890123456789")));
        };
    }

    private static BigDecimal decimal(Type type, SplittableRandom random) {
        int digits = 1 + random.nextInt(type.precision() == 0 ? pick(List.of(5, 18, 300), random) : type.precision());
        String unscaled = random.ints(digits, 0, 10)
                .mapToObj(digit -> pick(List.of("0", "9", "" + digit), random))
                .collect(Collectors.joining());
        BigDecimal number =
                new BigDecimal(new BigInteger(unscaled), type.precision() == 0 ? random.nextInt(-9, 40) : type.scale());
        return random.nextBoolean() ? number : number.negate();
    }

    private static String text(SplittableRandom random) {
        return Stream.generate(() -> pick(PIECES, random))
                .limit(random.nextInt(4))
                .collect(Collectors.joining());
    }

    private static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
