package dev.tapline.config;

import dev.tapline.data.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a reader's calls reveal about its keys, as JSON Schema in the form that Meltano reads. */
final class SettingsSchema {
    private static final Pattern SECRET =
            Pattern.compile("password|secret|token|api_?key|access_key|jdbc_url|http_headers");

    private final Map<String, Json.Obj> properties = new HashMap<>();
    private final Set<String> required = new LinkedHashSet<>();

    /** Says whether to keep anything. Most readings are of a config, and nobody asks for their schema. */
    private final boolean wanted;

    SettingsSchema(boolean wanted) {
        this.wanted = wanted;
    }

    void type(String key, String type) {
        if (!wanted) {
            return;
        }
        List<Json> earlier = properties.getOrDefault(key, Json.object()).listAt("type");
        note(
                key,
                "type",
                Stream.concat(earlier.stream(), Stream.of(Json.of(type)))
                        .distinct()
                        .toList());
    }

    void note(String key, String keyword, Object value) {
        if (wanted) {
            properties.put(key, properties.getOrDefault(key, Json.object()).with(keyword, value));
        }
    }

    void require(String key) {
        required.add(key);
    }

    Json.Obj toJson(Set<String> keys) {
        Map<String, Json> described = new LinkedHashMap<>();
        for (String key : keys) {
            Json.Obj property = properties.getOrDefault(key, Json.object());
            described.put(key, SECRET.matcher(key).find() ? property.with("secret", true) : property);
        }
        return Json.object()
                .with("type", "object")
                .with("properties", described)
                .with("required", required);
    }
}
