package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table's rows in its schema's {@code tapline_columns}: the name that each column has in its stream. Names are
 * folded to lower case, so only this keeps {@code Name} of one run and {@code NAME} of the next out of one column.
 *
 * @param byColumn each name as JSON, which any text can be
 */
public record ColumnSources(Map<String, String> byColumn) {
    static final SideTable TABLE = new SideTable(
            OwnNames.COLUMNS,
            "table_name VARCHAR(127) NOT NULL, column_name VARCHAR(127) NOT NULL, source VARCHAR(65535) NOT NULL");
    public static final ColumnSources NONE = new ColumnSources(Map.of());

    public static ColumnSources of(Session session, OwnTables own, TableName table) throws SQLException {
        Map<String, String> byColumn = new HashMap<>();
        TABLE.read(session, own, table, "", row -> Map.entry(row.getString("column_name"), row.getString("source")))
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
    public void save(Session session, OwnTables own, Destination destination) throws SQLException {
        Map<String, String> next = new TreeMap<>(byColumn);
        destination.columns().forEach((source, column) -> next.put(column, asJson(source)));
        if (!next.equals(byColumn)) {
            List<List<Object>> rows = next.entrySet().stream()
                    .map(entry -> List.<Object>of(entry.getKey(), entry.getValue()))
                    .toList();
            TABLE.replace(session, own, destination.table(), "column_name, source", rows);
        }
    }

    private static String asJson(String source) {
        return Json.of(source).toString();
    }
}
