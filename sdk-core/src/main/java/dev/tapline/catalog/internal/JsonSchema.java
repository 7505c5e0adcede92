package dev.tapline.catalog.internal;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Translates between a {@link Schema} and the JSON Schema that Singer catalogs and messages hold. */
public final class JsonSchema {
    private static final String SINGER_DECIMAL = "singer.decimal";
    private static final String PRECISION = "x-precision";

    // Other taps' maxLength, minimum and the like are not read as types, so that their tables stay as they are.
    private static final String EXACT_TYPE = "x-tapline-type";
    private static final String NATIVE_TYPE = "x-tapline-native-type";

    private JsonSchema() {}

    /** Returns a JSON Schema for rows whose doubles are finite, which {@link #parse} reads back as an equal schema. */
    public static Json.Obj of(Schema schema) {
        return of(schema, Set.of());
    }

    /** Also allows text in the named double columns, for NaN and the infinities, which JSON has no numbers for. */
    public static Json.Obj of(Schema schema, Set<String> notFinite) {
        Map<String, Json> properties = new LinkedHashMap<>();
        schema.columns()
                .forEach(column -> properties.put(column.name(), of(column, notFinite.contains(column.name()))));
        return Json.object().with("type", "object").with("properties", properties);
    }

    /**
     * Reads any tap's schema. A column that allows several kinds of scalar gets the type that holds them all, and one
     * that allows nesting or says nothing is JSON. A key column that the schema leaves out is added as text.
     */
    public static Schema parse(String stream, Json.Obj schema, List<String> key) {
        Map<String, Column> columns = new LinkedHashMap<>();
        fields(schema, schema).forEach((name, property) -> columns.put(name, column(name, property, schema)));
        key.forEach(name -> columns.putIfAbsent(name, Column.of(name, Type.TEXT)));
        return new Schema(stream, List.copyOf(columns.values()), key);
    }

    /** Returns the schemas of the fields that an object may have, by name. References start at {@code root}. */
    public static Map<String, Json> fields(Json object, Json.Obj root) {
        Map<String, Json> fields = new LinkedHashMap<>();
        for (Json.Obj alternative : Alternatives.of(object, root)) {
            alternative
                    .objectAt("properties")
                    .members()
                    .forEach((name, field) -> fields.merge(
                            name,
                            field,
                            (a, b) -> a.equals(b) ? a : Json.object().with("anyOf", List.of(a, b))));
        }
        return fields;
    }

    /** Returns the fields that every record must have. */
    public static List<String> required(Json.Obj schema) {
        return Alternatives.of(schema, schema).stream()
                .map(alternative -> texts(alternative.listAt("required")))
                .reduce((a, b) -> a.stream().filter(b::contains).toList())
                .orElseThrow();
    }

    private static Json.Obj of(Column column, boolean notFinite) {
        Type type = column.type();
        Json.Obj property = ofKind(column, notFinite);
        if (type.kind() == Type.Kind.TEXT && type.width() > 0) {
            property = property.with("maxLength", type.width());
        } else if (type.equals(Type.UUID)) {
            property = property.with("format", "uuid");
        }
        if (!column.nativeType().isEmpty()) {
            property = property.with(NATIVE_TYPE, column.nativeType());
        }
        return type.width() == 0 && type.variant() == Type.Variant.PLAIN
                ? property
                : property.with(EXACT_TYPE, type.toString());
    }

