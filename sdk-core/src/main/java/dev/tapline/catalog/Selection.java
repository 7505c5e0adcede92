package dev.tapline.catalog;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Singer's rules for whether a stream, a column or a nested field is synced. */
record Selection(Json.Obj schema, Metadata metadata) {
    boolean includes(List<String> breadcrumb) {
        if (!breadcrumb.isEmpty() && !includes(parent(breadcrumb))) {
            return false;
        }
        String inclusion = find(breadcrumb, "inclusion").orElse(null) instanceof Json.Str text ? text.value() : "";
        if (inclusion.equals("unsupported")) {
            return false;
        } else if (inclusion.equals("automatic") && !breadcrumb.isEmpty()) {
            return true;
        }
        return choice(breadcrumb)
                .or(() -> flag(breadcrumb, "selected-by-default"))
                .orElse(!breadcrumb.isEmpty()
                        || inclusion.equals("automatic")
                        || metadata.byBreadcrumb().isEmpty());
    }

    /** Returns what the user said, if anything. */
    Optional<Boolean> choice(List<String> breadcrumb) {
        return flag(breadcrumb, "selected");
    }

    Optional<UnaryOperator<Json>> pruner(List<String> column) {
        boolean prunes = metadata.nestedByColumn().getOrDefault(column, List.of()).stream()
                .anyMatch(path -> !includes(path));
        return prunes ? Optional.of(value -> prune(column, value)) : Optional.empty();
    }

    private Json prune(List<String> breadcrumb, Json value) {
        if (value instanceof Json.Arr array) {
            List<String> items = child(breadcrumb, "items");
            return Json.of(
                    array.items().stream().map(item -> prune(items, item)).toList());
        } else if (value instanceof Json.Obj object) {
            Map<String, Json> kept = new LinkedHashMap<>();
            object.members().forEach((name, member) -> {
                List<String> field = child(breadcrumb, "properties", name);
                if (includes(field)) {
                    kept.put(name, prune(field, member));
                }
            });
            return new Json.Obj(kept);
        }
        return value;
    }

    private Optional<Boolean> flag(List<String> breadcrumb, String key) {
        return find(breadcrumb, key).map(value -> switch (value.toString().toLowerCase(Locale.ROOT)) {
            case "true", "\"true\"" -> true;
            case "false", "\"false\"" -> false;
            default -> throw new ConfigException("In the catalog, \"" + key + "\" must be true or false, not " + value);
        });
    }

    // Older catalogs keep these keys inside the schema.
    private Optional<Json> find(List<String> breadcrumb, String key) {
        Json.Obj node = schema;
        for (String step : breadcrumb) {
            node = node.objectAt(step);
        }
        Optional<Json> legacy = node.find(key);
        return metadata.find(breadcrumb, key).or(() -> legacy);
    }

    /** A breadcrumb is a series of steps, each either {@code "items"} or {@code "properties"} and a name. */
    private static List<String> parent(List<String> breadcrumb) {
        int lastStep = 0;
        for (int i = 0; i < breadcrumb.size(); i += breadcrumb.get(i).equals("properties") ? 2 : 1) {
            lastStep = i;
        }
        return breadcrumb.subList(0, lastStep);
    }

    private static List<String> child(List<String> breadcrumb, String... step) {
        return Stream.concat(breadcrumb.stream(), Stream.of(step)).toList();
    }
}
