package dev.tapline.jdbc;

import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresTest extends AnyDatabase {
    @RegisterExtension
    static final LocalPostgres SERVER = LocalPostgres.start();

    @BeforeEach
    void emptyDatabase() {
        SERVER.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    @Override
    Map<String, Object> settings() {
        return Map.of("jdbc_url", SERVER.jdbcUrl(), "user", SERVER.user(), "password", SERVER.password());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            boolean | false | false
            numeric | 1.25 | 1.25
            numeric | 'NaN' | bad
            bit(2) | B'10' | "10"
            bytea | decode('00ff', 'hex') | "00ff"
            jsonb | '[1]' | [1]
            timestamptz | '2024-01-01 12:00+02' | "2024-01-01T10:00:00Z"
            timestamp | 'infinity' | bad
            date | '0044-03-15 BC' | bad
            int[] | '{1,2}' | "{1,2}"
            """)
    void readsEachType(String type, String literal, String json) {
        assertReads(type, literal, json);
    }
}
