package dev.tapline.catalog.internal;

import dev.tapline.data.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Unfolds {@code $ref}, {@code allOf}, {@code anyOf} and {@code oneOf} into the plain schemas that a value may match. */
final class Alternatives {
    private static final int MOST_STEPS = 1_000;

    private Alternatives() {}

    /** Returns at least one schema. What cannot be followed within {@code root} allows any value. */
    static List<Json.Obj> of(Json schema, Json.Obj root) {
        List<Json.Obj> found = new ArrayList<>();
        Deque<Json.Obj> open = new ArrayDeque<>(List.of(object(schema)));
        for (int step = 0; !open.isEmpty(); step++) {
            if (step + open.size() > MOST_STEPS) {
                return List.of(Json.object());
            }
            Json.Obj node = open.remove();
            Optional<String> reference = node.textAt("$ref");
            List<Json> all = node.listAt("allOf");
            String choice = node.listAt("anyOf").isEmpty() ? "oneOf" : "anyOf";
            if (reference.isPresent()) {
                open.add(both(resolve(reference.get(), root), node.without("$ref")));
            } else if (!all.isEmpty()) {
                open.add(both(node.with("allOf", all.subList(1, all.size())), object(all.get(0))));
            } else if (!node.listAt(choice).isEmpty()) {
                node.listAt(choice).forEach(option -> open.add(both(node.without(choice), object(option))));
            } else {
                found.add(node);
            }
        }
        return found;
    }

    private static Json.Obj both(Json.Obj first, Json.Obj second) {
        Map<String, Json> keywords = new LinkedHashMap<>(first.members());
        keywords.putAll(second.members());
        for (String list : List.of("allOf", "required")) {
            keywords.put(
                    list,
                    Json.of(Stream.concat(first.listAt(list).stream(), second.listAt(list).stream())
                            .toList()));
        }
        Map<String, Json> properties =
                new LinkedHashMap<>(first.objectAt("properties").members());
        second.objectAt("properties")
                .members()
                .forEach((name, property) ->
                        properties.merge(name, property, (a, b) -> Json.object().with("allOf", List.of(a, b))));
        keywords.put("properties", new Json.Obj(properties));
        return new Json.Obj(keywords);
    }

    private static Json.Obj resolve(String reference, Json.Obj root) {
        if (!reference.startsWith("#/")) {
            return reference.equals("#") ? root : Json.object();
        }
        Json.Obj node = root;
        for (String step : reference.substring(2).split("/", -1)) {
            node = node.objectAt(step.replace("~1", "/").replace("~0", "~"));
        }
        return node;
    }

    private static Json.Obj object(Json schema) {
        return schema instanceof Json.Obj object ? object : Json.object();
    }
}
