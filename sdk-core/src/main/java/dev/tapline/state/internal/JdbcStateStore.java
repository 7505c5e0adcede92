package dev.tapline.state.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.sql.Statements;
import dev.tapline.internal.sql.TransientErrors;
import dev.tapline.internal.text.Digests;
import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps state in the table {@code tapline_state} of a Redshift or PostgreSQL database, which it creates in the
 * connection's default schema. Redshift's text is short, so a state takes as many rows as it needs.
 */
public final class JdbcStateStore implements StateStore {
    /** The table that holds the states. */
    public static final String TABLE = "tapline_state";

    private static final int CHUNK_CHARS = 20_000;
    private static final Duration USUAL_DEADLINE = Duration.ofMinutes(5);
    private static final String NO_SUCH_TABLE = "42P01";
    // Only the hosts and ports, since a login may stand before them and parameters after.
    private static final Pattern SERVER = Pattern.compile("jdbc:[\\w:-]+//(?:[^/?;]*@)?([\\w.:,\\[\\]-]+)(?:[/?;].*)?");

    // The table's own schema need not be the first on the search path.
    private static final String WHERE_IT_IS = "SELECT n.nspname, current_database() FROM pg_catalog.pg_class c"
            + " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
            + " WHERE c.relname = '" + TABLE + "' AND pg_catalog.pg_table_is_visible(c.oid)";
    private static final String WHERE_IT_WILL_BE = "SELECT current_schema(), current_database()";

    private final DataSource database;
    private final String name;
    private final Duration deadline;
    private volatile @Nullable String whereabouts;

    /**
     * Makes a store whose statements are cancelled after five minutes.
     *
     * @throws ConfigException unless the name has 1 to 255 bytes, and no space at either end
     */
    public JdbcStateStore(DataSource database, String name) {
        this(database, name, USUAL_DEADLINE);
    }

    /** Makes a store whose statements are cancelled after the deadline, in whole seconds, or after five minutes at most. */
    public JdbcStateStore(DataSource database, String name, Duration deadline) {
        if (name.isBlank() || !name.equals(name.strip()) || name.getBytes(UTF_8).length > 255) {
            throw new ConfigException("A state's name must have 1 to 255 bytes, and no space at either end");
        }
        this.database = database;
        this.name = name;
        this.deadline = Duration.ofSeconds(Math.max(1, Math.min(deadline.toSeconds(), USUAL_DEADLINE.toSeconds())));
    }

    @Override
    public SavedState load() {
        return explained(
                "read",
                this::read,
                () -> inTransaction(sql -> {
                    locate(sql, WHERE_IT_WILL_BE);
                    return SavedState.NONE;
                }));
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        return explained("save", sql -> replace(sql, next), () -> {
            createTable();
            return inTransaction(sql -> replace(sql, next));
        });
    }

    /**
     * Contacts nothing. A data source does not say where it leads, so the server, database and schema are named only
     * once this store has loaded or saved.
     */
    @Override
    public String location() {
        return "\"" + name + "\" of table " + TABLE + Objects.requireNonNullElse(whereabouts, "");
    }

    @Override
    public Optional<StateStore> history() {
        String beside = name + ".history";
        return Optional.of(new JdbcStateStore(
                database, beside.getBytes(UTF_8).length > 255 ? Digests.hex(32, name) + ".history" : beside, deadline));
    }

    /** The scratch state is a row of the same table, which is dropped again if it was made for that row alone. */
    @Override
    public Optional<Scratch> scratch(String scratchName) {
        boolean existed = forScratch(JdbcStateStore::hasTable);
        return Optional.of(new Scratch(
                new JdbcStateStore(database, scratchName, deadline),
                existed ? "GRANT ALL ON " + TABLE : "GRANT USAGE, CREATE on the user's default schema",
                () -> forScratch(sql -> {
                    if (hasTable(sql)) {
                        sql.update("LOCK " + TABLE);
                        sql.update("DELETE FROM " + TABLE + " WHERE name = ?", scratchName);
                        if (!existed && sql.number("SELECT COUNT(*) FROM " + TABLE) == 0) {
                            sql.update("DROP TABLE " + TABLE);
                        }
                    }
                    return true;
                })));
    }

    private static boolean hasTable(Statements sql) throws SQLException {
        return !sql.query(WHERE_IT_IS, row -> true).isEmpty();
    }

