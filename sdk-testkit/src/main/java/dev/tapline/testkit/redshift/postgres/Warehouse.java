package dev.tapline.testkit.redshift.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.testkit.postgres.internal.OwnDatabase;
import dev.tapline.testkit.postgres.internal.PostgresLogin;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A PostgreSQL database, with a superuser of its own, that has Redshift's types, functions and system views. */
public final class Warehouse implements AutoCloseable {
    private static final List<String> SCRIPTS = List.of("types.sql", "functions.sql", "tables.sql", "system-views.sql");

    private final OwnDatabase database;

    private Warehouse(OwnDatabase database) {
        this.database = database;
    }

    /** Creates the database on the server that a value of {@code tapline.postgres} selects. */
    public static Warehouse create(String serverChoice) throws IOException, SQLException {
        var warehouse = new Warehouse(
                OwnDatabase.create(serverChoice, Map.of("wal_level", "minimal", "max_wal_senders", "0"), "dev"));
        try {
            warehouse.install();
            return warehouse;
        } catch (IOException | SQLException | RuntimeException e) {
            try (warehouse) {
                throw e;
            }
        }
    }

    /** The login of the database's owner. */
    public PostgresLogin login() {
        return database.login();
    }

    private void install() throws IOException, SQLException {
        // As on Redshift, system objects live in pg_catalog: always on the search path, and never a user's table.
        var sql = new StringBuilder("SET allow_system_table_mods = on; SET search_path = pg_catalog;\n");
        for (String script : SCRIPTS) {
            try (InputStream in = Objects.requireNonNull(Warehouse.class.getResourceAsStream(script), script)) {
                sql.append(new String(in.readAllBytes(), UTF_8));
            }
        }
        login().execute(sql.toString());
    }

    @Override
    public void close() throws IOException, SQLException {
        database.close();
    }
}
