package dev.tapline.testkit.td;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table and the rules of its schema. It keeps its id when it is renamed. */
final class Table {
    static final int MOST_COLUMNS = 512;
    private static final Set<String> RESERVED = Set.of("time", "v");
    private static final Pattern ALIAS = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Pattern INNERMOST = Pattern.compile("array<T>|map<T, ?T>");

    private record Column(String key, String type, String alias) {
        List<String> tuple() {
            return List.of(key, type, alias);
        }
    }

    final long id;
    final String database;
    final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    String name;
    boolean deleted;

    /** The real count lags by minutes. This one lags by a commit. */
    private int counted;

    @Nullable
    Long expireDays;

    private Map<String, Column> columns = new LinkedHashMap<>();

    Table(long id, String database, String name) {
        this.id = id;
        this.database = database;
        this.name = name;
    }

    List<List<String>> schema() {
        return columns.values().stream().map(Column::tuple).toList();
    }

    void appendSchema(String tuples) {
        columns = extended(columns, tuples);
    }

    void updateSchema(String tuples) {
        columns = extended(Map.of(), tuples);
    }

    /** Adds rows, and a column for each key that has a value and was not declared. */
    void add(List<Map<String, @Nullable Object>> records) {
        counted = rows.size();
        rows.addAll(records);
        records.forEach(row -> row.forEach((key, value) -> {
            if (value != null && !columns.containsKey(key) && !RESERVED.contains(key)) {
                String type = value instanceof Long ? "long" : value instanceof Double ? "double" : "string";
                columns.put(key, new Column(key, type, aliasFor(key, columns)));
            }
        }));
    }

    Json.Obj describe() {
        List<List<String>> tuples = columns.values().stream()
                .map(column -> column.tuple().subList(0, column.key.equals(column.alias) ? 2 : 3))
                .toList();
        return Json.object()
                .with("id", id)
                .with("name", name)
                .with("type", "log")
                .with("count", counted)
                .with("schema", Json.of(tuples).toString())
                .with("expire_days", expireDays);
    }

    private static Map<String, Column> extended(Map<String, Column> before, String tuples) {
        Map<String, Column> after = new LinkedHashMap<>(before);
        for (List<String> tuple : parse(tuples)) {
            if (tuple.size() < 2 || tuple.get(0).isEmpty() || !isType(tuple.get(1))) {
                throw ApiError.invalid("Invalid column " + tuple);
            }
            String key = tuple.get(0);
            if (RESERVED.contains(key)) {
                throw ApiError.invalid("Column name " + key + " is reserved");
            }
            Column existing = after.get(key);
            if (existing == null) {
                String alias = tuple.size() > 2 ? tuple.get(2) : aliasFor(key, after);
                if (!ALIAS.matcher(alias).matches() || isTaken(alias, after)) {
                    throw ApiError.invalid("Invalid or repeated alias " + alias);
                }
                after.put(key, new Column(key, tuple.get(1), alias));
            } else if (!existing.type.equals(tuple.get(1))) {
                throw ApiError.invalid("Column " + key + " is already " + existing.type);
            }
        }
        if (after.size() > MOST_COLUMNS) {
            throw ApiError.invalid("A table has at most " + MOST_COLUMNS + " columns");
        }
        return after;
    }

    private static List<List<String>> parse(String tuples) {
        try {
            return Json.parse(tuples).asList().stream().map(Json::asTexts).toList();
        } catch (DataException e) {
            throw ApiError.invalid("The schema must be a list of [key, type]");
        }
    }

    private static boolean isType(String type) {
        String shape = type.replaceAll("int|long|float|double|string", "T");
        while (INNERMOST.matcher(shape).find()) {
            shape = INNERMOST.matcher(shape).replaceAll("T");
        }
        return shape.equals("T") && !type.contains("T");
    }

    private static String aliasFor(String key, Map<String, Column> others) {
        String base = key.toLowerCase(Locale.ROOT).replaceAll("^[0-9]|[^a-z0-9_]+", "_");
        String alias = base;
        for (int n = 1; isTaken(alias, others); n++) {
            alias = base + "_" + n;
        }
        return alias;
    }

    private static boolean isTaken(String alias, Map<String, Column> others) {
        return RESERVED.contains(alias) || others.values().stream().anyMatch(column -> column.alias.equals(alias));
    }
}
