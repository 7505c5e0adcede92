package dev.tapline.testkit.postgres.internal;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** A running server. Closing it deletes its data, unless it is shared. */
public interface PostgresServer extends Closeable {
    /**
     * Opens the server that a value of {@code tapline.postgres} selects.
     *
     * @param settings of {@code postgresql.conf}, for a server that is started here
     */
    static PostgresServer open(String choice, Map<String, String> settings) throws IOException {
        return switch (choice) {
            case "embedded" -> EmbeddedServer.start(settings);
            case "testcontainers" -> container(settings);
            default -> Given.at(choice);
        };
    }

    PostgresLogin superuser();

    /** Says whether it belongs to someone else, and so outlives its use here. */
    default boolean shared() {
        return false;
    }

    default void kill() throws IOException {
        throw new UnsupportedOperationException("Only the embedded PostgreSQL can be killed");
    }

    default void restart() throws IOException {
        throw new UnsupportedOperationException("Only the embedded PostgreSQL can be restarted");
    }

    default void offerTls(String certificatePem, String keyPem) throws IOException {
        throw new UnsupportedOperationException("Only the embedded PostgreSQL can be given a certificate");
    }

    private static PostgresServer container(Map<String, String> settings) {
        try {
            return PostgresContainer.start(settings);
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "tapline.postgres=testcontainers needs org.testcontainers:testcontainers-postgresql on the class path",
                    e);
        }
    }

    /** A server that is running already. */
    record Given(PostgresLogin superuser) implements PostgresServer {
        static Given at(String url) {
            Properties parts = Driver.parseURL(url, null);
            if (parts == null) {
                throw new IllegalArgumentException(
                        "tapline.postgres must be embedded, testcontainers or a jdbc:postgresql:// URL");
            }
            return new Given(new PostgresLogin(
                    parts.getProperty("PGHOST", "127.0.0.1"),
                    Integer.parseInt(parts.getProperty("PGPORT", "5432")),
                    parts.getProperty("PGDBNAME", "postgres"),
                    parts.getProperty("user", "postgres"),
                    parts.getProperty("password", "")));
        }

        @Override
        public boolean shared() {
            return true;
        }

        @Override
        public void close() {}
    }
}
