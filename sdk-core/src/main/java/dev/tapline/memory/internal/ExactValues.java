package dev.tapline.memory.internal;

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
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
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
            add(kind.javaClass(), Type.of(kind), value -> value, value -> value);
        }
        add(Integer.class, Type.INTEGER, Integer::longValue, value -> Math.toIntExact((Long) value));
        add(
                Short.class,
                Type.INTEGER,
                Short::longValue,
                value -> BigDecimal.valueOf((Long) value).shortValueExact());
        add(
                Byte.class,
                Type.INTEGER,
                Byte::longValue,
                value -> BigDecimal.valueOf((Long) value).byteValueExact());
        add(
                Float.class,
                Type.DOUBLE,
                value -> Double.valueOf(value.toString()),
                value -> ((Double) value).floatValue());
        add(BigInteger.class, Type.DECIMAL, BigDecimal::new, value -> ((BigDecimal) value).toBigIntegerExact());
        add(UUID.class, Type.TEXT, UUID::toString, value -> UUID.fromString((String) value));
        add(
                OffsetDateTime.class,
                Type.TIMESTAMP,
                OffsetDateTime::toInstant,
                value -> ((Instant) value).atOffset(ZoneOffset.UTC));
        add(
                LocalDateTime.class,
                Type.TIMESTAMP,
                value -> value.toInstant(ZoneOffset.UTC),
                value -> LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC));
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

    /** Jackson would write these as milliseconds. Each is read back only if nothing is lost. */
    @SuppressWarnings("JavaUtilDate")
    private void addLegacyTimes() {
        addChecked(Timestamp.class, Type.TIMESTAMP, Timestamp::toInstant, value -> Timestamp.from((Instant) value));
        addChecked(Date.class, Type.TIMESTAMP, Date::toInstant, value -> Date.from((Instant) value));
        addChecked(
                Calendar.class,
                Type.TIMESTAMP,
                Calendar::toInstant,
                value -> GregorianCalendar.from(((Instant) value).atZone(ZoneOffset.UTC)));
        addChecked(
                java.sql.Date.class,
                Type.DATE,
                java.sql.Date::toLocalDate,
                value -> java.sql.Date.valueOf((LocalDate) value));
        // Time's own conversions leave out its milliseconds.
        addChecked(
                Time.class,
                Type.TIME,
                time -> time.toLocalTime().with(ChronoField.MILLI_OF_SECOND, Math.floorMod(time.getTime(), 1000)),
                value -> new Time(Time.valueOf((LocalTime) value).getTime()
                        + ((LocalTime) value).get(ChronoField.MILLI_OF_SECOND)));
    }

    private <T> void addChecked(Class<T> held, Type type, Function<T, Object> toValue, Function<Object, T> fromValue) {
        add(held, type, toValue, value -> {
            T read = fromValue.apply(value);
            if (!toValue.apply(read).equals(value)) {
                throw new ArithmeticException();
            }
            return read;
        });
    }

    @SuppressWarnings("unchecked") // A primitive's class is typed as its box's.
    private <T> void add(Class<T> boxed, Type type, Function<T, Object> toValue, UnaryOperator<Object> fromValue) {
        for (Class<?> form :
                List.of(boxed, MethodType.methodType(boxed).unwrap().returnType())) {
            addSerializer((Class<T>) form, new Writer<>(boxed, type, toValue));
            addDeserializer((Class<Object>) form, new ExactReader(form, type, fromValue));
        }
    }

    /** Writes one class as the values of a column type. */
    static final class Writer<T> extends StdScalarSerializer<T> {
        final Type type;
        private final Function<T, Object> toValue;

        Writer(Class<T> written, Type type, Function<T, Object> toValue) {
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
