package dev.tapline.internal.stored;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns the records of splits and marks into JSON and back, so that none needs a pair of methods for it. A member is
 * named as its component, in snake case. A component may be text, a whole number, a boolean, an enum, an {@link Instant},
 * a {@link Type}, a {@link Json}, a record, a sealed interface of records, or a list, set, optional or map by text of these.
 */
public final class RecordJson {
    private static final String KIND = "@";
    private static final Pattern CAPITAL = Pattern.compile("(?=[A-Z])");

    /** How one type is written and read. One method for all types would keep the JIT compiler busy for a second. */
    private record Codec(Function<Object, Json> writer, Function<Json, Object> reader) {}

    private record Member(String name, Method accessor, Codec codec, boolean mayBeMissing) {
        static Member of(RecordComponent part) {
            Method accessor = part.getAccessor();
            accessor.setAccessible(true);
            return new Member(
                    CAPITAL.matcher(part.getName()).replaceAll("_").toLowerCase(Locale.ROOT),
                    accessor,
                    codecOf(part.getGenericType()),
                    List.of(Optional.class, OptionalLong.class, Json.class).contains(part.getType()));
        }

        Object readFrom(Json.Obj object) {
            return codec.reader().apply(mayBeMissing ? object.find(name).orElse(Json.Null.INSTANCE) : object.get(name));
        }
    }

    private record Shape(Constructor<?> constructor, List<Member> members, boolean saysItsKind) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<Member> members =
                    Stream.of(type.getRecordComponents()).map(Member::of).toList();
            Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(members.stream()
                    .map(member -> member.accessor().getReturnType())
                    .toArray(Class<?>[]::new)));
            constructor.setAccessible(true);
            return new Shape(
                    constructor, members, Stream.of(type.getInterfaces()).anyMatch(Class::isSealed));
        }
    };

    private static final ClassValue<List<Class<?>>> KINDS = new ClassValue<>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
            return type.isSealed() ? List.of(type.getPermittedSubclasses()) : List.of();
        }
    };

    private RecordJson() {}

    /** Writes a record. One that implements a sealed interface says which it is. */
    public static Json.Obj write(Object record) {
        Map<String, Json> json = new LinkedHashMap<>();
        Shape shape = SHAPES.get(record.getClass());
        if (shape.saysItsKind()) {
            json.put(KIND, new Json.Str(record.getClass().getSimpleName()));
        }
        for (Member member : shape.members()) {
            json.put(
                    member.name(),
                    member.codec()
                            .writer()
                            .apply(reflect(() -> member.accessor().invoke(record))));
        }
        return new Json.Obj(json);
    }

    /** Reads what {@link #write} wrote. Throws {@link DataException} if a member other than an optional one is missing. */
    public static <T> T read(Json json, Class<T> type) {
        Json.Obj object = json.asObject();
        List<Class<?>> kinds = KINDS.get(type);
        Shape shape = SHAPES.get(
                kinds.isEmpty()
                        ? type
                        : named(object.get(KIND), kinds, Class::getSimpleName, "kind of " + type.getSimpleName()));
        Object[] values = new Object[shape.members().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = shape.members().get(i).readFrom(object);
        }
        return type.cast(reflect(() -> shape.constructor().newInstance(values)));
    }

    private static Codec codecOf(java.lang.reflect.Type generic) {
        if (generic instanceof ParameterizedType of) {
            java.lang.reflect.Type[] arguments = of.getActualTypeArguments();
            return container(of.getRawType(), codecOf(arguments[arguments.length - 1]));
        }
        Class<?> type = (Class<?>) generic;
        return switch (type.getSimpleName()) {
            case "String" -> new Codec(Json::of, Json::asText);
            case "boolean", "Boolean" -> new Codec(Json::of, Json::asBoolean);
            case "long", "Long" -> new Codec(Json::of, Json::asLong);
            case "int", "Integer" -> new Codec(Json::of, json -> Math.toIntExact(json.asLong()));
            case "Instant" -> new Codec(time -> new Json.Str(Times.format((Instant) time)), RecordJson::instant);
            case "Type" -> new Codec(value -> new Json.Str(value.toString()), json -> Type.parse(json.asText()));
            case "Json" -> new Codec(Json.class::cast, json -> json);
            case "Obj" -> new Codec(Json.class::cast, Json::asObject);
            case "OptionalLong" ->
                new Codec(
                        value -> value instanceof OptionalLong number && number.isPresent()
                                ? Json.of(number.getAsLong())
                                : Json.Null.INSTANCE,
                        json -> json instanceof Json.Null ? OptionalLong.empty() : OptionalLong.of(json.asLong()));
            default -> type.isEnum() ? constants(type) : new Codec(RecordJson::write, json -> read(json, type));
        };
    }

    private static Codec container(java.lang.reflect.Type type, Codec item) {
        if (type == Optional.class) {
            return new Codec(
                    value -> ((Optional<?>) value).map(item.writer()).orElse(Json.Null.INSTANCE),
                    json -> json instanceof Json.Null
                            ? Optional.empty()
                            : Optional.of(item.reader().apply(json)));
        } else if (type == Map.class) {
            return new Codec(
                    value -> new Json.Obj(mapValues((Map<?, ?>) value, item.writer())),
                    json -> mapValues(json.asObject().members(), item.reader()));
        }
        return new Codec(value -> new Json.Arr(mapItems((Collection<?>) value, item.writer())), json -> {
            List<Object> items = mapItems(json.asList(), item.reader());
            return type == Set.class ? new LinkedHashSet<>(items) : items;
        });
    }

    private static Codec constants(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        Function<Object, String> name = constant -> ((Enum<?>) constant).name();
        return new Codec(name.andThen(Json.Str::new), json -> named(json, constants, name, type.getSimpleName()));
    }

    private static Instant instant(Json json) {
        Instant usual = Times.timestamp(json.asText());
        return usual != null ? usual : Instant.parse(json.asText());
    }

    private static <T> T named(Json name, List<T> choices, Function<? super T, String> nameOf, String what) {
        for (T choice : choices) {
            if (nameOf.apply(choice).equals(name.asText())) {
                return choice;
            }
        }
        throw new DataException("it is no " + what);
    }

    private static <A, B> List<B> mapItems(Collection<? extends A> items, Function<A, B> function) {
        List<B> mapped = new ArrayList<>();
        for (A item : items) {
            mapped.add(function.apply(item));
        }
        return List.copyOf(mapped);
    }

    private static <A, B> Map<String, B> mapValues(Map<?, ? extends A> map, Function<A, B> function) {
        Map<String, B> mapped = new LinkedHashMap<>();
        map.forEach((key, value) -> mapped.put((String) key, function.apply(value)));
        return mapped;
    }

    private interface Reflection<T> {
        T call() throws ReflectiveOperationException;
    }

    private static <T> T reflect(Reflection<T> call) {
        try {
            return call.call();
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        }
    }
}
