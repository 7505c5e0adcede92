package dev.tapline.jdbc.internal.write.routing;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.spi.TableSources;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where one stream's columns go.
 *
 * @param columns table columns by the stream's names for them
 * @param readers who is granted SELECT on a new table
 */
public record Destination(TableName table, TableOptions options, Map<String, String> columns, List<String> readers) {
    // An upsert stages a version, a part, a row number and the absent values beside the columns.
    private static final int UPSERT_COLUMNS = 4;

    /**
     * Sends a column to its namesake among the table's {@code existing} columns, even if their case differs. Throws {@link
     * ConfigException} if the columns cannot all be in one table.
     */
    public static Destination of(Routing routing, Schema schema, Set<String> existing) {
        Identifiers identifiers = routing.identifiers();
        int most = identifiers.mostColumns() - (schema.key().isEmpty() ? 0 : UPSERT_COLUMNS);
        if (schema.columns().size() > most) {
            throw new ConfigException(
                    "Stream " + schema.stream() + " has " + schema.columns().size() + " columns, and "
                            + identifiers.product() + " allows " + most + ". Exclude some in the catalog.");
        }
        TableOptions options = routing.options(schema.stream());
        Map<String, String> columns = new LinkedHashMap<>();
        schema.names()
                .forEach(name -> columns.put(name, options.renames().getOrDefault(name, identifiers.column(name))));
        if (identifiers.keepsCase()) {
            matchCase(columns, existing, options);
        }
        if (!options.columnList().isEmpty() && !columns.isEmpty()) {
            nameByPosition(schema.stream(), columns, options.columnList());
        }
        identifiers.requireDistinct("Columns", " of stream " + schema.stream(), schema.names(), columns::get);
        TableName table = routing.table(schema.stream());
        return new Destination(table, options, columns, routing.readers(table.schema()));
    }

    public TableSources.Rules rules(LoadPolicy policy) {
        return new TableSources.Rules(table.toString(), options.shared(), policy.mode() == WriteMode.APPEND);
    }

    /** Returns the table's column that {@code newest_by} names, by its name in the stream or in the table. */
    public Optional<String> newestBy() {
        String name = options.newestBy();
        return Optional.of(columns.getOrDefault(name, name)).filter(any -> !name.isEmpty());
    }

    public List<String> names(List<String> sources) {
        return sources.stream().map(name -> requireNonNull(columns.get(name))).toList();
    }

    private static void matchCase(Map<String, String> columns, Set<String> existing, TableOptions options) {
        Set<String> taken = Set.copyOf(columns.values());
        Map<String, List<String>> free = existing.stream()
                .filter(name -> !taken.contains(name))
                .collect(Collectors.groupingBy(Identifiers::lowerCase));
        columns.replaceAll((source, name) -> {
            List<String> alike = free.getOrDefault(Identifiers.lowerCase(name), List.of());
            boolean settled = existing.contains(name) || options.renames().containsKey(source);
            return settled || alike.size() != 1 ? name : alike.get(0);
        });
    }

    /** A column that has one of the names keeps it wherever it stands; the others take the rest in order. */
    private static void nameByPosition(String stream, Map<String, String> columns, List<String> list) {
        if (list.size() != columns.size()) {
            throw new ConfigException("Stream " + stream + " has " + columns.size() + " columns ("
                    + Names.list(columns.keySet()) + "), and its column_names lists " + list.size());
        }
        Queue<String> unused = new ArrayDeque<>(list);
        unused.removeAll(Set.copyOf(columns.values()));
        columns.replaceAll((source, name) -> list.contains(name) || unused.isEmpty() ? name : unused.remove());
    }
}
