package dev.tapline.postgres.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * One column of a table, as the catalog has it.
 *
 * @param type under any domains
 * @param fallback the SQL of its default, or empty
 * @param sequence the SQL name of the sequence that numbers it, if this user may move that on; or empty
 * @param labels those of its enum, if it has one
 */
record TableColumn(
        SqlType type,
        boolean ofDomain,
        boolean required,
        Origin origin,
        String fallback,
        String sequence,
        Set<String> labels) {

    /** Who gives a column its values. */
    enum Origin {
        WRITER,
        ALWAYS_IDENTITY,
        COMPUTED
    }

    /** A subquery for the OID of the table whose schema and name are its parameters. It needs no privilege. */
    static final String TABLE_OID =
            "(SELECT c.oid FROM pg_class c" + PgTables.OF_TABLE + " AND c.relkind IN ('r', 'p', 'f', 'v'))";

    private static final String QUERY = """
            WITH RECURSIVE based (attrelid, attnum, type, modifier) AS (
                SELECT attrelid, attnum, atttypid, atttypmod FROM pg_attribute
                WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped
                UNION ALL
                SELECT attrelid, attnum, typbasetype, typtypmod FROM based JOIN pg_type t ON t.oid = type AND typtype = 'd')
            SELECT attname, format_type(type, -1), format_type(type, modifier), type <> atttypid, attnotnull,
                CASE WHEN attgenerated <> '' THEN 'COMPUTED' WHEN attidentity = 'a' THEN 'ALWAYS_IDENTITY' ELSE 'WRITER' END,
                COALESCE(
                    CASE WHEN attidentity <> '' THEN format('nextval(%%L)', numbering) END,
                    (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum),
                    (SELECT typdefault FROM pg_type WHERE oid = atttypid), ''),
                CASE WHEN has_sequence_privilege(numbering, 'UPDATE') AND has_sequence_privilege(numbering, 'SELECT')
                    THEN numbering::text ELSE '' END,
                ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = type)
            FROM based JOIN pg_attribute USING (attrelid, attnum) JOIN pg_type t ON t.oid = type AND typtype <> 'd'
            LEFT JOIN LATERAL (
                SELECT seqrelid::regclass AS numbering FROM pg_depend JOIN pg_sequence ON seqrelid = objid
                WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = attrelid AND refobjsubid = attnum
                LIMIT 1) owned ON TRUE
            ORDER BY attnum""".formatted(TABLE_OID);

    /** Returns a table's columns by name, in order; none if there is no such table. */
    static Map<String, TableColumn> read(Session session, TableName table) throws SQLException {
        return session.map(
                QUERY,
                row -> new TableColumn(
                        PostgresTypes.read(row.getString(2), row.getString(3)),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        Origin.valueOf(row.getString(6)),
                        row.getString(7),
                        row.getString(8),
                        Set.of((String[]) row.getArray(9).getArray())),
                table.schema(),
                table.name());
    }

    static Map<String, SqlType> types(Map<String, TableColumn> columns) {
        Map<String, SqlType> types = new LinkedHashMap<>();
        columns.forEach((name, column) -> types.put(name, column.type));
        return types;
    }
}
