package dev.tapline.td.internal.encode;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the rows of one schema become records of one table. */
public record Layout(TimeSource time, List<Field> fields) {
    private static final int MOST_KEYS = 512;
    private static final Set<String> RESERVED = Set.of(TimeSource.KEY, "v");

    /**
     * Lays a schema out.
     *
     * @param existing the types of the columns that the table has and keeps, by key
     * @param now the time of rows that have none
     */
    public static Layout of(Schema schema, Map<String, TdType> existing, ValueOptions values, Instant now) {
        if (schema.indexOf("") >= 0) {
            throw new ConfigException(
                    "Stream " + schema.stream()
                            + " has a column without a name, which Treasure Data cannot store. Rename it with Sync.map, or exclude it in the catalog.");
        }
        TimeSource time = TimeSource.of(schema, values.time(), now);
        List<Field> fields = new ArrayList<>();
        for (Column column : schema.columns()) {
            if (!time.standsFor(column)) {
                String key = keyFor(column.name(), schema, existing.keySet());
                Optional<TdType> type = Optional.ofNullable(existing.get(key));
                fields.add(new Field(column, schema.indexOf(column.name()), key, type, values));
            }
        }
        if (fields.size() >= MOST_KEYS) {
            throw new ConfigException(
                    "Stream " + schema.stream() + " has " + fields.size() + " columns, and Treasure Data takes "
                            + (MOST_KEYS - 1) + " beside time. Exclude some in the catalog.");
        }
        return new Layout(time, List.copyOf(fields));
    }

    /**
     * Returns the types that schemas call for in the columns they add, in order. Where they differ, it is string.
     *
     * @param former the types of the columns that the table has, whether or not it keeps them
     */
    public static Map<String, TdType> newColumns(
            List<Schema> schemas, Map<String, TdType> existing, Map<String, TdType> former, ValueOptions values) {
        Map<String, TdType> types = new LinkedHashMap<>();
        Map<String, String> owners = new HashMap<>();
        schemas.stream()
                .distinct()
                .flatMap(schema -> of(schema, existing, values, Instant.EPOCH).fields().stream())
                .forEach(field -> {
                    String name = field.column.name();
                    String owner = owners.computeIfAbsent(field.key, key -> name);
                    if (!owner.equals(name)) {
                        throw clash(schemas.get(0).stream(), owner, name, "would both be stored as " + field.key + ".");
                    }
                    field.follow(former);
                    types.merge(field.key, field.type, (a, b) -> a.equals(b) ? a : TdType.Scalar.STRING);
                });
        types.keySet().removeAll(existing.keySet());
        return types;
    }

    private static String keyFor(String name, Schema schema, Set<String> existing) {
        if (!RESERVED.contains(name)) {
            return name;
        }
        String usual = name + "_";
        String key = usual;
        while (schema.indexOf(key) >= 0) {
            key += "_";
        }
        if (existing.contains(usual) && !existing.contains(key)) {
            throw clash(
                    schema.stream(),
                    name,
                    usual,
                    "cannot be told apart in the table, whose " + usual + " may hold either. If it holds " + usual
                            + ", add a column " + key + " to the table.");
        }
        if (existing.contains(key) && existing.contains(key + "_") && schema.indexOf(key + "_") < 0) {
            throw clash(
                    schema.stream(),
                    name,
                    key,
                    "cannot be told apart in the table, where either " + key + " or " + key + "_ may hold " + name
                            + ".");
        }
        return key;
    }

    private static ConfigException clash(String stream, String first, String second, String problem) {
        return new ConfigException("Columns " + first + " and " + second + " of stream " + stream + " " + problem
                + " To load both, rename one with Sync.map.");
    }
}
