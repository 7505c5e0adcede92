package dev.tapline.redshift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@StandInOnly
class ConnectingTest extends TapFixture {
    private static final String SERVER = REDSHIFT.host() + ":" + REDSHIFT.port() + "/" + REDSHIFT.database();

    @ParameterizedTest
    @CsvSource({
        "password, Wrong1234, user or password is wrong",
        "dbname, nope, no such database",
        "schema, pubic, no schema \"pubic\"",
        "ssl, true, setting ssl"
    })
    void aFailureNamesItsCause(String key, String value, String cause) {
        assertThatThrownBy(tap(false, Map.of(key, value))::discover)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aClosedPortIsUnreachable() throws IOException {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        assertThatThrownBy(tap(false, Map.of("port", port))::discover).hasMessageContaining("the host is unreachable");
    }

    @Test
    void aLoginThatGetsNoAnswerEndsAtTheDeadline() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(tap(false, Map.of("port", silent.getLocalPort(), "timeout_seconds", 1))::discover)
                    .hasMessageContaining("the host is unreachable");
        }
    }

    @Test
    void anInterruptEndsALoginThatGetsNoAnswer() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            RedshiftTap tap = tap(false, Map.of("port", silent.getLocalPort()));
            CompletableFuture<Throwable> failure = new CompletableFuture<>();
            Thread runner = new Thread(() -> failure.complete(catchThrowable(tap::discover)));
            runner.start();
            try (Socket unanswered = silent.accept()) {
                assertThat(unanswered.getInputStream().read()).isNotNegative();

                runner.interrupt();

                assertThat(failure).succeedsWithin(Duration.ofSeconds(25)).isInstanceOf(TaplineException.class);
            }
        }
    }

    @Test
    void leavesTheJvmsLoginTimeoutAlone() {
        int found = DriverManager.getLoginTimeout();
        DriverManager.setLoginTimeout(77);
        try {
            tap(false, Map.of("schema", "public")).discover();

            assertThat(DriverManager.getLoginTimeout()).isEqualTo(77);
        } finally {
            DriverManager.setLoginTimeout(found);
        }
    }

    @Test
    void aMissingPrivilegeIsNamedAndSelectIsEnough() {
        String user = warehouse.schema + "_reader";
        warehouse.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE USER " + user
                + " PASSWORD 'Secret123'");
        Catalog catalog = tap().discover().select("t");
        RedshiftTap tap = tap(false, Map.of("user", user, "password", "Secret123"));

        assertThatThrownBy(tap::discover).hasMessageContaining("no privilege on schema");
        warehouse.execute("GRANT USAGE ON SCHEMA " + warehouse.schema + " TO " + user);
        assertThatThrownBy(sync(tap, catalog, Targets.memory())::run)
                .hasMessageContaining("no privilege on " + warehouse.schema + ".t");
        warehouse.execute("GRANT SELECT ON t TO " + user);
        assertThat(tap.discover().stream("t").key()).containsExactly("id");
        assertThat(read(tap, s -> s)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:redshift://, ;ssl=false;UID=%s;PWD=%s",
        "jdbc:postgresql://, ?sslmode=disable&user=%s&password=%s&EnableFetchRingBuffer=true"
    })
    void aUrlConnectsSafelyAndKeepsItsPassword(String scheme, String parameters) {
        warehouse.execute("CREATE TABLE t (id int)");
        RedshiftConfig config = RedshiftConfig.builder()
                .jdbcUrl(scheme + SERVER + parameters.formatted(REDSHIFT.user(), REDSHIFT.password()))
                .schemas(warehouse.schema)
                .build();

        assertThat(open(config).discover().streams()).hasSize(1);
        assertThat(config.connection.driverParameters()).containsEntry("enablefetchringbuffer", "false");
        assertThat(config.toString()).contains(SERVER).doesNotContain(REDSHIFT.password());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:redshift://u:Hush1234@127.0.0.1/dev",
                "jdbc:mysql://127.0.0.1/dev?password=Hush1234",
                "jdbc:redshift://127.0.0.1/dev?password=Hush1234%"
            })
    void aBadUrlIsRefusedUnprinted(String url) {
        assertThatThrownBy(() -> RedshiftConfig.builder().jdbcUrl(url).build())
                .hasMessageContaining("jdbc_url must be")
                .hasMessageNotContaining("Hush");
    }

    @Test
    void tlsChecksTheHostNameByDefault() {
        RedshiftConfig config = RedshiftConfig.builder()
                .jdbcUrl("jdbc:postgresql://" + SERVER + "?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory")
                .user("u")
                .password("p")
                .build();
        assertThat(config.connection.driverParameters())
                .containsEntry("sslmode", "verify-full")
                .doesNotContainKey("sslfactory");
    }
}
