package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalLong;

/** A table's row in its schema's {@code tapline_tables}: the stream that Tapline created it for, if it did. Only a table
 * without {@link TableNotes} goes by the active version here. */
public record TableOrigin(String createdFor, OptionalLong activeVersion) {
    static final String NAME = "tapline_tables";
    public static final TableOrigin NONE = new TableOrigin("", OptionalLong.empty());

    private static final StoredFormat FORMAT = new StoredFormat("table " + NAME, 1);

    static String definition(String schema) {
        return "CREATE TABLE IF NOT EXISTS " + sql(schema) + " (format_version SMALLINT NOT NULL,"
                + " table_name VARCHAR(127) NOT NULL, created_for VARCHAR(4096) NOT NULL, active_version BIGINT)";
    }

    public static TableOrigin of(Session session, TableName table) throws SQLException {
        return session
                .query(
                        "SELECT * FROM " + sql(table.schema()) + " WHERE table_name = ?",
                        TableOrigin::read,
                        table.name())
                .stream()
                .findFirst()
                .orElse(NONE);
    }

    /** Returns the entry of a new table. The stream's name is kept as JSON, which any text can be. */
    public static TableOrigin forNewTable(String stream) {
        return new TableOrigin(Json.of(stream).toString(), OptionalLong.empty());
    }

    public boolean createdByTapline() {
        return !createdFor.isEmpty();
    }

    public void save(Session session, TableName table) throws SQLException {
        session.update("DELETE FROM " + sql(table.schema()) + " WHERE table_name = ?", table.name());
        String version = activeVersion.isPresent() ? Long.toString(activeVersion.getAsLong()) : "NULL";
        session.update(
                "INSERT INTO " + sql(table.schema()) + " (format_version, table_name, created_for, active_version)"
                        + " VALUES (?, ?, ?, " + version + ")",
                FORMAT.version(),
                table.name(),
                createdFor);
    }

    private static TableOrigin read(ResultSet row) throws SQLException {
        FORMAT.check(row.getInt("format_version"));
        long version = row.getLong("active_version");
        OptionalLong active = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(version);
        return new TableOrigin(row.getString("created_for"), active);
    }

    private static String sql(String schema) {
        return new TableName(schema, NAME).sql();
    }
}
