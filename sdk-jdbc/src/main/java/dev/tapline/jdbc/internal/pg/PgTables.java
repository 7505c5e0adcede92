package dev.tapline.jdbc.internal.pg;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds what ties a table's columns down. */
public final class PgTables {
    public static final String OF_TABLE =
            " JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ? AND c.relname = ?";

    /** A view, and one of the table's columns that it uses; the column is empty if it uses none. */
    public record Use(String view, String column) {
        public static List<String> views(Stream<Use> uses) {
            return uses.map(Use::view).distinct().sorted().toList();
        }
    }

    private PgTables() {}

    public static boolean hasSchema(Session session, String schema) throws SQLException {
        return session.number("SELECT COUNT(*) FROM pg_namespace WHERE nspname = ?", schema) > 0;
    }

    /** Reads a table's columns, in order, from a view like {@code information_schema.columns}. */
    public static Map<String, SqlType> columns(Session session, String view, TableName table) throws SQLException {
        return session.map(
                "SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale FROM " + view
                        + " WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                SqlType::read,
                table.schema(),
                table.name());
    }

    /** Returns the columns that are part of a primary, unique or foreign key. */
    public static List<String> keys(Session session, TableName table) throws SQLException {
        return session.query(
                "SELECT a.attname FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)"
                        + " JOIN pg_class c ON c.oid = k.conrelid" + OF_TABLE + " AND k.contype IN ('p', 'u', 'f')",
                row -> row.getString(1),
                table.schema(),
                table.name());
    }

    public static List<Use> uses(Session session, TableName table) throws SQLException {
        return session.query(
                "SELECT v.relname, a.attname FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid"
                        + " JOIN pg_class v ON v.oid = r.ev_class JOIN pg_class c ON c.oid = d.refobjid"
                        + " LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid" + OF_TABLE
                        + " AND v.oid <> c.oid",
                row -> new Use(row.getString(1), Objects.requireNonNullElse(row.getString(2), "")),
                table.schema(),
                table.name());
    }
}
