package dev.tapline.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Providers;
import dev.tapline.spi.Tap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteTest extends AnyDatabase {
    @TempDir
    Path folder;

    @Override
    Map<String, Object> settings() {
        return Map.of("jdbc_url", "jdbc:sqlite:" + folder.resolve("shop.db"));
    }

    /** Any other decimal type is stored as a double. */
    @Override
    String exactDecimal() {
        return "DECIMAL TEXT";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INTEGER | 9223372036854775807 | 9223372036854775807
            INTEGER | 'abc' | bad
            INTEGER | 1.5 | bad
            DECIMAL(4,1) | 19.995 | 19.995
            REAL | 0.1 + 0.2 | 0.30000000000000004
            REAL | 'NaN' | bad
            BOOLEAN | 1 | true
            BOOLEAN | 4 | bad
            VARCHAR(2) | 'longer' | "longer"
            TEXT | X'ff' | bad
            ~~ | 7 | "7"
            BLOB | X'00ff' | "00ff"
            DATE | '2024-02-29' | "2024-02-29"
            DATETIME | '2024-01-01T12:00:00+02:00' | "2024-01-01T10:00:00Z"
            DATETIME | 1700000000 | bad
            """)
    void readsEachType(String type, String literal, String json) {
        assertReads(type, literal, json);
    }

    @Test
    void timesAreInOrderHoweverTheyAreSpelt() {
        execute(
                "CREATE TABLE t (id INT, k DATETIME NOT NULL)",
                "INSERT INTO t VALUES (1, '2024-01-01T12:00:00.9999Z')");
        assertThat(increment()).containsExactly(1L);

        execute("INSERT INTO t VALUES (2, '2024-01-01 13:00'), (3, '2024-01-01 07:00:00.99995-05:00'),"
                + " (4, '2024-01-02'), (5, 'soon'), (6, 2470000.5)");
        assertThat(increment()).containsExactly(3L, 2L, 4L);
        assertThat(increment()).isEmpty();
        assertThat(bad).hasSize(2);
    }

    @Test
    void textInAnIntegerKeyIsOneBadRecordAndNoBookmark() {
        execute("CREATE TABLE t (id INT, k INT NOT NULL)", "INSERT INTO t VALUES (1, 1), (2, 'x'), (3, 5000.5)");
        assertThat(increment()).containsExactly(1L);
        execute("INSERT INTO t VALUES (4, 2)");
        assertThat(increment()).containsExactly(4L);
        assertThat(bad).hasSize(2);
    }

    @Test
    void aBrokenViewHidesNoTable() {
        execute("CREATE TABLE gone (x)", "CREATE VIEW v AS SELECT x FROM gone", "DROP TABLE gone");
        execute("CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, twice INT AS (id * 2))");

        try (Tap tap = tap()) {
            assertThat(tap.discover().streams())
                    .map(stream -> stream.id() + stream.schema().names())
                    .containsExactly("main.t[id, twice]");
        }
    }

    @Test
    void twoFilesAreTwoSourcesAndAMissingOneIsNotMade() throws IOException {
        execute("CREATE TABLE t (id INT)");
        Files.copy(folder.resolve("shop.db"), folder.resolve("other.db"));

        try (Tap tap = tap();
                Tap other = byName("other.db");
                Tap typo = byName("typo.db")) {
            assertThat(tap.origin(tap.discover().stream("t"))).isNotEqualTo(other.origin(other.discover().stream("t")));
            assertThatThrownBy(typo::discover)
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("typo.db");
        }
        assertThat(folder.resolve("typo.db")).doesNotExist();
    }

    private Tap byName(String file) {
        return Providers.taps()
                .named("jdbc")
                .create(new ConnectorConfig(Json.object().with("jdbc_url", "jdbc:sqlite:" + file), folder));
    }
}
