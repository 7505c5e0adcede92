package dev.tapline.postgres;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What becomes of values, in Tapline's columns and in the user's. */
class TargetValuesTest {
    @RegisterExtension
    final TargetFixture db = new TargetFixture();

    private static Row single(Type type, Object value) {
        return Row.of(Schema.of("t", Column.of("c", type)), value);
    }

    static Stream<Arguments> unstorable() {
        return Stream.of(
                Arguments.of(Type.TEXT, "a\0b", "NUL"),
                Arguments.of(Type.TEXT, "a\ud83d", "surrogate"),
                Arguments.of(Type.JSON, Json.object().with("a", List.of("\0")), "NUL"),
                Arguments.of(Type.TIMESTAMP, Instant.ofEpochSecond(0, 1), "microsecond"),
                Arguments.of(Type.TIME, LocalTime.ofNanoOfDay(1), "microsecond"),
                Arguments.of(Type.TIMESTAMP, Instant.parse("+294277-01-01T00:00:00Z"), "range"),
                Arguments.of(Type.DATE, LocalDate.of(-4713, 11, 23), "range"));
    }

    @ParameterizedTest
    @MethodSource("unstorable")
    void aValueThatNoColumnHoldsIsABadRecord(Type type, Object value, String reason) {
        assertThat(db.rejections(single(type, null), single(type, value), single(type, null)))
                .singleElement()
                .asString()
                .contains(reason);

        assertThat(db.sql("SELECT c FROM t")).containsExactly("null", "null");
    }

    @Test
    void invalidCharactersAreReplacedOnRequest() {
        db.sync(Map.of("invalid_characters", "replace"), single(Type.TEXT, "a\0b"))
                .run();

        assertThat(db.sql("SELECT c FROM t")).containsExactly("a\ufffdb");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            VARCHAR(2)     | text      | 😀é                                   | 😀é                                   | abc
            VARCHAR(2)     | text      | a                                    | a                                    | ~a  ~
            short          | text      | ab                                   | ab                                   | abc
            CHAR(2)        | text      | éé                                   | éé                                   | abc
            VARCHAR(2)     | integer   | 12                                   | 12                                   | 123
            SMALLINT       | integer   | 32767                                | 32767                                | 32768
            INT            | text      | 12                                   | 12                                   | twelve
            NUMERIC(4,2)   | decimal   | 12.340                               | 12.34                                | 1.239
            NUMERIC(4,2)   | double    | 12.5                                 | 12.50                                | 100
            REAL           | double    | 1234.56                              | 1234.56                              | 0.30000000000000004
            FLOAT8         | integer   | 9007199254740992                     | 9.007199254740992e+15                | 9007199254740993
            TIMESTAMP(0)   | timestamp | 2024-01-31T10:00:00Z                 | 2024-01-31 10:00:00                  | 2024-01-31T10:00:00.5Z
            TIME(3)        | time      | 10:00:00.001                         | 10:00:00.001                         | 10:00:00.0001
            UUID           | text      | 00000000-0000-0000-0000-00000000000A | 00000000-0000-0000-0000-00000000000a | none
            mood           | text      | glad                                 | glad                                 | cross
            JSONB          | text      | {"a":1}                              | {"a": 1}                             | {a
            BYTEA          | text      | 01ff                                 | \\x01ff                              | xyz
            INET           | text      | 10.0.0.1                             | 10.0.0.1                             |
            INT[]          | json      | [[1,null],[3,4]]                     | {{1,NULL},{3,4}}                     |
            SMALLINT[]     | json      | [32767]                              | {32767}                              | [[1],[32768]]
            NUMERIC(4,2)[] | json      | [1.230,"NaN"]                        | {1.23,NaN}                           | [1,1.239]
            REAL[]         | json      | [0.1]                                | {0.1}                                | [0.30000000000000004]
            DATE[]         | json      | ["2024-01-31","infinity"]            | {2024-01-31,infinity}                | ["2024-01-31T10:00:00Z"]
            TIME(0)[]      | json      | ["10:00:00"]                         | {10:00:00}                           | ["10:00:00.5"]
            JSONB[]        | json      | [[1,2],[3,4]]                        | {"[1, 2]","[3, 4]"}                  |
            INT[]          | text      | {1,2}                                | {1,2}                                |
            BYTEA[]        | json      | ["01ff",null]                        | {"\\\\x01ff",NULL}                   |
            TEXT           | binary    | 01ff                                 | 01ff                                 |
            """)
    void aColumnOfTheUsersTakesWhatItHoldsExactly(
            String column, String declared, String fits, String stored, String beyond) {
        db.sql("CREATE TYPE mood AS ENUM ('glad', 'sad'); CREATE DOMAIN short AS VARCHAR(2); CREATE TABLE t (c "
                + column + ")");
        Type type = Type.parse(declared);
        Row[] rows = Stream.of(fits, beyond)
                .filter(Objects::nonNull)
                .map(text -> single(type, requireNonNull(Casts.to(type, text))))
                .toArray(Row[]::new);

        assertThat(db.rejections(rows)).hasSize(rows.length - 1).allMatch(reason -> reason.contains("cannot hold"));

        assertThat(db.sql("SELECT c FROM t")).containsExactly(stored);
    }

    @Test
    void aTypeThatOnlyPostgresKnowsIsNeverCut() {
        db.sql("CREATE TABLE t (c BIT(2))");

        assertThatThrownBy(() -> db.load(single(Type.TEXT, "101")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("bit");
    }

    @Test
    void aBareNumberIsNoInterval() {
        db.sql("CREATE TABLE t (c INTERVAL)");

        assertThatThrownBy(() -> db.load(single(Type.INTEGER, 5))).hasMessageContaining("column c is interval");
    }

    @Test
    void aDefinedColumnIsCheckedBeforeItExists() {
        Map<String, ?> settings = Map.of(
                "tables",
                Map.of("t", Map.of("column_definitions", Map.of("c", "NUMERIC(4,1) NOT NULL", "tags", "TEXT[]"))));
        List<BadRecord> bad = new ArrayList<>();

        db.sync(settings, single(Type.TEXT, "1.5"), single(Type.TEXT, "1.55"), single(Type.TEXT, null))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad).hasSize(2);
        assertThat(db.columns("t")).containsExactly("c numeric(4,1)", "tags text[]");
    }
}
