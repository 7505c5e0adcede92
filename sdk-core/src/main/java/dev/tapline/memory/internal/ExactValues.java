package dev.tapline.memory.internal;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.deser.std.UntypedObjectDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Teaches Jackson the classes that a column holds. Their values pass through it as objects and never as text, and are
 * read only where they fit exactly, whereas Jackson's own readers would cut 2.5 to 2.
 */
final class ExactValues extends SimpleModule {
    ExactValues() {
        for (Type.Kind kind : Type.Kind.values()) {
            add(kind.javaClass(), Type.of(kind), Function.identity(), Function.identity());
        }
        add(Integer.class, Type.INTEGER, Integer::longValue, Math::toIntExact);
        addChecked(Short.class, Type.INTEGER, Short::longValue, Long::shortValue);
        addChecked(Byte.class, Type.INTEGER, Byte::longValue, Long::byteValue);
        add(Float.class, Type.DOUBLE, value -> Double.valueOf(value.toString()), Double::floatValue);
        add(BigInteger.class, Type.DECIMAL, BigDecimal::new, BigDecimal::toBigIntegerExact);
        add(UUID.class, Type.TEXT, UUID::toString, UUID::fromString);
        add(OffsetDateTime.class, Type.TIMESTAMP, OffsetDateTime::toInstant, instant -> instant.atOffset(UTC));
        add(LocalDateTime.class, Type.TIMESTAMP, time -> time.toInstant(UTC), at -> LocalDateTime.ofInstant(at, UTC));
        addLegacyTimes();
        addSerializer(Optional.class, new Writer<>(Optional.class, Type.JSON, value -> value));
        addDeserializer(Optional.class, new OptionalReader(null));
    }

    /** Returns maps, lists and column values as JSON. */
    static Json toJson(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return Json.of(mapValues(map, ExactValues::toJson));
        }
        return value instanceof List<?> list
                ? Json.of(list.stream().map(ExactValues::toJson).toList())
                : Values.json(value);
    }

    /** Returns JSON as maps, lists and column values, and anything else as it is. */
    static @Nullable Object fromJson(@Nullable Object value) {
        if (value instanceof Json.Obj object) {
            return mapValues(object.members(), ExactValues::fromJson);
        } else if (value instanceof Json.Arr array) {
            return array.items().stream().map(ExactValues::fromJson).toList();
        } else if (value instanceof Json.Num number && Values.typeOf(number).equals(Type.INTEGER)) {
            return number.value().longValue();
        }
        return value == null || value instanceof Json.Null ? null : Values.unwrapped(value);
    }

    private static Map<Object, @Nullable Object> mapValues(
            Map<?, ?> map, Function<@Nullable Object, @Nullable Object> change) {
        Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
        map.forEach((key, value) -> changed.put(key, change.apply(value)));
        return changed;
    }

    /** Jackson would write these as milliseconds. */
    @SuppressWarnings("JavaUtilDate")
    private void addLegacyTimes() {
        addChecked(Timestamp.class, Type.TIMESTAMP, Timestamp::toInstant, Timestamp::from);
        addChecked(Date.class, Type.TIMESTAMP, Date::toInstant, Date::from);
        addChecked(Calendar.class, Type.TIMESTAMP, Calendar::toInstant, at -> GregorianCalendar.from(at.atZone(UTC)));
        addChecked(java.sql.Date.class, Type.DATE, java.sql.Date::toLocalDate, java.sql.Date::valueOf);
        // Time's own conversions leave out its milliseconds.
        addChecked(
                Time.class,
                Type.TIME,
                time -> time.toLocalTime().with(ChronoField.MILLI_OF_SECOND, Math.floorMod(time.getTime(), 1000)),
                local -> new Time(Time.valueOf(local).getTime() + local.get(ChronoField.MILLI_OF_SECOND)));
    }

    /** Refuses to read a value that would not be written back the same. */
    private <T, V> void addChecked(Class<T> held, Type type, Function<T, V> toValue, Function<V, T> fromValue) {
        add(held, type, toValue, value -> {
            T read = fromValue.apply(value);
            if (!toValue.apply(read).equals(value)) {
                throw new ArithmeticException();
            }
            return read;
        });
    }

    @SuppressWarnings("unchecked") // A primitive's class is typed as its box's, and V is the column type's class.
    private <T, V> void add(Class<T> boxed, Type type, Function<T, V> toValue, Function<V, T> fromValue) {
        for (Class<?> form :
                List.of(boxed, MethodType.methodType(boxed).unwrap().returnType())) {
            addSerializer((Class<T>) form, new Writer<>(boxed, type, toValue));
            addDeserializer((Class<Object>) form, new ExactReader(form, type, value -> fromValue.apply((V) value)));
        }
    }

    /** Writes one class as the values of a column type. */
    static final class Writer<T> extends StdScalarSerializer<T> {
        final Type type;
        private final Function<T, ?> toValue;

        Writer(Class<T> written, Type type, Function<T, ?> toValue) {
            super(written);
            this.type = type;
            this.toValue = toValue;
        }

        @Override
        public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (value instanceof Optional<?> optional) {
                provider.defaultSerializeValue(optional.orElse(null), out);
            } else {
                out.writeEmbeddedObject(toValue.apply(value));
            }
        }
    }

    private static final class ExactReader extends StdScalarDeserializer<Object> {
        // Not the context's own, which would hand text back to this class.
        private static final JsonDeserializer<Object> PLAIN = new UntypedObjectDeserializer(null, null);

        private final Type type;
        private final UnaryOperator<Object> fromValue;

        ExactReader(Class<?> read, Type type, UnaryOperator<Object> fromValue) {
            super(read);
            this.type = type;
            this.fromValue = fromValue;
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            Object given = PLAIN.deserialize(in, context);
            Object value =
                    type.equals(Type.JSON) || given instanceof Map || given instanceof List ? toJson(given) : given;
            try {
                Object cast = type.kind().javaClass().isInstance(value) ? value : Casts.to(type, value);
                if (cast != null) {
                    return fromValue.apply(cast);
                }
            } catch (ArithmeticException | IllegalArgumentException e) {
                // Reported below, without the message, which may quote the value.
            }
            throw MismatchedInputException.from(in, handledType(), "no exact form");
        }

        @Override
        public @Nullable Object getNullValue(DeserializationContext context) {
            if (handledType().isPrimitive()) {
                throw new DataException("a primitive cannot be null. Use its boxed class");
            }
            return null;
        }
    }

    private static final class OptionalReader extends JsonDeserializer<Optional<?>> implements ContextualDeserializer {
        private final @Nullable JavaType content;

        OptionalReader(@Nullable JavaType content) {
            this.content = content;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
            return new OptionalReader(context.getContextualType().containedTypeOrUnknown(0));
        }

        @Override
        public Optional<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return Optional.ofNullable(context.readValue(in, content));
        }

        @Override
        public Optional<?> getNullValue(DeserializationContext context) {
            return Optional.empty();
        }
    }
}