    private static Json.Obj ofKind(Column column, boolean notFinite) {
        Type type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> typed(column, "boolean");
            case INTEGER -> typed(column, "integer");
            case DECIMAL ->
                type.precision() == 0
                        ? typed(column, "number")
                        : typed(column, "number")
                                .with("multipleOf", BigDecimal.ONE.movePointLeft(type.scale()))
                                .with(PRECISION, type.precision());
            // SQL targets make a text column of one that allows text.
            case DOUBLE ->
                (notFinite ? typed(column, "number", "string") : typed(column, "number")).with("format", "double");
            case TEXT -> typed(column, "string");
            case DATE -> typed(column, "string").with("format", "date");
            case TIME -> typed(column, "string").with("format", "time");
            case TIMESTAMP -> typed(column, "string").with("format", "date-time");
            case BINARY -> typed(column, "string").with("format", "binary");
            case JSON -> typed(column, "object", "array", "string", "number", "boolean");
        };
    }

    private static Json.Obj typed(Column column, String... names) {
        List<String> types = Stream.concat(column.nullable() ? Stream.of("null") : Stream.empty(), Stream.of(names))
                .toList();
        return Json.object().with("type", types.size() == 1 ? types.get(0) : types);
    }

    /** Reads the schema of one field as {@link #parse} does. References start at {@code root}. */
    public static Column column(String name, Json property, Json.Obj root) {
        Set<Type> types = new LinkedHashSet<>();
        boolean nullable = false;
        for (Json.Obj alternative : Alternatives.of(property, root)) {
            List<String> names = typeNames(alternative);
            nullable |= names.isEmpty() || names.contains("null");
            if (names.isEmpty()) {
                types.add(Type.JSON);
            }
            names.stream().filter(n -> !n.equals("null")).forEach(n -> types.add(type(n, alternative)));
        }
        Type type = types.contains(Type.JSON)
                ? Type.JSON
                : types.stream().reduce(Type::widen).orElse(Type.TEXT);
        return new Column(
                name,
                type,
                nullable,
                property instanceof Json.Obj own ? own.textAt(NATIVE_TYPE).orElse("") : "");
    }

    private static List<String> typeNames(Json.Obj property) {
        if (property.find("type").isEmpty()) {
            // Without a type, the values that a schema lists tell it.
            return Stream.concat(property.listAt("enum").stream(), property.find("const").stream())
                    .map(JsonSchema::typeName)
                    .distinct()
                    .toList();
        }
        return property.textAt("type").map(List::of).orElseGet(() -> texts(property.listAt("type")));
    }

    private static String typeName(Json value) {
        if (value instanceof Json.Num number) {
            return number.value().scale() == 0 ? "integer" : "number";
        } else if (value instanceof Json.Null) {
            return "null";
        }
        return value instanceof Json.Str ? "string" : value instanceof Json.Bool ? "boolean" : "object";
    }

    // tap-redshift writes ["null", null] for a type that it does not know, so items that are not text are skipped.
    private static List<String> texts(List<Json> items) {
        return items.stream()
                .filter(Json.Str.class::isInstance)
                .map(Json::asText)
                .toList();
    }

    private static Type type(String name, Json.Obj property) {
        Type plain = plainType(name, property);
        return property.textAt(EXACT_TYPE)
                .map(Type::parse)
                .filter(exact -> exact.kind() == plain.kind())
                .orElse(plain);
    }

    private static Type plainType(String name, Json.Obj property) {
        String format = property.textAt("format").orElse("");
        boolean numeric = name.equals("number") || name.equals("string");
        if (numeric && format.equals("double")) {
            return Type.DOUBLE;
        } else if (name.equals("number") || (numeric && format.endsWith(SINGER_DECIMAL))) {
            return decimal(property);
        }
        return switch (name) {
            case "boolean" -> Type.BOOLEAN;
            case "integer" -> Type.INTEGER;
            case "string" ->
                switch (format) {
                    case "date" -> Type.DATE;
                    case "time" -> Type.TIME;
                    case "date-time" -> Type.TIMESTAMP;
                    case "binary" -> Type.BINARY;
                    default -> Type.TEXT;
                };
            default -> Type.JSON;
        };
    }

    private static Type decimal(Json.Obj property) {
        if (property.members().get("multipleOf") instanceof Json.Num step
                && property.members().get(PRECISION) instanceof Json.Num precision) {
            int digits = precision.value().intValue();
            int scale = Math.max(0, step.value().stripTrailingZeros().scale());
            return scale <= digits ? Type.decimal(digits, scale) : Type.DECIMAL;
        }
        return Type.DECIMAL;
    }
}
