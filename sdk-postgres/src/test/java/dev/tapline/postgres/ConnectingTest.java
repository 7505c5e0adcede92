package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectingTest {
    private static final LocalPostgres POSTGRES = SharedPostgres.SERVER;

    private static String ask(Map<String, Object> settings, String sql) {
        Server server = Settings.read("config", Json.of(settings), read -> new Server(read, null));
        try (Database database = new Database(server)) {
            return database.autocommit("ask", session -> session.query(sql, row -> row.getString(1)))
                    .get(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "password, wrong, the user or password is wrong",
        "password, '', Set password",
        "dbname, missing, there is no such database",
        "port, 1, the host is unreachable",
        "sslmode, '', set sslmode to disable",
        "sslrootcert, missing.pem, Cannot read the file that sslrootcert names"
    })
    void aWrongSettingIsOneLineThatNamesTheCause(String key, String value, String cause) throws IOException {
        Map<String, Object> settings = POSTGRES.settings();
        settings.put(key, value);
        if (key.equals("port")) {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                settings.put(key, free.getLocalPort());
            }
        }
        assertThatThrownBy(() -> ask(settings, "SELECT 1"))
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("\n", POSTGRES.password());
    }

    @Test
    void aUrlMayHoldTheLogin() {
        String url = "postgresql+psycopg2://%s:%s@%s"
                .formatted(
                        POSTGRES.user(), POSTGRES.password(), POSTGRES.jdbcUrl().replace("jdbc:postgresql://", ""));
        assertThat(ask(Map.of("sqlalchemy_url", url), "SHOW timezone")).isEqualTo("UTC");
    }

    @Test
    void aKilledServerComesBackWithWhatWasCommittedAndTlsIsVerified(@TempDir Path folder) throws IOException {
        try (LocalPostgres own = LocalPostgres.start()) {
            own.execute("CREATE TABLE kept AS SELECT 7 AS n");
            own.kill();
            assertThatThrownBy(() -> ask(own.settings(), "SELECT 1")).isInstanceOf(TransientException.class);
            own.restart();
            assertThat(ask(own.settings(), "SELECT n || current_setting('wal_level') FROM kept"))
                    .isEqualTo("7logical");

            Path root = Files.writeString(folder.resolve("root.pem"), own.offerTls());
            Map<String, Object> settings = own.settings();
            String encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            settings.remove("sslmode");
            assertThatThrownBy(() -> ask(settings, encrypted))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("sslrootcert");
            settings.put("sslrootcert", root);
            assertThat(ask(settings, encrypted)).isEqualTo("t");
            settings.put("host", "localhost");
            assertThatThrownBy(() -> ask(settings, encrypted))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("verify-ca");
            settings.remove("sslrootcert");
            settings.put("sslmode", "require");
            assertThat(ask(settings, encrypted)).isEqualTo("t");
        }
    }
}
