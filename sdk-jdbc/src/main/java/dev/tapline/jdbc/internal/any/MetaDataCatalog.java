package dev.tapline.jdbc.internal.any;

import dev.tapline.internal.sql.Statements;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds tables through {@link DatabaseMetaData}. Its patterns take {@code _} for any character, so each name is checked. */
record MetaDataCatalog(Product product) implements TableCatalog {
    private static final Pattern READABLE = Pattern.compile(
            "(BASE |PARTITIONED |FOREIGN |EXTERNAL |SYSTEM VERSIONED )?TABLE|SYSTEM VERSIONED|(MATERIALIZED )?VIEW");

    @Override
    public String databaseName(Session session) {
        return product.place().namespace() == Place.Namespace.SCHEMA
                ? product.place().catalog()
                : "";
    }

    @Override
    public Map<String, Boolean> schemas(Session session) throws SQLException {
        Map<String, Boolean> names = new HashMap<>();
        if (product.place().namespace() == Place.Namespace.NONE) {
            return Map.of(Place.ONLY_SCHEMA, true);
        }
        DatabaseMetaData database = session.metaData();
        try (ResultSet rows = byCatalog() ? database.getCatalogs() : database.getSchemas()) {
            while (rows.next()) {
                names.put(rows.getString(1), true);
            }
        }
        return names;
    }

    @Override
    public List<Relation> relations(Session session, Collection<String> schemas) throws SQLException {
        List<Relation> relations = new ArrayList<>();
        Set<String> present = schemas(session).keySet();
        for (String schema : schemas) {
            if (present.contains(schema)) {
                relations.addAll(
                        product instanceof Sqlite sqlite
                                ? sqlite.relations(session)
                                : relations(session.metaData(), schema));
            }
        }
        return relations;
    }

    /** The metadata does not tell a table that is hidden from one that is not there. */
    @Override
    public boolean exists(Session session, TableName table) {
        try {
            return session.inspect("SELECT 1 FROM " + product.table(table) + " WHERE 1 = 0", rows -> true);
        } catch (SQLException e) {
            return "42501".equals(product.state(e));
        }
    }

    private List<Relation> relations(DatabaseMetaData database, String schema) throws SQLException {
        String catalog = byCatalog() ? schema : product.place().catalog();
        String inCatalog = catalog.isEmpty() ? null : catalog;
        String inSchema = product.place().namespace() == Place.Namespace.SCHEMA ? schema : null;
        Map<String, List<String>> kinds = byTable(
                database.getTables(inCatalog, inSchema, "%", null),
                schema,
                row -> Objects.requireNonNullElse(row.getString("TABLE_TYPE"), ""));
        Map<String, List<Declared>> columns =
                byTable(database.getColumns(inCatalog, inSchema, "%", "%"), schema, Declared::of);
        List<Relation> relations = new ArrayList<>();
        for (Map.Entry<String, List<Declared>> table : columns.entrySet()) {
            String kind = kinds.getOrDefault(table.getKey(), List.of("")).get(0);
            if (READABLE.matcher(kind).matches()) {
                boolean isView = kind.endsWith("VIEW");
                relations.add(new Relation(
                        new TableName(schema, table.getKey()),
                        isView,
                        table.getValue().stream().map(product::column).toList(),
                        isView
                                ? List.of()
                                : key(database.getPrimaryKeys(inCatalog, inSchema, table.getKey()), table.getValue())));
            }
        }
        return relations;
    }

    /** Part of a key would merge rows, so one with a column that is not listed counts as none. */
    private static List<String> key(ResultSet result, List<Declared> columns) throws SQLException {
        Map<Integer, String> key = new TreeMap<>();
        try (result) {
            while (result.next()) {
                key.put(result.getInt("KEY_SEQ"), result.getString("COLUMN_NAME"));
            }
        }
        return columns.stream().map(Declared::name).toList().containsAll(key.values())
                ? List.copyOf(key.values())
                : List.of();
    }

    private <T> Map<String, List<T>> byTable(ResultSet result, String schema, Statements.RowReader<T> reader)
            throws SQLException {
        Map<String, List<T>> tables = new TreeMap<>();
        try (result) {
            while (result.next()) {
                String owner = result.getString(byCatalog() ? "TABLE_CAT" : "TABLE_SCHEM");
                if (owner == null || owner.equals(schema)) {
                    tables.computeIfAbsent(result.getString("TABLE_NAME"), name -> new ArrayList<>())
                            .add(reader.read(result));
                }
            }
        }
        return tables;
    }

    private boolean byCatalog() {
        return product.place().namespace() == Place.Namespace.CATALOG;
    }
}
