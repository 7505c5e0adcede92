package dev.tapline.jdbc.internal.read;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table, view or external table, with all its columns. */
record Relation(TableName name, boolean isView, List<SourceColumn> columns, List<String> key) {
    private record Found<T>(TableName table, T value) {}

    /** Describes what the user can see in these schemas, in three queries. */
    static List<Relation> in(Session session, Collection<String> schemas) throws SQLException {
        String wanted = schemas.stream().map(Sql::literal).collect(Collectors.joining(", ", " IN (", ")"));
        Map<TableName, List<SourceColumn>> columns = byTable(
                session,
                "SELECT table_schema, table_name, column_name, data_type, COALESCE(character_maximum_length, numeric_precision), numeric_scale, is_nullable"
                        + " FROM svv_columns WHERE table_schema" + wanted + " ORDER BY 1, 2, ordinal_position",
                row -> SourceColumn.of(
                        row.getString(3),
                        row.getString(4),
                        row.getInt(5),
                        row.getInt(6),
                        !"NO".equals(row.getString(7))));
        Map<TableName, List<String>> kinds = byTable(
                session,
                "SELECT table_schema, table_name, table_type FROM svv_tables WHERE table_schema" + wanted,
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

    /** Leaves out the columns by which the target knows a row again, which mean nothing elsewhere. */
    Relation withoutBookkeeping() {
        Set<String> own = Set.of(Identifiers.SOURCE, Identifiers.TAG);
        return new Relation(
                name,
                isView,
                columns.stream().filter(column -> !own.contains(column.name())).toList(),
                key);
    }

    /** Says whether any name differs from what Redshift would fold it to. */
    boolean hasCapitals() {
        return Stream.concat(Stream.of(name.toString()), columns.stream().map(SourceColumn::name))
                .flatMapToInt(String::chars)
                .anyMatch(c -> c >= 'A' && c <= 'Z');
    }

    private static <T> Map<TableName, List<T>> byTable(Session session, String sql, Session.RowReader<T> reader)
            throws SQLException {
        return session
                .query(sql, row -> new Found<>(new TableName(row.getString(1), row.getString(2)), reader.read(row)))
                .stream()
                .collect(Collectors.groupingBy(
                        Found::table, LinkedHashMap::new, Collectors.mapping(Found::value, Collectors.toList())));
    }
}
