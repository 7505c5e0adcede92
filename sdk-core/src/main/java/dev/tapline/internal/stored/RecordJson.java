package dev.tapline.internal.stored;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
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

    private record Member(String name, Method accessor, java.lang.reflect.Type type) {}

    private record Shape(Constructor<?> constructor, List<Member> members, boolean saysItsKind) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<Member> members = Stream.of(type.getRecordComponents())
                    .map(part -> new Member(
                            CAPITAL.matcher(part.getName()).replaceAll("_").toLowerCase(Locale.ROOT),
                            part.getAccessor(),
                            part.getGenericType()))
                    .toList();
            Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(members.stream()
                    .map(member -> member.accessor().getReturnType())
                    .toArray(Class<?>[]::new)));
            constructor.setAccessible(true);
            members.forEach(member -> member.accessor().setAccessible(true));
            return new Shape(
                    constructor, members, Stream.of(type.getInterfaces()).anyMatch(Class::isSealed));
        }
    };

    private RecordJson() {}

    /** Writes a record. One that implements a sealed interface says which it is. */
    public static Json.Obj write(Object record) {
        Map<String, Json> json = new LinkedHashMap<>();
        Shape shape = SHAPES.get(record.getClass());
        if (shape.saysItsKind()) {
            json.put(KIND, Json.of(record.getClass().getSimpleName()));
        }
        for (Member member : shape.members()) {
            json.put(member.name(), toJson(reflect(() -> member.accessor().invoke(record))));
        }
        return new Json.Obj(json);
    }

    /** Reads what {@link #write} wrote. Throws {@link DataException} if a member other than an optional one is missing. */
    public static <T> T read(Json json, Class<T> type) {
        Json.Obj object = json.asObject();
        Class<?> record = !type.isSealed()
                ? type
                : Stream.of(type.getPermittedSubclasses())
                        .filter(kind ->
                                kind.getSimpleName().equals(object.get(KIND).asText()))
                        .findFirst()
                        .orElseThrow(() -> new DataException("it is no kind of " + type.getSimpleName()));
        Shape shape = SHAPES.get(record);
        Object[] values = shape.members().stream()
                .map(member -> fromMember(object, member))
                .toArray();
        return type.cast(reflect(() -> shape.constructor().newInstance(values)));
    }

    private static Json toJson(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.map(RecordJson::toJson).orElse(Json.Null.INSTANCE);
        } else if (value instanceof OptionalLong optional) {
            return optional.isPresent() ? Json.of(optional.getAsLong()) : Json.Null.INSTANCE;
        } else if (value instanceof Collection<?> items) {
            return Json.of(items.stream().map(RecordJson::toJson).toList());
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Json> members = new LinkedHashMap<>();
            map.forEach((key, member) -> members.put((String) key, toJson(member)));
            return new Json.Obj(members);
        } else if (value instanceof Enum<?> constant && !(value instanceof Json)) {
            return Json.of(constant.name());
        } else if (value instanceof Instant || value instanceof Type) {
            return Json.of(value.toString());
        }
        return value instanceof Record && !(value instanceof Json) ? write(value) : Json.of(value);
    }

    private static Object fromMember(Json.Obj object, Member member) {
        Class<?> type = member.accessor().getReturnType();
        Optional<Json> json = object.find(member.name());
        if (type == Optional.class) {
            return json.map(value -> fromJson(value, argument(member.type(), 0)));
        } else if (type == OptionalLong.class) {
            return json.stream().mapToLong(Json::asLong).findFirst();
        }
        return type == Json.class
                ? json.orElse(Json.Null.INSTANCE)
                : fromJson(object.get(member.name()), member.type());
    }

    private static Object fromJson(Json json, java.lang.reflect.Type generic) {
        Class<?> type = (Class<?>) (generic instanceof ParameterizedType of ? of.getRawType() : generic);
        if (Collection.class.isAssignableFrom(type)) {
            List<Object> items = json.asList().stream()
                    .map(item -> fromJson(item, argument(generic, 0)))
                    .toList();
            return type == Set.class ? new LinkedHashSet<>(items) : items;
        } else if (type == Map.class) {
            Map<String, Object> members = new LinkedHashMap<>();
            json.asObject()
                    .members()
                    .forEach((key, member) -> members.put(key, fromJson(member, argument(generic, 1))));
            return members;
        } else if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(json.asText()))
                    .findFirst()
                    .orElseThrow(() -> new DataException("it is no " + type.getSimpleName()));
        }
        return switch (type.getSimpleName()) {
            case "String" -> json.asText();
            case "boolean", "Boolean" -> json.asBoolean();
            case "long", "Long" -> json.asLong();
            case "int", "Integer" -> Math.toIntExact(json.asLong());
            case "Instant" -> Instant.parse(json.asText());
            case "Type" -> Type.parse(json.asText());
            case "Json" -> json;
            case "Obj" -> json.asObject();
            default -> read(json, type);
        };
    }

    private static java.lang.reflect.Type argument(java.lang.reflect.Type generic, int place) {
        return ((ParameterizedType) generic).getActualTypeArguments()[place];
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
