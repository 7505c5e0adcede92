package dev.tapline.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Row;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on the MariaDB or MySQL on loopback that {@code .ci/with-mariadb} names, with each of the two drivers. */
@EnabledIfEnvironmentVariable(named = "TAPLINE_MYSQL_PORT", matches = "\\d+")
class MySqlTest {
    @Nested
    class MariaDbsDriver extends OnServer {
        MariaDbsDriver() {
            super("mariadb");
        }
    }

    @Nested
    class MySqlsDriver extends OnServer {
        MySqlsDriver() {
            super("mysql");
        }
    }

    abstract static class OnServer extends AnyDatabase {
        private final String name = "t_" + UUID.randomUUID().toString().substring(0, 8);
        private final String server;
        private String database = "";

        OnServer(String scheme) {
            server = "jdbc:" + scheme + "://127.0.0.1:" + System.getenv("TAPLINE_MYSQL_PORT") + "/";
        }

        @BeforeEach
        void createDatabase() {
            execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
            database = name;
        }

        @AfterEach
        void dropDatabase() {
            execute("DROP DATABASE " + name, "DROP USER IF EXISTS " + name + "@'127.0.0.1'");
        }

        @Override
        Map<String, Object> settings() {
            return Map.of(
                    "jdbc_url",
                    server + database,
                    "user",
                    "tapline",
                    "password",
                    System.getenv("TAPLINE_MYSQL_PASSWORD"));
        }

        /** Only the test's own sessions take double quotes and zero dates, and are five hours ahead of UTC. */
        @Override
        Connection connect() throws SQLException {
            Connection connection = super.connect();
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET sql_mode = 'ANSI_QUOTES', time_zone = '+05:00'");
            }
            return connection;
        }

