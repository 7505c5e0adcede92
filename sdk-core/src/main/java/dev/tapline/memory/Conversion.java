package dev.tapline.memory;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one Java class is held in a column. Lists, maps and nested records are held as JSON. */
final class Conversion {
    private static final Map<Class<?>, Conversion> SCALARS = Map.of(
            Integer.class, new Conversion(Type.INTEGER, value -> value, value -> Math.toIntExact((Long) value)),
            Short.class,
                    new Conversion(
                            Type.INTEGER,
                            value -> value,
                            value -> BigDecimal.valueOf((Long) value).shortValueExact()),
            Float.class,
                    new Conversion(
                            Type.DOUBLE,
                            value -> Double.valueOf(value.toString()),
                            value -> ((Double) value).floatValue()),
            BigInteger.class,
                    new Conversion(
                            Type.DECIMAL,
                            value -> new BigDecimal((BigInteger) value),
                            value -> ((BigDecimal) value).toBigIntegerExact()),
            UUID.class, new Conversion(Type.TEXT, Object::toString, value -> UUID.fromString((String) value)),
            OffsetDateTime.class,
                    new Conversion(
                            Type.TIMESTAMP,
                            value -> ((OffsetDateTime) value).toInstant(),
                            value -> ((Instant) value).atOffset(ZoneOffset.UTC)),
            LocalDateTime.class,
                    new Conversion(
                            Type.TIMESTAMP,
                            value -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC),
                            value -> LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC)));

    private final Type type;
    private final Function<Object, ? extends @Nullable Object> toValue;
    private final UnaryOperator<Object> fromValue;
    private final @Nullable Object forNull;

    private Conversion(Type type, UnaryOperator<Object> toValue, UnaryOperator<Object> fromValue) {
        this(type, toValue, fromValue, null);
    }

    private Conversion(
            Type type,
            Function<Object, ? extends @Nullable Object> toValue,
            UnaryOperator<Object> fromValue,
            @Nullable Object forNull) {
        this.type = type;
        this.toValue = toValue;
        this.fromValue = fromValue;
        this.forNull = forNull;
    }

    static Conversion of(RecordComponent component) {
        return of(component.getGenericType())
                .orElseThrow(() -> new ConfigException("Cannot make a column of "
                        + component.getDeclaringRecord().getSimpleName() + "." + component.getName() + ", which is a "
                        + component.getGenericType().getTypeName()
                        + ". Use a boolean, a number, String, an enum, UUID, LocalDate, LocalTime, LocalDateTime, OffsetDateTime,"
                        + " Instant, byte[], Json, a record, or an Optional, List or Map of these."));
    }

    Type type() {
        return type;
    }

    @Nullable
    Object toValue(@Nullable Object object) {
        return object == null ? null : toValue.apply(object);
    }

    /** Takes a value of any column type that can be {@linkplain Casts cast} to this one. */
    @Nullable
    Object fromValue(@Nullable Object value) {
        if (value == null || value instanceof Json.Null) {
            return forNull;
        }
        Object cast = type.kind().javaClass().isInstance(value) ? value : Casts.to(type, value);
        if (cast == null) {
            throw new IllegalArgumentException();
        }
        return fromValue.apply(cast);
    }

    private static Optional<Conversion> of(java.lang.reflect.Type declared) {
        if (declared instanceof ParameterizedType generic) {
            java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
            Optional<Conversion> element = of(arguments[arguments.length - 1]);
            if (generic.getRawType().equals(Optional.class)) {
                return element.map(Conversion::optional);
            } else if (generic.getRawType().equals(List.class)) {
                return element.map(Conversion::list);
            }
            return element.filter(any -> generic.getRawType().equals(Map.class) && arguments[0].equals(String.class))
                    .map(Conversion::map);
        }
        return declared instanceof Class<?> plain ? of(plain) : Optional.empty();
    }

    private static Optional<Conversion> of(Class<?> declared) {
        if (declared.isEnum()) {
            return Optional.of(
                    new Conversion(Type.TEXT, value -> ((Enum<?>) value).name(), name -> constant(declared, name)));
        } else if (declared.isRecord() && !Json.class.isAssignableFrom(declared)) {
            return Optional.of(nested(declared.asSubclass(Record.class)));
        }
        Class<?> boxed = MethodType.methodType(declared).wrap().returnType();
        return Optional.ofNullable(SCALARS.get(boxed))
                .or(() -> Stream.of(Type.Kind.values())
                        .filter(kind -> kind.javaClass() == boxed)
                        .map(kind -> new Conversion(Type.of(kind), value -> value, value -> value))
                        .findFirst());
    }

    private static Conversion nested(Class<? extends Record> declared) {
        // Made at first use, because a record may hold its own kind.
        AtomicReference<RecordMapping<?>> made = new AtomicReference<>();
        Supplier<RecordMapping<?>> mapping =
                () -> requireNonNull(made.updateAndGet(known -> known == null ? new RecordMapping<>(declared) : known));
        return new Conversion(
                Type.JSON,
                value -> mapping.get().toRow(mapping.get().schema(""), value).toJson(),
                json -> mapping.get().fromJson(((Json) json).asObject()));
    }

    private Conversion optional() {
        return new Conversion(
                type,
                value -> toValue(((Optional<?>) value).orElse(null)),
                value -> Optional.ofNullable(fromValue(value)),
                Optional.empty());
    }

    private Conversion list() {
        return new Conversion(
                Type.JSON,
                value -> Json.of(((List<?>) value).stream().map(this::toJson).toList()),
                json -> ((Json) json).asList().stream().map(this::fromValue).toList());
    }

    private Conversion map() {
        return new Conversion(
                Type.JSON,
                value -> Json.of(mapValues((Map<?, ?>) value, this::toJson)),
                json -> mapValues(((Json) json).asObject().members(), this::fromValue));
    }

    private Json toJson(@Nullable Object object) {
        return Values.json(toValue(object));
    }

    private static Map<Object, @Nullable Object> mapValues(
            Map<?, ?> map, Function<@Nullable Object, @Nullable Object> change) {
        Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
        map.forEach((key, value) -> changed.put(key, change.apply(value)));
        return Collections.unmodifiableMap(changed);
    }

    private static Object constant(Class<?> enumeration, Object name) {
        return Stream.of(enumeration.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equals(name))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
    }
}
