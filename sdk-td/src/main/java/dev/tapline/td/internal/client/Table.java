package dev.tapline.td.internal.client;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.td.internal.encode.TdType;
import dev.tapline.td.internal.encode.TimeSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table as Treasure Data shows it.
 *
 * @param columns each as the API's tuple of key, type and perhaps alias and description
 */
public record Table(String id, List<List<Json>> columns, Optional<String> expireDays) {
    static Table fromJson(Json.Obj table) {
        return new Table(
                Values.text(Values.unwrapped(table.get("id"))),
                Json.parse(table.textAt("schema").orElse("[]")).asList().stream()
                        .map(Json::asList)
                        .filter(column -> !column.get(0).asText().equals(TimeSource.KEY))
                        .toList(),
                table.find("expire_days").map(days -> Values.text(Values.unwrapped(days))));
    }

    /** Returns the columns' types by key, and none for a table that does not exist. */
    public static Map<String, TdType> typesOf(Optional<Table> table) {
        Map<String, TdType> types = new LinkedHashMap<>();
        for (List<Json> column : table.map(Table::columns).orElse(List.of())) {
            types.put(column.get(0).asText(), type(column.get(1).asText()));
        }
        return types;
    }

    private static TdType type(String name) {
        try {
            return TdType.parse(name);
        } catch (IllegalArgumentException e) {
            // A type from a later version of the API must not stop the other columns, and text loses nothing.
            return TdType.Scalar.STRING;
        }
    }
}
