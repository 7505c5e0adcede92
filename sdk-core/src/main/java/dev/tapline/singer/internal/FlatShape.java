package dev.tapline.singer.internal;

import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The columns that a stream has once the objects which its JSON Schema describes are flattened.
 *
 * @param schema has the leaves in place of each flattened column
 * @param nests the flattened columns, by name
 * @param leaves the names of the columns that flattening made
 */
public record FlatShape(Schema schema, Map<String, Nest> nests, Set<String> leaves) {
    private static final String SEPARATOR = "__";
    private static final Pattern WORD_START = Pattern.compile("(?:^|_)(.)");
    private static final Pattern LOWER_CASE = Pattern.compile("[a-z]");
    private static final int ABBREVIATED_LENGTH = 3;

    /** An object's fields: those that become a column, with its name, and those that are flattened further. */
    public record Nest(Map<String, String> columns, Map<String, Nest> inner) {
        /** Hands each leaf to its column, and returns what has none: undeclared fields, or a value of another kind. */
        public Optional<Json> spread(Json value, BiConsumer<String, Json> into) {
            if (value instanceof Json.Null) {
                columns.values().forEach(column -> into.accept(column, value));
                inner.values().forEach(nest -> nest.spread(value, into));
                return Optional.empty();
            } else if (!(value instanceof Json.Obj)) {
                return Optional.of(value);
            }
            Map<String, Json> rest = new LinkedHashMap<>();
            value.asObject().members().forEach((field, member) -> {
                String column = columns.get(field);
                Nest nest = inner.get(field);
                if (column != null) {
                    into.accept(column, member);
                } else if (nest != null) {
                    nest.spread(member, into).ifPresent(left -> rest.put(field, left));
                } else {
                    rest.put(field, member);
                }
            });
            return rest.isEmpty() ? Optional.empty() : Optional.of(new Json.Obj(rest));
        }
    }

    /** Key columns are never flattened. Throws {@link DataException} if two columns would share a name. */
    public static FlatShape of(Schema input, Json.Obj jsonSchema, int depth, int nameLimit) {
        Walk walk = new Walk(input, jsonSchema, depth, nameLimit, new ArrayList<>(), new HashSet<>());
        Map<String, Json> fields = JsonSchema.fields(jsonSchema, jsonSchema);
        Map<String, Nest> nests = new LinkedHashMap<>();
        for (Column column : input.columns()) {
            String name = column.name();
            Optional<Nest> nest =
                    column.type().equals(Type.JSON) && !input.key().contains(name)
                            ? walk.nest(List.of(name), fields.getOrDefault(name, Json.object()))
                            : Optional.empty();
            nest.ifPresentOrElse(
                    found -> nests.put(name, found), () -> walk.columns().add(column));
        }
        return new FlatShape(new Schema(input.stream(), walk.columns(), input.key()), nests, walk.leaves());
    }

    boolean involves(String name) {
        return nests.containsKey(name) || leaves.contains(name);
    }

    private record Walk(
            Schema input, Json.Obj root, int depth, int nameLimit, List<Column> columns, Set<String> leaves) {
        Optional<Nest> nest(List<String> path, Json object) {
            Map<String, Json> fields = path.size() <= depth ? JsonSchema.fields(object, root) : Map.of();
            Nest nest = new Nest(new LinkedHashMap<>(), new LinkedHashMap<>());
            fields.forEach((name, field) -> {
                List<String> below =
                        Stream.concat(path.stream(), Stream.of(name)).toList();
                nest(below, field)
                        .ifPresentOrElse(
                                inner -> nest.inner().put(name, inner),
                                () -> nest.columns().put(name, leaf(below, field)));
            });
            return fields.isEmpty() ? Optional.empty() : Optional.of(nest);
        }

        private String leaf(List<String> path, Json field) {
            String name = name(path, nameLimit);
            if (input.indexOf(name) >= 0 || !leaves.add(name)) {
                throw new DataException("Flattening would give stream " + input.stream() + " two columns named \""
                        + name + "\". Flatten less deeply, or leave one of them out.");
            } else if (leaves.size() > Limits.COLUMNS) {
                throw new DataException("Flattening takes stream " + input.stream() + " past the limit of "
                        + Limits.COLUMNS + " columns. Flatten less deeply.");
            }
            columns.add(Column.of(name, JsonSchema.column(name, field, root).type()));
            return name;
        }
    }

    /** Shortens as Meltano and pipelinewise do, so that the tables which they made keep their columns. */
    private static String name(List<String> path, int limit) {
        List<String> steps = new ArrayList<>(path);
        for (int i = 0; i < steps.size() && String.join(SEPARATOR, steps).length() >= limit; i++) {
            String step = steps.get(i);
            String camel = WORD_START
                    .matcher(step)
                    .replaceAll(start -> Matcher.quoteReplacement(start.group(1).toUpperCase(Locale.ROOT)));
            String initials = LOWER_CASE.matcher(camel).replaceAll("");
            String shortened =
                    initials.length() > 1 ? initials : step.substring(0, Math.min(ABBREVIATED_LENGTH, step.length()));
            steps.set(i, shortened.toLowerCase(Locale.ROOT));
        }
        return String.join(SEPARATOR, steps);
    }
}
