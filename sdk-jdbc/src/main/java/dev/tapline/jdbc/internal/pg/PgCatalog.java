package dev.tapline.jdbc.internal.pg;

import dev.tapline.internal.sql.Statements;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what can be read, through two views that have the columns of their namesakes in {@code information_schema}. */
public record PgCatalog(String tablesView, String columnsView, ReadDialect dialect) implements TableCatalog {
    @Override
    public String databaseName(Session session) throws SQLException {
        return session.query("SELECT current_database()", row -> row.getString(1))
                .get(0);
    }

    @Override
    public Map<String, Boolean> schemas(Session session) throws SQLException {
        return session.map(
                "SELECT nspname, has_schema_privilege(oid, 'USAGE') FROM pg_namespace", row -> row.getBoolean(2));
    }

    @Override
    public boolean exists(Session session, TableName table) throws SQLException {
        return session.number("SELECT COUNT(*) FROM pg_class c" + PgTables.OF_TABLE, table.schema(), table.name()) > 0;
    }

    @Override
    public List<Relation> relations(Session session, Collection<String> schemas) throws SQLException {
        String wanted = session.in(schemas);
        Map<TableName, List<SourceColumn>> columns = byTable(
                session,
                "SELECT table_schema, table_name, column_name, data_type, COALESCE(character_maximum_length, numeric_precision), numeric_scale, is_nullable"
                        + " FROM " + columnsView + " WHERE table_schema" + wanted + " ORDER BY 1, 2, ordinal_position",
                row -> dialect.column(
                        row.getString(3),
                        row.getString(4),
                        row.getInt(5),
                        row.getInt(6),
                        !"NO".equals(row.getString(7))));
        Map<TableName, List<String>> kinds = byTable(
                session,
                "SELECT table_schema, table_name, table_type FROM " + tablesView + " WHERE table_schema" + wanted,
                row -> row.getString(3));
        // information_schema hides keys from a user who may only SELECT.
        Map<TableName, List<Map.Entry<Integer, String>>> keys = byTable(
                session,
                "SELECT n.nspname, c.relname, a.attname, a.attnum, array_to_string(k.conkey, ',') FROM pg_constraint k"
                        + " JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)"
                        + " WHERE k.contype = 'p' AND n.nspname" + wanted,
                row -> Map.entry(List.of(row.getString(5).split(",", -1)).indexOf(row.getString(4)), row.getString(3)));
        return columns.entrySet().stream()
                .map(table -> new Relation(
                        table.getKey(),
                        kinds.getOrDefault(table.getKey(), List.of()).contains("VIEW"),
                        table.getValue(),
                        keys.getOrDefault(table.getKey(), List.of()).stream()
                                .sorted(Map.Entry.comparingByKey())
                                .map(Map.Entry::getValue)
                                .toList()))
                .toList();
    }

    private static <T> Map<TableName, List<T>> byTable(Session session, String sql, Statements.RowReader<T> reader)
            throws SQLException {
        Map<TableName, List<T>> tables = new LinkedHashMap<>();
        session.query(sql, row -> {
            TableName table = new TableName(row.getString(1), row.getString(2));
            return tables.computeIfAbsent(table, unused -> new ArrayList<>()).add(reader.read(row));
        });
        return tables;
    }
}
