package dev.tapline.postgres.internal.read;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgCatalog;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds tables in the system catalogs, since {@code information_schema} lacks materialized views and arrays' types. */
public final class PostgresCatalog implements TableCatalog {
    /**
     * Gives the type of {@code a.atttypid} and {@code a.atttypmod} as {@code y.type_name}, {@code y.size} and {@code
     * y.scale}, with each domain replaced by its base type. Only a built-in type has a name without a schema.
     */
    public static final String TYPE_OF_A = """
             CROSS JOIN LATERAL (
              WITH RECURSIVE step (depth, type, modifier, arrays) AS (
                SELECT 0, a.atttypid, a.atttypmod, 0
                UNION ALL
                SELECT depth + 1, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
                  CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, arrays + (typtype <> 'd')::int
                FROM step JOIN pg_type ON oid = type
                WHERE typtype = 'd' OR (typinput = 'array_in'::regproc AND typdelim = ',' AND arrays = 0))
              SELECT CASE WHEN typnamespace = 'pg_catalog'::regnamespace THEN format_type(oid, NULL)
                  ELSE typnamespace::regnamespace || '.' || typname END || repeat('[]', arrays) AS type_name,
                CASE WHEN modifier < 4 THEN 0 WHEN typname = 'numeric' THEN (modifier - 4) >> 16 ELSE modifier - 4 END AS size,
                CASE WHEN modifier < 4 THEN 0 ELSE (modifier - 4) & 65535 END AS scale
              FROM step JOIN pg_type ON oid = type ORDER BY depth DESC LIMIT 1) y
            """;

    private static final String TABLES = """
            (SELECT nspname AS table_schema, relname AS table_name,
              CASE WHEN relkind IN ('v', 'm') THEN 'VIEW' ELSE 'TABLE' END AS table_type
            FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace) tables""";
    // NOT NULL is not enforced in a foreign table, in inheriting tables, or for old rows until it is validated.
    private static final String COLUMNS = """
            (SELECT nspname AS table_schema, relname AS table_name, attname AS column_name, attnum AS ordinal_position,
              type_name AS data_type, size AS character_maximum_length, 0 AS numeric_precision, scale AS numeric_scale,
              CASE WHEN attnotnull AND (relkind = 'p' OR (relkind = 'r' AND NOT relhassubclass)) AND NOT EXISTS (
                SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'n' AND NOT convalidated)
                THEN 'NO' ELSE 'YES' END AS is_nullable
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute a ON attrelid = c.oid %s
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND attnum > 0 AND NOT attisdropped
              AND has_column_privilege(c.oid, attnum, 'SELECT')) columns""".formatted(TYPE_OF_A);

    private final PgCatalog views;

    PostgresCatalog(ReadDialect dialect) {
        this.views = new PgCatalog(TABLES, COLUMNS, dialect);
    }

    /** Returns the relations in these schemas that meet a condition on {@code pg_class c}. */
    static Set<TableName> where(Session session, Collection<String> schemas, String condition) throws SQLException {
        return Set.copyOf(session.query(
                "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                        + " WHERE nspname = ANY (?) AND " + condition,
                row -> new TableName(row.getString(1), row.getString(2)),
                (Object) schemas.toArray(String[]::new)));
    }

    @Override
    public String databaseName(Session session) throws SQLException {
        return views.databaseName(session);
    }

    @Override
    public Map<String, Boolean> schemas(Session session) throws SQLException {
        return views.schemas(session);
    }

    @Override
    public boolean exists(Session session, TableName table) throws SQLException {
        return views.exists(session, table);
    }

    /**
     * The index of a replica identity stands in for a primary key. Neither is a key if part of it is hidden, or if
     * inheriting tables may repeat its values.
     */
    @Override
    public List<Relation> relations(Session session, Collection<String> schemas) throws SQLException {
        Set<TableName> inherited =
                where(session, schemas, "relkind = 'r' AND c.oid IN (SELECT inhparent FROM pg_inherits)");
        Map<TableName, List<String>> identities = new HashMap<>();
        session.query(
                        "SELECT nspname, relname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY"
                                + " (indkey[0:indnkeyatts - 1]) ORDER BY attnum) FROM pg_index JOIN pg_class c ON c.oid = indrelid"
                                + " JOIN pg_namespace n ON n.oid = relnamespace WHERE indisreplident AND nspname = ANY (?)",
                        row -> Map.entry(new TableName(row.getString(1), row.getString(2)), List.of((String[])
                                row.getArray(3).getArray())),
                        (Object) schemas.toArray(String[]::new))
                .forEach(identity -> identities.put(identity.getKey(), identity.getValue()));
        return views.relations(session, schemas).stream()
                .map(table -> table.key().isEmpty()
                        ? new Relation(
                                table.name(),
                                table.isView(),
                                table.columns(),
                                identities.getOrDefault(table.name(), List.of()))
                        : table)
                .map(table -> inherited.contains(table.name()) || !showsKey(table)
                        ? new Relation(table.name(), table.isView(), table.columns(), List.of())
                        : table)
                .toList();
    }

    private static boolean showsKey(Relation table) {
        return table.columns().stream().map(SourceColumn::name).toList().containsAll(table.key());
    }
}
