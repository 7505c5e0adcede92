package dev.tapline.transform;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.Projection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the transforms that need no Java. Each step is an object with one key, which names it. */
final class Declared {
    private record Kind(String example, Function<Json, Stream<Transform>> parser) {}

    private static final Map<String, Kind> KINDS = new TreeMap<>(Map.ofEntries(
            kind("rename_stream", "NAME", json -> Stream.of(Transforms.renameStream(json.asText()))),
            ofMembers("rename", "{COLUMN: NEW_NAME}", (column, name) -> Transforms.rename(column, name.asText())),
            ofMembers(
                    "alias",
                    "{COLUMN: [OTHER_NAME, ...]}",
                    (column, others) -> Transforms.alias(column, names(others))),
            kind("truncate_times", "DIGITS or {digits: DIGITS, columns: [COLUMN, ...]}", Declared::truncateTimes),
            ofColumns("drop", Transforms::drop),
            ofColumns("keep_only", Transforms::keepOnly),
            ofColumns("key", Transforms::key),
            ofColumns("mask", Transforms::mask),
            ofColumns("allow", Transforms::allow),
            kind("hash", "{secret: TEXT, columns: [COLUMN, ...]}", Declared::hash),
            ofMembers("cast", "{COLUMN: TYPE}", (column, type) -> Transforms.cast(column, Type.parse(type.asText()))),
            ofMembers("add", "{COLUMN: VALUE}", Declared::constant),
            ofMembers("filter", "{COLUMN: {is|is_not|at_least|below: VALUE}}", Comparison::parse)));

    private Declared() {}

    static Transform parse(Json steps) {
        if (!(steps instanceof Json.Arr list)) {
            throw new ConfigException("A stream's transforms must be a list of steps, such as [{mask: [card]}]");
        }
        return list.items().stream()
                .flatMap(Declared::step)
                .reduce(Transform::andThen)
                .orElse(Step.showing(input -> Projection.byPosition(input).bound()));
    }

    private static Map.Entry<String, Kind> kind(String name, String example, Function<Json, Stream<Transform>> parser) {
        return Map.entry(name, new Kind(example, parser));
    }

    private static Map.Entry<String, Kind> ofColumns(String name, Function<String[], Transform> transform) {
        return kind(name, "[COLUMN, ...]", json -> Stream.of(transform.apply(names(json))));
    }

    private static Map.Entry<String, Kind> ofMembers(
            String name, String example, BiFunction<String, Json, Transform> transform) {
        return kind(
                name,
                example,
                json -> json.asObject().members().entrySet().stream()
                        .map(member -> transform.apply(member.getKey(), member.getValue())));
    }

    private static Stream<Transform> step(Json json) {
        if (!(json instanceof Json.Obj step) || step.members().size() != 1) {
            throw new ConfigException(
                    "Each transform step must have exactly one of the keys " + Names.list(KINDS.keySet()));
        }
        Map.Entry<String, Json> only = step.members().entrySet().iterator().next();
        Kind kind = KINDS.get(only.getKey());
        if (kind == null) {
            throw new ConfigException(
                    "There is no transform \"" + only.getKey() + "\". " + Names.hint(only.getKey(), KINDS.keySet()));
        }
        try {
            return kind.parser().apply(only.getValue()).toList().stream();
        } catch (DataException e) {
            throw new ConfigException(
                    "Cannot read a transform step: " + e.getMessage() + ". Write it as " + only.getKey() + ": "
                            + kind.example(),
                    e);
        }
    }

    private static String[] names(Json json) {
        return (json instanceof Json.Str one ? List.of(one.value()) : json.asTexts()).toArray(String[]::new);
    }

    private static Stream<Transform> hash(Json json) {
        Json.Obj hash = json.asObject();
        return Stream.of(Transforms.hash(hash.get("secret").asText(), names(hash.get("columns"))));
    }

    private static Stream<Transform> truncateTimes(Json json) {
        Json digits = json instanceof Json.Obj step ? step.get("digits") : json;
        if (!(Casts.to(Type.INT32, digits) instanceof Long count)) {
            throw new DataException("the digits must be a whole number");
        }
        String[] columns = json instanceof Json.Obj step ? names(step.get("columns")) : new String[0];
        return Stream.of(Transforms.truncateTimes(count.intValue(), columns));
    }

    private static Transform constant(String column, Json json) {
        Type type = Values.typeOf(json);
        Object value = Casts.to(type, json);
        return Step.showing(input -> Projection.byName(input, Transforms.withNew(input, column, type))
                .adding(value)
                .bound());
    }
}
