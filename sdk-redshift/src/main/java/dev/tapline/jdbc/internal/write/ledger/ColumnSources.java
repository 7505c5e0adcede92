package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table's rows in its schema's {@code tapline_columns}: the name that each column has in its stream. Redshift folds
 * case, so only this keeps {@code Name} of one run and {@code NAME} of the next out of one column.
 *
 * @param byColumn each name as JSON, which any text can be
 */
public record ColumnSources(Map<String, String> byColumn) {
    static final String NAME = "tapline_columns";
    public static final ColumnSources NONE = new ColumnSources(Map.of());

    static String definition(String schema) {
        return "CREATE TABLE IF NOT EXISTS " + sql(schema) + " (table_name VARCHAR(127) NOT NULL,"
                + " column_name VARCHAR(127) NOT NULL, source VARCHAR(65535) NOT NULL)";
    }

    public static ColumnSources of(Session session, TableName table) throws SQLException {
        Map<String, String> byColumn = new HashMap<>();
        session.query(
                        "SELECT column_name, source FROM " + sql(table.schema()) + " WHERE table_name = ?",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        table.name())
                .forEach(entry -> byColumn.put(entry.getKey(), entry.getValue()));
        return new ColumnSources(byColumn);
    }

    /** Refuses a source whose column holds another's values, unless the user has sent it there by name. */
    public void requireOwnColumns(Destination destination, Set<String> existing) {
        TableOptions options = destination.options();
        destination.columns().forEach((source, column) -> {
            String earlier = byColumn.get(column);
            boolean named = options.renames().containsKey(source)
                    || !options.columnList().isEmpty();
            if (earlier != null && existing.contains(column) && !named && !earlier.equals(asJson(source))) {
                throw new ConfigException(
                        "Column " + asJson(source) + " would go to " + destination.table() + "." + column
                                + ", which holds column " + earlier
                                + ". Name it in the table's column_names: as another column, or as "
                                + column + " to load both into one.");
            }
        });
    }

    /** Records the sources of a load's columns, if any is new. */
    public void save(Session session, Destination destination) throws SQLException {
        Map<String, String> next = new TreeMap<>(byColumn);
        destination.columns().forEach((source, column) -> next.put(column, asJson(source)));
        if (next.equals(byColumn)) {
            return;
        }
        TableName table = destination.table();
        session.update("DELETE FROM " + sql(table.schema()) + " WHERE table_name = ?", table.name());
        session.update(
                "INSERT INTO " + sql(table.schema()) + " (table_name, column_name, source) VALUES "
                        + String.join(", ", Collections.nCopies(next.size(), "(?, ?, ?)")),
                next.entrySet().stream()
                        .flatMap(entry -> Stream.of(table.name(), entry.getKey(), entry.getValue()))
                        .toArray());
    }

    private static String asJson(String source) {
        return Json.of(source).toString();
    }

    private static String sql(String schema) {
        return new TableName(schema, NAME).sql();
    }
}
