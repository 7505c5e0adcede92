package dev.tapline.jdbc.internal.write.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Where Tapline's tables about one schema are: in it, or in a schema of their own, under names that end in its name.
 * They are found by those names, so all who load the schema use the same ones, whatever their configs say.
 *
 * @param schema the schema that is loaded
 * @param home the schema that has the tables
 */
public record OwnTables(String schema, String home) {
    private static final int MOST_ENDING_BYTES = 40;

    /**
     * Finds them by their ledger, also without any privilege on it.
     *
     * @throws ConfigException if there are two sets
     */
    public static Optional<OwnTables> find(Session session, String schema) throws SQLException {
        List<OwnTables> found = session.query(
                "SELECT schemaname FROM pg_tables WHERE (schemaname = ? AND tablename = ?) OR (schemaname <> ? AND tablename = ?) ORDER BY 1",
                row -> new OwnTables(schema, row.getString(1)),
                schema,
                OwnNames.LOADS,
                schema,
                OwnNames.LOADS + ending(schema));
        if (found.size() > 1) {
            throw new ConfigException("Schema " + schema + " has more than one ledger: "
                    + Names.list(found.stream()
                            .map(own -> own.table(OwnNames.LOADS).toString())
                            .toList())
                    + ". Drop or rename the one that is a copy, or that an earlier release made after the move.");
        }
        return found.stream().findFirst();
    }

    /** Returns the one or two schemas that a load needs. */
    public List<String> schemas() {
        return home.equals(schema) ? List.of(schema) : List.of(schema, home);
    }

    /** Takes one of {@link OwnNames#BOOKKEEPING}. */
    public TableName table(String name) {
        return new TableName(home, home.equals(schema) ? name : name + ending(schema));
    }

    /** Lists the names of those that exist. An earlier release made only some. */
    public List<String> existing(Session session) throws SQLException {
        List<String> tables = session.query(
                "SELECT tablename FROM pg_tables WHERE schemaname = ? AND tablename LIKE 'tapline%'",
                row -> row.getString(1), home);
        return OwnNames.BOOKKEEPING.stream()
                .filter(name -> tables.contains(table(name).name()))
                .toList();
    }

    /** A schema that an earlier release loaded has a ledger and no notes. */
    public boolean hasNotes(Session session) throws SQLException {
        return existing(session).contains(OwnNames.NOTES);
    }

    private static String ending(String schema) {
        return OwnNames.OF_SCHEMA
                + (schema.getBytes(UTF_8).length <= MOST_ENDING_BYTES
                        ? schema
                        : Digests.shortened(schema, MOST_ENDING_BYTES, "_" + Digests.hex(8, schema)));
    }
}
