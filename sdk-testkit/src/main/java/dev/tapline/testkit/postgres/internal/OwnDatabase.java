package dev.tapline.testkit.postgres.internal;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;

/** A new database, with a superuser of its own. */
public record OwnDatabase(PostgresServer server, PostgresLogin login) implements AutoCloseable {
    /** Creates the database on the server that a value of {@code tapline.postgres} selects. */
    public static OwnDatabase create(String serverChoice, Map<String, String> settings, String name)
            throws IOException, SQLException {
        PostgresServer server = PostgresServer.open(serverChoice, settings);
        String suffix = server.shared() ? "_" + UUID.randomUUID().toString().substring(0, 8) : "";
        PostgresLogin superuser = server.superuser();
        var login = new PostgresLogin(
                superuser.host(), superuser.port(), name + suffix, "local_admin" + suffix, "Pw" + UUID.randomUUID());
        var database = new OwnDatabase(server, login);
        try {
            superuser.execute(
                    "CREATE ROLE %s LOGIN SUPERUSER PASSWORD '%s'".formatted(login.user(), login.password()),
                    // Text is ordered by its bytes, as on Redshift, and the same on every machine.
                    "CREATE DATABASE %s OWNER %s TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'"
                            .formatted(login.database(), login.user()));
            return database;
        } catch (SQLException | RuntimeException e) {
            try (database) {
                throw e;
            }
        }
    }

    /** Drops the database and its owner from a given server, or stops a server that was started for it. */
    @Override
    public void close() throws IOException, SQLException {
        try (server) {
            if (server.shared()) {
                server.superuser()
                        .execute(
                                "DROP DATABASE IF EXISTS " + login.database() + " WITH (FORCE)",
                                "DROP ROLE IF EXISTS " + login.user());
            }
        }
    }
}
