package dev.tapline.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Row;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Tap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class H2Test extends AnyDatabase {
    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";

    @Override
    Map<String, Object> settings() {
        return Map.of("jdbc_url", url, "user", "sa", "password", "Secret123");
    }

    @AfterEach
    void dropDatabase() {
        execute("SHUTDOWN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            BOOLEAN | FALSE | false
            TINYINT | -128 | -128
            BIGINT | 9223372036854775807 | 9223372036854775807
            DECIMAL(30,10) | 12345678901234567890.0123456789 | 12345678901234567890.0123456789
            DECFLOAT | 1.25 | 1.25
            REAL | 0.1 | 0.1
            DOUBLE PRECISION | 'NaN' | "NaN"
            CLOB | 'é' | "é"
            BLOB | X'00ff' | "00ff"
            UUID | '123e4567-e89b-12d3-a456-426614174000' | "123e4567-e89b-12d3-a456-426614174000"
            JSON | JSON '{"a":[1]}' | {"a":[1]}
            DATE | '1582-10-10' | "1582-10-10"
            DATE | '12345-01-01' | bad
            TIME(9) | '01:02:03.000000004' | "01:02:03.000000004"
            TIMESTAMP | '2024-03-10 02:30:00' | "2024-03-10T02:30:00Z"
            TIMESTAMP WITH TIME ZONE | '2024-01-01 12:00:00+02' | "2024-01-01T10:00:00Z"
            INTEGER ARRAY | ARRAY[1, 2] | "[1, 2]"
            """)
    void readsEachType(String type, String literal, String json) {
        assertReads(type, literal, json);
    }

    @Test
    void theManualsExample(@TempDir Path folder) {
        execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, updated_at TIMESTAMP, card_number VARCHAR)",
                "CREATE TABLE customers (id INT)",
                "INSERT INTO orders VALUES (1, '2024-01-01', '4111')");
        MemoryTarget target = Targets.memory();
        Path stateFile = folder.resolve("state.json");
        try (HikariDataSource dataSource = pool()) {
            // snippet: jdbc-tap
            try (var tap = Taps.jdbc(dataSource)) {
                Catalog catalog = tap.discover()
                        .select("orders", s -> s.incremental("updated_at").exclude("card_number"))
                        .select("customers");
                Sync.from(tap)
                        .to(target)
                        .withCatalog(catalog)
                        .withState(StateStores.file(stateFile))
                        .run();
            }
            // end snippet
        }

        assertThat(target.rows("orders"))
                .map(Row::toString)
                .containsExactly("{\"id\":1,\"updated_at\":\"2024-01-01T00:00:00Z\"}");
    }

    @Test
    void aBookmarkKeepsItsNanosecondsAndItsZone() {
        execute(
                "CREATE TABLE t (id INT, k TIMESTAMP(9) WITH TIME ZONE)",
                "INSERT INTO t VALUES (1, '2024-01-01 12:00:00.000000007+02')");
        assertThat(increment()).containsExactly(1L);
        assertThat(increment()).isEmpty();
        execute("INSERT INTO t VALUES (2, '2024-01-01 05:00:00.000000008-05')");
        assertThat(increment()).containsExactly(2L);
    }

    @Test
    void readsSeveralSchemasWhoseNamesArePatterns() {
        execute("CREATE SCHEMA a_b", "CREATE SCHEMA axb", "CREATE TABLE a_b.t (x INT)", "CREATE TABLE axb.t (y INT)");

        try (Tap tap = tap(Map.of("schemas", List.of("a_b", "axb")))) {
            assertThat(tap.discover().streams())
                    .map(stream -> stream.name() + stream.schema().names())
                    .containsExactly("t[x]", "axb__t[y]");
        }
    }

    @Test
    void saysWhatIsWrongWithAConfigAndShowsNoSecret(@TempDir Path folder) {
        execute("SELECT 1");
        Map.of(
                        Map.of("password", "Wrong456"),
                        "the user or password is wrong",
                        Map.of("jdbc_url", "jdbc:acme://me:Wrong456@localhost/db"),
                        "TAPLINE_CLASSPATH",
                        Map.of(
                                "jdbc_url",
                                "jdbc:h2:" + folder.resolve("typo")
                                        + ";CIPHER_PASSWORD=Wrong456;IGNORE_UNKNOWN_SETTINGS=TRUE"),
                        "Check jdbc_url")
                .forEach((settings, advice) -> {
                    try (Tap tap = tap(settings)) {
                        assertThatThrownBy(tap::discover)
                                .isInstanceOf(ConfigException.class)
                                .hasMessageContaining(advice)
                                .hasMessageNotContaining("Wrong456");
                        assertThat(tap.toString()).doesNotContain("Wrong456");
                    }
                });
        assertThatThrownBy(() -> JdbcConfig.fromMap(Map.of())).hasMessageContaining("jdbc_url");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:oracle:thin:me/Secret123@localhost:1521/db",
                "jdbc:mysql://me:Secret123@localhost/db",
                "jdbc:mysql://address=(host=localhost)(password=Secret123)/db",
                "jdbc:db2://localhost:50000/db:password=Secret123;",
                "jdbc:teradata://localhost/USER=me,PASSWORD=Secret123",
                "jdbc:sqlserver://localhost;password=Secret123"
            })
    void aConfigPrintsNoPasswordOfAUrl(String withPassword) {
        assertThat(JdbcConfig.builder().jdbcUrl(withPassword).build().toString())
                .doesNotContain("Secret123");
    }
}
