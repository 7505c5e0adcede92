package dev.tapline.td.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.spi.Load;
import dev.tapline.td.internal.encode.Field;
import dev.tapline.td.internal.encode.Layout;
import dev.tapline.td.internal.encode.SentTypes;
import dev.tapline.td.internal.encode.TdType;
import dev.tapline.td.internal.encode.ValueOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Chooses the types of the columns that a load adds, so that every value it has uploaded is of its column's type. */
final class NewColumns {
    private NewColumns() {}

    /**
     * Returns the types by key, in order.
     *
     * @param existing the types of the columns that the table has and keeps
     * @param former those of all the columns that it has
     * @throws DataException if there is no such choice, since an uploaded part cannot be converted
     */
    static Map<String, TdType> of(
            Load load, Destination to, Map<String, TdType> existing, Map<String, TdType> former, ValueOptions options) {
        Map<String, TdType> added =
                Layout.newColumns(load.parts().stream().map(Load.Part::schema).toList(), existing, former, options);
        Map<String, TdType> sent = new HashMap<>();
        Map<String, Set<String>> mixed = new LinkedHashMap<>();
        for (Load.Part part : load.parts()) {
            SentTypes types = Receipt.fromJson(part.receipt()).types();
            for (Field field :
                    Layout.of(part.schema(), existing, options, Instant.EPOCH).fields()) {
                types.typeOf(field).ifPresent(type -> {
                    requireUnchanged(to, field.key, type, existing.getOrDefault(field.key, type));
                    TdType first = sent.computeIfAbsent(field.key, key -> type);
                    if (!first.equals(type)) {
                        mixed.computeIfAbsent(field.column.name(), name -> new TreeSet<>())
                                .addAll(List.of(first.toString(), type.toString()));
                    }
                });
            }
        }
        if (!mixed.isEmpty()) {
            throw mixedTypes(to, mixed);
        }
        added.replaceAll(sent::getOrDefault);
        return added;
    }

    /** Returns each column's key and type, for a message. */
    static List<String> listed(Map<String, TdType> columns) {
        return columns.entrySet().stream()
                .map(column -> column.getKey() + " " + column.getValue())
                .toList();
    }

    private static void requireUnchanged(Destination to, String key, TdType sent, TdType declared) {
        if (!sent.equals(declared)) {
            throw new DataException("Cannot load " + to + ": its column " + key + " has become " + declared
                    + " since values were uploaded as " + sent + ". No row was loaded; run again.");
        }
    }

    private static DataException mixedTypes(Destination to, Map<String, Set<String>> typesByColumn) {
        String found = typesByColumn.entrySet().stream()
                .map(column -> column.getKey() + " as " + String.join(" and ", column.getValue()))
                .collect(Collectors.joining("; "));
        String setting = typesByColumn.keySet().stream()
                .map(name -> Json.of(name) + ": {\"type\": \"string\"}")
                .collect(Collectors.joining(", ", "{", "}"));
        return new DataException("Cannot load " + to + ": a new column changed its type during the load, and would hold"
                + " values of both (" + found
                + "). No row was loaded. Choose its type in column_options and run again: "
                + setting + " holds every value, and \"double\" suits numbers.");
    }
}
