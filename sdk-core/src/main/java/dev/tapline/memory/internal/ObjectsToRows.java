package dev.tapline.memory.internal;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.impl.UnsupportedTypeSerializer;
import com.fasterxml.jackson.databind.ser.std.EnumSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The rows of a collection of objects, and their schema. */
public record ObjectsToRows(Class<?> type, Iterable<?> objects) {

    /**
     * Returns the source of the schema: the class's properties or, where only the objects can tell, a pass over them.
     *
     * @throws ConfigException if a property's class cannot be written
     */
    public Supplier<Schema> schema(String stream) {
        JavaType declared = Mappers.EXACT.constructType(type);
        BeanDescription bean = Mappers.EXACT.getSerializationConfig().introspect(declared);
        if (declared.isAbstract()
                || bean.findAnyGetter() != null
                || bean.getClassAnnotations().has(JsonTypeInfo.class)
                || !(writerOf(declared) instanceof BeanSerializer writer)) {
            return () -> infer(stream);
        }
        List<Column> columns = new ArrayList<>();
        for (Iterator<PropertyWriter> properties = writer.properties(); properties.hasNext(); ) {
            if (!(properties.next() instanceof BeanPropertyWriter property)
                    || property.isUnwrapping()
                    || property.getAnnotation(JsonSerialize.class) != null) {
                return () -> infer(stream);
            }
            JavaType held = property.getType();
            if (writerOf(held) instanceof UnsupportedTypeSerializer) {
                throw new ConfigException("Cannot make a column of " + type.getSimpleName() + "." + property.getName()
                        + ", which is a " + held.toCanonical()
                        + ". Use another class, or mark it @JsonIgnore or @JsonSerialize.");
            }
            columns.add(new Column(property.getName(), columnType(held), !held.isPrimitive()));
        }
        Schema schema = new Schema(stream, columns, List.of());
        return () -> schema;
    }

    /** Iterates the objects anew. Throws {@link DataException} at a field without a column, or a value that does not fit. */
    public Stream<Row> rows(Schema schema) {
        Row.Builder row = Row.builder(schema);
        return each(objects).map(object -> {
            Map<?, ?> fields = fields(object);
            fields.forEach((name, value) -> set(row, schema, column(schema, (String) name, fields), value));
            return row.build(0);
        });
    }

    /** Uses only the iterator. A collection's own spliterator asks for its size, for which a lazy one fetches everything. */
    public static <T> Stream<T> each(Iterable<T> items) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(items.iterator(), Spliterator.ORDERED), false);
    }

    static Type columnType(JavaType declared) {
        if (declared.hasRawClass(Optional.class)) {
            return columnType(declared.containedTypeOrUnknown(0));
        }
        JsonSerializer<?> writer = writerOf(declared);
        if (writer instanceof ExactValues.Writer<?> exact) {
            return exact.type;
        }
        AnnotatedMember value =
                Mappers.EXACT.getSerializationConfig().introspect(declared).findJsonValueAccessor();
        if (value != null) {
            return columnType(value.getType());
        }
        return writer instanceof EnumSerializer || writer instanceof ToStringSerializer ? Type.TEXT : Type.JSON;
    }

    private static JsonSerializer<?> writerOf(JavaType declared) {
        try {
            return Mappers.EXACT.getSerializerProviderInstance().findValueSerializer(declared, null);
        } catch (JsonMappingException e) {
            throw new ConfigException(
                    "Cannot make columns of " + declared.toCanonical() + ": " + e.getOriginalMessage(), e);
        }
    }

    private Schema infer(String stream) {
        Iterator<?> pass = objects.iterator();
        if (pass.hasNext() && pass == objects.iterator()) {
            throw new ConfigException("The objects of stream " + stream + " can be iterated only once, so their"
                    + " columns cannot be inferred. Give Taps.of a Schema, or a List.");
        }
        Set<String> names = new LinkedHashSet<>();
        Map<Object, Type> types = new HashMap<>();
        pass.forEachRemaining(object -> fields(object).forEach((name, value) -> {
            names.add((String) name);
            if (value != null) {
                types.merge(name, typeOf(value), ObjectsToRows::widen);
            }
        }));
        Stream<Column> columns = names.stream().map(name -> Column.of(name, types.getOrDefault(name, Type.TEXT)));
        return new Schema(stream, columns.toList(), List.of());
    }

    private static Type typeOf(Object value) {
        return !(value instanceof Map || value instanceof List)
                        && writerOf(Mappers.EXACT.constructType(value.getClass()))
                                instanceof ExactValues.Writer<?> exact
                ? exact.type
                : Type.JSON;
    }

    private static Type widen(Type known, Type next) {
        if (known.equals(Type.JSON) || next.equals(Type.JSON)) {
            return Type.JSON;
        }
        boolean numbers = Stream.of(known, next)
                .allMatch(type -> Number.class.isAssignableFrom(type.kind().javaClass()));
        return numbers && !known.equals(next) ? Type.DECIMAL : known.widen(next);
    }

    private Map<?, ?> fields(@Nullable Object object) {
        if (takeApart(object, type) instanceof Map<?, ?> fields) {
            return fields;
        }
        throw new DataException("Cannot make a row of a " + type.getSimpleName() + " that is null or has no fields");
    }

    /** Returns an object as maps, lists and column values. */
    static @Nullable Object takeApart(@Nullable Object object, Class<?> type) {
        try (TokenBuffer tokens = new TokenBuffer(Mappers.EXACT, false)) {
            Mappers.EXACT.writeValue(tokens, object);
            return Mappers.EXACT.readValue(tokens.asParser(), Object.class);
        } catch (IOException e) {
            throw new DataException("Cannot make a row of a " + type.getSimpleName() + ": " + e.getMessage(), e);
        }
    }

    /** A field without a column of its name takes one that is spelled otherwise, if no other field could mean that. */
    private static String column(Schema schema, String field, Map<?, ?> fields) {
        if (schema.indexOf(field) >= 0) {
            return field;
        }
        List<String> names = fields.keySet().stream().map(String.class::cast).toList();
        return LooseNames.among(schema.names(), field)
                .filter(column -> LooseNames.among(names, column).equals(Optional.of(field)))
                .orElse(field);
    }

    private static void set(Row.Builder row, Schema schema, String name, @Nullable Object value) {
        int position = schema.indexOf(name);
        if (position < 0) {
            throw new DataException("Stream " + schema.stream() + " has no column for the field \"" + name
                    + "\". Give Taps.of a Schema that has one, or Object.class to infer the columns.");
        }
        Type type = schema.columns().get(position).type();
        Object given = value != null && (type.equals(Type.JSON) || value instanceof Map || value instanceof List)
                ? ExactValues.toJson(value)
                : value;
        Object cast = given == null || type.kind().javaClass().isInstance(given) ? given : Casts.to(type, given);
        if (cast == null && given != null) {
            throw new DataException("Column \"" + name + "\" of stream " + schema.stream()
                    + " has a value that is not of type " + type);
        }
        row.set(position, cast);
    }
}
