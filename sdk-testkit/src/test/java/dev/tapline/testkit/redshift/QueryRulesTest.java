package dev.tapline.testkit.redshift;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryRulesTest extends RedshiftFixture {
    @BeforeEach
    void createTables() throws SQLException {
        run("CREATE TABLE t (id int, v varchar(4), b boolean); CREATE TABLE u (id int, v varchar(4))");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING => ON CONFLICT
            INSERT INTO t VALUES (1) RETURNING id => RETURNING
            DELETE FROM t RETURNING id => RETURNING
            INSERT INTO t AS x VALUES (1) => alias
            DELETE FROM t x WHERE x.id = 1 => alias
            DELETE FROM t AS x USING u WHERE x.id = u.id => alias
            WITH d AS (DELETE FROM t) SELECT 1 => DELETE
            UPDATE t SET (id, v) = (1, 'a') => not supported
            SELECT DISTINCT ON (id) id FROM t => DISTINCT ON
            SELECT * FROM t FOR UPDATE => FOR UPDATE
            SELECT * FROM t WHERE id IS DISTINCT FROM 1 => IS DISTINCT FROM
            SELECT * FROM t WHERE id IS NOT DISTINCT FROM 1 => IS NOT DISTINCT FROM
            SELECT count(*) FILTER (WHERE b) FROM t => FILTER
            SELECT * FROM t, LATERAL (SELECT t.id) x => LATERAL
            SELECT * FROM (VALUES (1)) x(a) => VALUES
            SELECT * FROM t FETCH FIRST 1 ROWS ONLY => FETCH FIRST
            SELECT sum(id) OVER (ORDER BY id) FROM t => frame clause
            SELECT 1 FROM t WHERE EXISTS (SELECT 1 FROM u WHERE EXISTS (SELECT 1 FROM u x WHERE x.id = t.id)) => correlated
            SELECT 1 FROM t LEFT JOIN u ON u.id = (SELECT max(x.id) FROM u x WHERE x.id = t.id) => correlated
            UPDATE t SET id = (SELECT rank() OVER (ORDER BY u.id) FROM u WHERE u.id = t.id) => correlated
            SELECT ARRAY[1] => array constructor
            SELECT v->>'a' FROM t => "->"
            SELECT E'a' => E'' string
            SELECT string_agg(v, ',') FROM t => string_agg
            SELECT pg_advisory_lock(1) => pg_advisory_lock
            INSERT INTO t SELECT generate_series(1, 2) => generate_series
            SELECT '{}'::jsonb => "jsonb"
            SELECT json '{}' => "json"
            SELECT CAST(v AS uuid) FROM t => "uuid"
            SELECT b::varchar FROM t => cannot cast type boolean
            SELECT CAST(b AS varchar(5)) FROM t => cannot cast type boolean
            UPDATE t SET v = b => cannot cast type boolean
            SELECT json_parse('{') => json
            SELECT dateadd(eon, 1, getdate()) => Invalid datetime part
            SAVEPOINT s => SAVEPOINT
            ROLLBACK TO SAVEPOINT s => SAVEPOINT
            LOCK t IN EXCLUSIVE MODE => LOCK with a mode
            TRUNCATE t, u => syntax error
            SET lock_timeout = 1 => unrecognized configuration parameter
            UNLOAD ('SELECT 1') TO 's3://b/k' PARQUET => limit of LocalRedshift
            MERGE INTO t USING u ON true WHEN MATCHED THEN DELETE => limit of LocalRedshift
            INSERT INTO t (v) VALUES ('ééé') => value too long for type character varying(4)
            INSERT INTO t (v) VALUES ('a'); UPDATE t SET v = '😀a' => value too long
            """)
    void refuses(String sql, String message) {
        assertRefused(sql, message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            'a\\\\b\\'c\\101''' => a\\b'cA'
            length('\\n\\t') => 2
            $$it's; \\n$$ => it's; \\n
            1 /* ; ON CONFLICT */ + 2 -- RETURNING => 3
            count(*) FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.id = t.id) => 0
            'FOR UPDATE' => FOR UPDATE
            json_parse('{"b": [1.50, "x y"], "a": null}') => {"b":[1.50,"x y"],"a":null}
            json_serialize(json_parse(' [ 1 ] ')) => [1]
            '{"a":1}'::super, json_typeof('[]'::super) => "{\\"a\\":1}"|string
            json_parse('"a"')::varchar, json_parse('{}')::varchar, json_parse('7')::int, 7::super => a|<null>|7|7
            from_hex('6162'), to_hex(from_hex('f')), 'ab'::varbyte, from_hex('6162')::varchar => 6162|0f|6162|ab
            to_hex(255), len('é'), nvl(NULL, 2), true::bigint => ff|1|2|1
            dateadd(day, 1, '2020-02-28'::date), dateadd('qtr', -1, '2020-05-01') => 2020-02-29 00:00:00|2020-02-01 00:00:00
            datediff(year, '2019-12-31', '2020-01-01'), datediff(h, '2020-01-01', '2020-01-02') => 1|24
            getdate() = date_trunc('second', getdate()), datediff(day, sysdate, sysdate) => t|0
            1.5::decimal, length(repeat('a', 300)::varchar(max)) => 2|300
            'a '::varchar = 'a'::varchar, 'a'::char(3) = 'a'::varchar => t|t
            row_number() OVER (ORDER BY 1), sum(2) OVER (ORDER BY 1 ROWS UNBOUNDED PRECEDING) => 1|2
            """)
    void evaluates(String expressions, String row) throws SQLException {
        assertThat(rows("SELECT " + expressions)).containsExactly(row);
    }

    @Test
    void mergesByJoinsThatIgnoreTrailingSpaces() throws SQLException {
        run("INSERT INTO t (id, v) VALUES (1, 'a'), (2, 'b'), (3, 'c'); INSERT INTO u VALUES (1, 'a '), (9, 'b')");
        run("LOCK TABLE t, u");
        run("DELETE FROM t USING u AS s WHERE t.v = s.v AND s.id = 1");
        run("UPDATE t AS x SET id = u.id FROM u WHERE x.v = u.v");
        run("DELETE t WHERE id = 3");
        assertThat(rows("SELECT id, v FROM t")).containsExactly("9|b");
    }

    @Test
    void groupsIgnoreTrailingSpacesWhichAreStillStored() throws SQLException {
        run("INSERT INTO u VALUES (1, 'a'), (2, 'a  '), (3, 'B')");
        assertThat(rows("SELECT row_number() OVER (PARTITION BY v ORDER BY id), v FROM u ORDER BY v, id"))
                .containsExactly("1|B", "1|a", "2|a  ");
        assertThat(rows("SELECT count(*) FROM u GROUP BY v ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void remembersSettings() throws SQLException {
        run("SET query_group TO 'etl'; SET statement_timeout = 0; SET enable_case_sensitive_identifier TO false");
        assertThat(rows("SHOW query_group")).containsExactly("etl");
    }
}
