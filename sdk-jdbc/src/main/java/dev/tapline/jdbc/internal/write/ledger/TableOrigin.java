package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/** A table's row in its schema's {@code tapline_tables}: the stream that Tapline created it for, if it did. Only a table
 * without {@link TableNotes} goes by the active version here. */
public record TableOrigin(String createdFor, OptionalLong activeVersion) {
    static final SideTable TABLE = new SideTable(
            OwnNames.TABLES,
            "format_version SMALLINT NOT NULL,"
                    + " table_name VARCHAR(127) NOT NULL, created_for VARCHAR(4096) NOT NULL, active_version BIGINT");
    public static final TableOrigin NONE = new TableOrigin("", OptionalLong.empty());

    private static final StoredFormat FORMAT = new StoredFormat("table " + OwnNames.TABLES, 1);

    public static TableOrigin of(Session session, OwnTables own, TableName table) throws SQLException {
        return TABLE.read(session, own, table, "", TableOrigin::read).stream()
                .findFirst()
                .orElse(NONE);
    }

    /** Records that a table has just been created for a stream, whose name is kept as JSON, which any text can be. */
    public static void save(Session session, OwnTables own, TableName table, String stream) throws SQLException {
        TABLE.replace(
                session,
                own,
                table,
                "format_version, created_for",
                List.of(List.of(FORMAT.version(), Json.of(stream).toString())));
    }

    public boolean isForAnother(String stream) {
        return createdByTapline() && !createdFor.equals(Json.of(stream).toString());
    }

    public boolean createdByTapline() {
        return !createdFor.isEmpty();
    }

    private static TableOrigin read(ResultSet row) throws SQLException {
        FORMAT.check(row.getInt("format_version"));
        long version = row.getLong("active_version");
        OptionalLong active = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(version);
        return new TableOrigin(row.getString("created_for"), active);
    }
}