    private boolean forScratch(Work<Boolean> work) {
        try {
            return inTransaction(work);
        } catch (SQLException e) {
            throw explain("check", e);
        }
    }

    private void createTable() throws SQLException {
        try {
            inTransaction(sql -> sql.update("CREATE TABLE IF NOT EXISTS " + TABLE + " (name VARCHAR(255) NOT NULL,"
                    + " chunk INTEGER NOT NULL, content VARCHAR(65535) NOT NULL, PRIMARY KEY (name, chunk))"));
        } catch (SQLException e) {
            if (!TransientErrors.lostARaceToCreate(e) && !TransientErrors.includes(e)) {
                throw e;
            }
        }
    }

    private boolean replace(Statements sql, SavedState next) throws SQLException {
        // First, so that the snapshot is taken after the last holder has committed. Redshift enforces no key.
        sql.update("LOCK " + TABLE);
        if (!next.follows(read(sql))) {
            return false;
        }
        sql.update("DELETE FROM " + TABLE + " WHERE name = ?", name);
        // Printed JSON has its surrogates escaped, so it can be cut anywhere.
        String json = next.toJson().toString();
        for (int start = 0; start < json.length(); start += CHUNK_CHARS) {
            String content = json.substring(start, Math.min(json.length(), start + CHUNK_CHARS));
            sql.update(
                    "INSERT INTO " + TABLE + " (name, chunk, content) VALUES (?, ?, ?)",
                    name,
                    start / CHUNK_CHARS,
                    content);
        }
        return true;
    }

    // Redshift's driver can end a result early without an error. The count keeps that from passing for a first run.
    private SavedState read(Statements sql) throws SQLException {
        record Chunk(long total, @Nullable String content) {}
        List<Chunk> chunks = sql.query(
                "SELECT total.chunks, saved.content FROM (SELECT COUNT(*) AS chunks FROM " + TABLE
                        + " WHERE name = ?) total LEFT JOIN " + TABLE + " saved ON saved.name = ? ORDER BY saved.chunk",
                row -> new Chunk(row.getLong(1), row.getString(2)),
                name,
                name);
        long expected = chunks.isEmpty() ? -1 : chunks.get(0).total();
        if (whereabouts == null) {
            locate(sql, WHERE_IT_IS);
        }
        if (expected == 0) {
            return SavedState.NONE;
        } else if (chunks.size() != expected) {
            throw cutShort();
        }
        try {
            return SavedState.fromJson(
                    Json.parse(chunks.stream().map(Chunk::content).collect(Collectors.joining())));
        } catch (DataException e) {
            throw new DataException(
                    "Cannot read the state " + location() + ": " + e.getMessage() + ". Restore its rows"
                            + " from a backup, or delete them to start over, which reads every row again.",
                    e);
        }
    }

    /** Learns where the table is or will be, from a query for the schema and the database. */
    private void locate(Statements sql, String query) throws SQLException {
        record Place(@Nullable String schema, String database) {}
        Place place = sql.query(query, row -> new Place(row.getString(1), row.getString(2))).stream()
                .findFirst()
                .orElseThrow(JdbcStateStore::cutShort);
        Matcher url = SERVER.matcher(sql.url());
        if (place.schema() != null) {
            whereabouts = " in schema " + place.schema() + " of database " + place.database()
                    + (url.matches() ? " at " + url.group(1).toLowerCase(Locale.ROOT) : "");
        }
    }

    private interface Work<T> {
        T run(Statements sql) throws SQLException;
    }

    private <T> T inTransaction(Work<T> work) throws SQLException {
        try (Connection connection = database.getConnection();
                Statements sql = new Statements(connection, deadline)) {
            return sql.inTransaction(() -> work.run(sql));
        }
    }

    private <T> T explained(String action, Work<T> work, Statements.Transaction<T> withoutTable) {
        try {
            try {
                return inTransaction(work);
            } catch (SQLException e) {
                if (!NO_SUCH_TABLE.equals(e.getSQLState())) {
                    throw e;
                }
            }
            return withoutTable.run();
        } catch (SQLException e) {
            throw explain(action, e);
        }
    }

    private static SQLException cutShort() {
        return new SQLException("the result was cut short", "08006");
    }

    private TaplineException explain(String action, SQLException e) {
        String message = "Cannot " + action + " the state " + location() + ": " + e.getMessage();
        return TransientErrors.includes(e) ? new TransientException(message, e) : new TaplineException(message, e);
    }
}