        @Override
        String timestamp() {
            return "DATETIME(6)";
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TINYINT(1) | 4 | 4
            BOOLEAN | -2 | -2
            TINYINT(1) UNSIGNED | 255 | 255
            SMALLINT UNSIGNED | 65535 | 65535
            MEDIUMINT UNSIGNED | 16777215 | 16777215
            INT(12) UNSIGNED ZEROFILL | 4294967295 | 4294967295
            BIGINT UNSIGNED | 18446744073709551615 | 18446744073709551615
            BIT(1) | 1 | 1
            BIT(64) | 18446744073709551615 | 18446744073709551615
            DECIMAL(65,30) | 0.123456789012345678901234567891 | 0.123456789012345678901234567891
            DECIMAL(4,2) UNSIGNED | 99.99 | 99.99
            FLOAT | 1234.5677 | 1234.5677
            DOUBLE | 0.30000000000000004 | 0.30000000000000004
            YEAR | 2024 | 2024
            DATE | '1582-10-10' | "1582-10-10"
            DATE | '0000-00-00' | null
            DATE | '2024-00-00' | bad
            DATETIME(3) | '0000-00-00 00:00:00' | null
            TIMESTAMP NULL | '0000-00-00 00:00:00' | null
            DATETIME(6) | '2024-03-10 02:30:00.000001' | "2024-03-10T02:30:00.000001Z"
            TIMESTAMP(6) NULL | '2024-03-10 02:30:00.000001' | "2024-03-09T21:30:00.000001Z"
            TIME | '-838:59:59' | "-838:59:59"
            ENUM('a', 'b') | 'b' | "b"
            SET('a', 'b') | 'a,b' | "a,b"
            TEXT CHARACTER SET latin1 | 'é' | "é"
            VARCHAR(4) COLLATE utf8mb4_bin | 'é' | "é"
            BINARY(2) | X'00ff' | "00ff"
            LONGBLOB | X'00ff' | "00ff"
            POINT | POINT(0, 0) | "010100000000000000000000000000000000000000"
            """)
        void readsEachType(String type, String literal, String json) {
            assertReads(type, literal, json);
        }

        @ParameterizedTest
        @ValueSource(strings = {"DATE", "DATETIME", "TIMESTAMP"})
        void aZeroDateInTheReplicationKeyIsSentOnce(String type) {
            execute(
                    "CREATE TABLE t (id INT, k " + type + " NOT NULL, KEY (k))",
                    "INSERT INTO t VALUES (1, 0), (2, '2024-01-01')");
            assertThat(increment()).containsExactly(2L, 1L);
            execute("INSERT INTO t VALUES (3, 0), (4, '2024-01-02')");
            assertThat(increment()).containsExactly(4L, 3L);
            assertThat(increment()).isEmpty();
        }

        @Test
        void aDateWithoutADayInTheReplicationKeyIsABadRecordAndNoBookmark() {
            execute("CREATE TABLE t (id INT, k DATE)", "INSERT INTO t VALUES (1, '2024-01-01'), (2, '2030-05-00')");
            assertThat(increment()).containsExactly(1L);
            assertThat(bad).hasSize(1);
            execute("INSERT INTO t VALUES (3, '2030-05-01'), (4, '2030-05-00')");
            assertThat(increment()).containsExactly(3L);
            assertThat(increment()).isEmpty();
        }

        @Test
        void isIncrementalOnAnUnsignedBigintPastTheLargestLong() {
            execute("CREATE TABLE t (id INT, k SERIAL PRIMARY KEY)", "INSERT INTO t VALUES (1, 18446744073709551600)");
            assertThat(increment()).containsExactly(1L);
            execute("INSERT INTO t VALUES (2, 18446744073709551599), (3, 18446744073709551601)");
            assertThat(increment()).containsExactly(2L, 3L);
            assertThat(increment()).isEmpty();
        }

        @Test
        void theCallersZoneChangesNoValueAndIsPutBack() throws SQLException {
            execute("CREATE TABLE t (a DATETIME, b TIMESTAMP NULL)", "INSERT INTO t SELECT '2024-01-01', '2024-01-01'");
            try (HikariDataSource pool = pool();
                    Previewing tap = Taps.jdbc(pool)) {
                pool.setConnectionInitSql("SET time_zone = '+09:00'");

                assertThat(tap.preview("t", 1))
                        .map(Row::toString)
                        .containsExactly("{\"a\":\"2024-01-01T00:00:00Z\",\"b\":\"2023-12-31T19:00:00Z\"}");
                try (Connection connection = pool.getConnection();
                        Statement statement = connection.createStatement();
                        ResultSet zone = statement.executeQuery("SELECT @@time_zone")) {
                    zone.next();
                    assertThat(zone.getString(1)).isEqualTo("+09:00");
                }
            }
        }

        /** A driver that held the result, or read it to its end on closing, would never return. */
        @Test
        @Timeout(60)
        void streamsAResultOfATrillionRows() {
            execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
            String sql = "SELECT t.n FROM t, t a, t b, t c, t d, t e, t f, t g, t h, t i, t j, t k";

            try (Tap tap = tap(Map.of("queries", Map.of("q", Map.of("sql", sql))));
                    Stream<Row> rows = Taps.rows(tap, "q")) {
                assertThat(rows.limit(50_000).count()).isEqualTo(50_000);
            }
        }

        @Test
        void partOfAKeyIsNoKey() {
            execute(
                    "CREATE TABLE t (a INT, b INT, PRIMARY KEY (a, b))",
                    "CREATE USER " + name + "@'127.0.0.1' IDENTIFIED BY 'Secret123'",
                    "GRANT SELECT (a) ON t TO " + name + "@'127.0.0.1'");

            try (Tap tap = tap(Map.of("user", name, "password", "Secret123"))) {
                assertThat(tap.discover().streams())
                        .map(stream -> stream.schema().names() + " " + stream.key())
                        .containsExactly("[a] []");
            }
        }

        @Test
        void aWrongPortPasswordDatabaseOrPrivilegeIsOneLine() throws IOException {
            execute(
                    "CREATE TABLE t (a INT)",
                    "CREATE TABLE open (a INT)",
                    "CREATE USER " + name + "@'127.0.0.1' IDENTIFIED BY 'Secret123'",
                    "GRANT SELECT ON open TO " + name + "@'127.0.0.1'");
            Catalog catalog;
            try (Tap tap = tap()) {
                catalog = tap.discover().select("t").selected();
            }
            // A socket that is bound and does not listen refuses connections.
            try (Socket closed = new Socket()) {
                closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                Map.of(
                                Map.of("jdbc_url", server.replaceFirst("\\d+/$", closed.getLocalPort() + "/")),
                                "the host is unreachable",
                                Map.of("password", "Wrong456"),
                                "the user or password is wrong",
                                Map.of("jdbc_url", server + "typo"),
                                "Unknown database 'typo'. Check jdbc_url",
                                Map.of("user", name, "password", "Secret123"),
                                "Grant SELECT")
                        .forEach((settings, advice) -> {
                            try (Tap tap = tap(settings)) {
                                assertThatThrownBy(() -> tap.plan(catalog, State.EMPTY))
                                        .hasMessageContaining(advice)
                                        .hasMessageNotContaining("\n");
                            }
                        });
            }
        }
    }
}
