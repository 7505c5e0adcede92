package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.testkit.postgres.internal.TextQuery;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TapValuesTest extends TapFixture {
    private static final boolean HAS_ANY_SCALE = !POSTGRES.query(
                    "SELECT 1 WHERE current_setting('server_version_num')::int >= 150000")
            .isEmpty();

    /** A column's type, a value in SQL, its type in Tapline and its JSON. */
    private static final List<List<String>> VALUES = """
            boolean | true | boolean | true
            smallint | -32768 | int16 | -32768
            integer | 2147483647 | int32 | 2147483647
            bigint | 9007199254740993 | integer | 9007199254740993
            bigint | '-9223372036854775808' | integer | -9223372036854775808
            numeric | 1234567890123456789012345678901234567890.0100 | decimal | 1234567890123456789012345678901234567890.0100
            numeric | -0.50 | decimal | -0.50
            numeric(12,2) | 9999999999.99 | decimal(12,2) | 9999999999.99
            numeric(60,20) | 0.1 | decimal(60,20) | 0.10000000000000000000
            numeric(3,-2) | 12300 | decimal(5,0) | 12300
            numeric(2,4) | 0.0012 | decimal(4,4) | 0.0012
            real | 0.1 | float | 0.1
            real | 'NaN' | float | "NaN"
            float8 | 0.30000000000000004 | double | 0.30000000000000004
            float8 | '-Infinity' | double | "-Infinity"
            text | E'a\\tb\\n\\\\N\\r\\b\\f\\x0b é😀' | text | "a\\tb\\n\\\\N\\r\\b\\f\\u000B é😀"
            text | '\\N' | text | "\\\\N"
            text | '' | text | ""
            varchar(3) | 'ééé' | text(3) | "ééé"
            char(3) | 'a' | text(3) | "a  "
            uuid | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' | uuid | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
            bytea | '\\x005cff' | binary | "005cff"
            bytea | '' | binary | ""
            date | '0001-01-01' | date | "0001-01-01"
            time | '23:59:59.999999' | time | "23:59:59.999999"
            timetz | '10:00+05' | text | "10:00:00+05:00"
            timestamp | '1582-10-10 02:30:00.000001' | local_timestamp | "1582-10-10T02:30:00.000001Z"
            timestamptz | '1890-03-31 02:30+02' | timestamp | "1890-03-31T00:30:00Z"
            interval | '-1 year 2 days 3.5 seconds' | text | "-1 years +2 days 00:00:03.5"
            json | '{"b": 1.10, "a": [9007199254740993]}' | json | {"b":1.10,"a":[9007199254740993]}
            jsonb | '"x\\ny"' | json | "x\\ny"
            int[] | '{{1,NULL},{3,4}}' | json | [[1,null],[3,4]]
            int[] | '{}' | json | []
            numeric[] | '{1.10,NaN}' | json | [1.10,"NaN"]
            text[] | ARRAY['NULL', NULL, '', 'a,"}\\'] | json | ["NULL",null,"","a,\\"}\\\\"]
            timestamptz[] | '{"2024-01-31 10:00+01",infinity}' | json | ["2024-01-31T09:00:00Z","infinity"]
            timestamp[] | '{"2024-01-31 10:00"}' | json | ["2024-01-31T10:00:00Z"]
            jsonb[] | ARRAY['{"a": true}'::jsonb] | json | [{"a":true}]
            bytea[] | ARRAY['\\x01'::bytea] | json | ["01"]
            box[] | '{(1,1),(0,0);(2,2),(0,0)}' | text | "{(1,1),(0,0);(2,2),(0,0)}"
            mood | 'so so' | text | "so so"
            mood[] | '{"so so"}' | json | ["so so"]
            cents | 1.5 | decimal(8,2) | 1.50
            cents_again | 1.5 | decimal(8,2) | 1.50
            pair | ROW(1, 'a b') | text | "(1,\\"a b\\")"
            tstzrange | '[2024-01-31 01:00+01,)' | text | "[\\"2024-01-31 00:00:00+00\\",)"
            inet | '10.0.0.1/8' | text | "10.0.0.1/8"
            bit(1) | B'1' | text | "1"
            oid | 4294967295 | text | "4294967295"
            """.lines()
            .filter(line -> HAS_ANY_SCALE || !line.matches("numeric\\((3,-2|2,4).*"))
            .map(line -> List.of(line.split(" \\| ", -1)))
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"whole", "incremental", "query", "preview"})
    void everyTypeComesThroughExactly(String way) {
        sql("CREATE TYPE mood AS ENUM ('so so'); CREATE TYPE pair AS (a int, b text);"
                + " CREATE DOMAIN cents AS numeric(8,2); CREATE DOMAIN cents_again AS cents;"
                + IntStream.range(0, VALUES.size())
                        .mapToObj(i -> "c" + i + " " + VALUES.get(i).get(0))
                        .collect(Collectors.joining(", ", "CREATE TABLE t (id int, ", ");"))
                + VALUES.stream()
                        .map(value -> value.get(1))
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES (1, ", ");"))
                + "INSERT INTO t (id) VALUES (2)");
        PostgresTap tap = tap(Map.of("queries", Map.of("q", Map.of("sql", "SELECT * FROM " + schema + ".t"))));

        List<Row> rows = switch (way) {
            case "whole" -> read(tap, stream -> stream);
            case "incremental" -> read(tap, stream -> stream.incremental("id"));
            case "query" -> Taps.rows(tap, "q").toList();
            default -> tap.preview("t", 5);
        };

        assertThat(rows).hasSize(2);
        for (int i = 0; i < VALUES.size(); i++) {
            List<String> value = VALUES.get(i);
            assertThat(rows.get(0).schema().column("c" + i).type())
                    .as(value.get(0))
                    .hasToString(value.get(2));
            assertThat(rows.get(0).toJson().get("c" + i)).as(value.get(0)).isEqualTo(Json.parse(value.get(3)));
            assertThat(rows.get(1).get("c" + i)).isNull();
        }
    }

    @Test
    void longValuesAndRandomFloatsAreExact() {
        sql(
                "SELECT setseed(0.5); CREATE TABLE t AS SELECT id, (random() * 10 ^ (id % 70 - 35))::real AS r,"
                        + " CASE WHEN id = 2 THEN '-0' WHEN id % 2 = 0 THEN round((random() - 0.5) * 10 ^ (id % 19)) / 10 ^ (id % 17)"
                        + " ELSE random() * 10 ^ (id % 600 - 300) END AS d, CASE id WHEN 1 THEN repeat('é\\', 50000) END AS s,"
                        + " CASE id WHEN 1 THEN (repeat('7', 3000) || '.5')::numeric END AS n FROM generate_series(1, 3000) id");

        List<Row> rows = read(tap(), stream -> stream);

        assertThat(rows.stream().map(row -> List.of(row.get("r", Double.class).floatValue(), row.get("d"))))
                .containsExactlyElementsOf(sql("SELECT r, d FROM t").stream()
                        .map(row -> List.of(Float.valueOf(row.get(0)), Double.valueOf(row.get(1))))
                        .map(List::<Object>copyOf)
                        .toList());
        assertThat(rows.get(0).get("s")).isEqualTo("é\\".repeat(50_000));
        assertThat(rows.get(0).get("n")).isEqualTo(new BigDecimal("7".repeat(3000) + ".5"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "numeric | NaN",
                "numeric(5,1) | NaN",
                "numeric | -Infinity",
                "timestamp | infinity",
                "timestamptz | -infinity",
                "timestamptz | 0044-03-15 00:00:00+00 BC",
                "date | 10000-01-01",
                "time | 24:00:00",
                "int[] | [0:1]={1,2}"
            })
    void aValueThatNoDestinationHoldsIsABadRecordAndNeverNull(String type, String value) {
        sql("CREATE TABLE t (id int PRIMARY KEY, s text, v " + type + ");"
                + " INSERT INTO t VALUES (1, 'a', NULL), (2, 'b', '" + value + "'), (3, 'c', NULL)");
        PostgresTap tap = tap();
        assertThatThrownBy(() -> read(tap, stream -> stream)).hasMessageContainingAll("id = 2", "column v", value);

        for (Catalog catalog :
                List.of(tap.discover().select("t"), tap.discover().select("t", s -> s.incremental("id")))) {
            List<BadRecord> bad = new ArrayList<>();
            MemoryTarget target = Targets.memory();
            sync(tap, catalog, target).onBadRecord(bad::add).run();
            assertThat(target.rows("t")).extracting(row -> row.get("s")).containsExactly("a", "c");
            assertThat(bad)
                    .singleElement()
                    .satisfies(record -> assertThat(record.values().textAt("v")).contains(value));
        }
    }

    @Test
    void aColumnThatIsNotNullMayHoldJsonsNull() {
        sql("CREATE TABLE t (id int, v jsonb NOT NULL); INSERT INTO t VALUES (1, 'null')");
        assertThat(read(tap(), stream -> stream)).singleElement().hasToString("{\"id\":1,\"v\":null}");
        assertThat(read(tap(), stream -> stream.incremental("id"))).hasSize(1);
    }

    @Test
    void aRolesSettingsChangeNoValueAndAPoolGetsItsOwnBack() throws SQLException {
        sql(
                "CREATE TABLE t AS SELECT timestamptz '2024-01-31 10:00Z' AS at, '\\x01'::bytea AS b, interval '1 day' AS i");
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(POSTGRES.dataSource());
            pool.setMaximumPoolSize(1);
            pool.setConnectionInitSql(
                    "SET timezone TO 'Asia/Kathmandu'; SET bytea_output TO escape;" + " SET intervalstyle TO iso_8601");
            PostgresTap tap = open(
                    PostgresConfig.builder().dataSource(pool).schemas(schema).build());

            assertThat(read(tap, stream -> stream))
                    .singleElement()
                    .hasToString("{\"at\":\"2024-01-31T10:00:00Z\",\"b\":\"01\",\"i\":\"1 day\"}");
            assertThat(TextQuery.run(pool::getConnection, "SHOW bytea_output")).containsExactly(List.of("escape"));
        }
    }
}
