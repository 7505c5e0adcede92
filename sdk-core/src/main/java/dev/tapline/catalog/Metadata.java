package dev.tapline.catalog;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A catalog entry's metadata, by breadcrumb: the path to the stream (empty), a column or a nested field. */
record Metadata(Map<List<String>, Json.Obj> byBreadcrumb, Map<List<String>, List<List<String>>> nestedByColumn)
        implements Serializable {
    static final Metadata NONE = new Metadata(Map.of());

    private static final int STEPS_TO_A_COLUMN = 2;

    private Metadata(Map<List<String>, Json.Obj> byBreadcrumb) {
        this(
                byBreadcrumb,
                byBreadcrumb.keySet().stream()
                        .filter(path -> path.size() > STEPS_TO_A_COLUMN)
                        .collect(Collectors.groupingBy(path -> List.copyOf(path.subList(0, STEPS_TO_A_COLUMN)))));
    }

    /** Has an entry for every column, since Meltano makes one without an entry automatic, and so always sent. */
    static Metadata of(Schema schema) {
        Map<List<String>, Json.Obj> byBreadcrumb = new LinkedHashMap<>();
        byBreadcrumb.put(List.of(), Json.object());
        for (String column : schema.names()) {
            byBreadcrumb.put(
                    List.of("properties", column),
                    Json.object().with("inclusion", schema.key().contains(column) ? "automatic" : "available"));
        }
        return new Metadata(byBreadcrumb);
    }

    static Metadata fromJson(Json entries) {
        Map<List<String>, Json.Obj> byBreadcrumb = new LinkedHashMap<>();
        try {
            for (Json entry : entries.asList()) {
                byBreadcrumb.merge(
                        entry.asObject().get("breadcrumb").asTexts(),
                        entry.asObject().get("metadata").asObject(),
                        Metadata::overlay);
            }
        } catch (DataException e) {
            throw new ConfigException(
                    "A stream's \"metadata\" in a catalog must be a list of items such as {\"breadcrumb\": [], \"metadata\": {\"selected\": true}}",
                    e);
        }
        return new Metadata(byBreadcrumb);
    }

    Optional<Json> find(List<String> breadcrumb, String key) {
        return Optional.ofNullable(byBreadcrumb.get(breadcrumb))
                .flatMap(values -> values.find(key).or(() -> values.find(key.replace('-', '_'))));
    }

    Metadata with(List<String> breadcrumb, String key, Object value) {
        Map<List<String>, Json.Obj> changed = new LinkedHashMap<>(byBreadcrumb);
        changed.merge(breadcrumb, Json.object().with(key, value), Metadata::overlay);
        return new Metadata(changed);
    }

    Json toJson() {
        return Json.of(byBreadcrumb.entrySet().stream()
                .map(entry -> Json.object().with("breadcrumb", entry.getKey()).with("metadata", entry.getValue()))
                .toList());
    }

    private static Json.Obj overlay(Json.Obj earlier, Json.Obj later) {
        Map<String, Json> members = new LinkedHashMap<>(earlier.members());
        members.putAll(later.members());
        return new Json.Obj(members);
    }
}
