package dev.tapline.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value. Numbers are exact, objects keep their order, and {@code toString()} is compact JSON text.
 * The {@code as} methods throw {@link DataException} on a value of another kind.
 */
public sealed interface Json extends Serializable {
    /**
     * Reads exactly one value. The bare words {@code NaN} and {@code Infinity} become text.
     *
     * @throws DataException naming the position of a mistake, but none of the text, which may be secret
     */
    static Json parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return parse(bytes, 0, bytes.length);
    }

    /** Reads exactly one value from part of an array, as {@link #parse(String)} does. */
    static Json parse(byte[] bytes, int offset, int length) {
        return JsonText.parse(bytes, offset, length);
    }

    /**
     * Reads a file that a person may have typed: a byte order mark, comments, single quotes and trailing commas are
     * accepted, and a key given twice is not.
     *
     * @throws ConfigException if the file is missing, unreadable or not JSON
     */
    static Json read(Path file) {
        return JsonText.read(file);
    }

    /** Converts null, text, a number, a boolean, a {@code Json}, or maps and iterables of these. */
    static Json of(@Nullable Object value) {
        if (value == null) {
            return Null.INSTANCE;
        } else if (value instanceof Json json) {
            return json;
        } else if (value instanceof CharSequence || value instanceof Path) {
            return new Str(value.toString());
        } else if (value instanceof Boolean flag) {
            return new Bool(flag);
        } else if (value instanceof Long || value instanceof Integer) {
            return new Num(BigDecimal.valueOf(((Number) value).longValue()));
        } else if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue()) || number instanceof BigDecimal
                    ? new Num(new BigDecimal(number.toString()))
                    : new Str(number.toString());
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Json> members = new LinkedHashMap<>();
            map.forEach((key, member) -> members.put(String.valueOf(key), of(member)));
            return new Obj(members);
        } else if (value instanceof Iterable<?> iterable) {
            List<Json> items = new ArrayList<>();
            iterable.forEach(item -> items.add(of(item)));
            return new Arr(items);
        }
        throw new DataException("Cannot turn a " + value.getClass().getName() + " into JSON");
    }

    /** Returns the empty object, to build on with {@link Obj#with}. */
    static Obj object() {
        return new Obj(Map.of());
    }

    /**
     * Returns this object.
     *
     * @throws DataException if it is anything else
     */
    default Obj asObject() {
        return as(Obj.class, "an object");
    }

    /**
     * Returns this array's items.
     *
     * @throws DataException if it is anything else
     */
    default List<Json> asList() {
        return as(Arr.class, "an array").items();
    }

    /**
     * Returns this text.
     *
     * @throws DataException if it is anything else
     */
    default String asText() {
        return as(Str.class, "text").value();
    }

    /**
     * Returns this array of texts.
     *
     * @throws DataException if it is anything else
     */
    default List<String> asTexts() {
        return asList().stream().map(Json::asText).toList();
    }

    /**
     * Returns this true or false.
     *
     * @throws DataException if it is anything else
     */
    default boolean asBoolean() {
        return as(Bool.class, "true or false").value();
    }

    /**
     * Returns this whole number of at most 64 bits.
     *
     * @throws DataException if it is anything else
     */
    default long asLong() {
        try {
            return as(Num.class, "a number").value().longValueExact();
        } catch (ArithmeticException e) {
            throw new DataException("expected a whole number of at most 64 bits", e);
        }
    }

    /** Returns this value as indented JSON text. */
    default String pretty() {
        return JsonText.print(this, true);
    }

    private <T extends Json> T as(Class<T> kind, String description) {
        if (!kind.isInstance(this)) {
            throw new DataException("expected " + description);
        }
        return kind.cast(this);
    }

    /** A JSON object. */
    record Obj(Map<String, Json> members) implements Json {
        public Obj {
            members = Collections.unmodifiableMap(new LinkedHashMap<>(members));
        }

        /** Returns a member, or nothing if it is missing or JSON's null. */
        public Optional<Json> find(String name) {
            return Optional.ofNullable(members.get(name)).filter(member -> !(member instanceof Null));
        }

        /** Returns a member, or throws {@link DataException} if it is missing or JSON's null. */
        public Json get(String name) {
            return find(name).orElseThrow(() -> new DataException("\"" + name + "\" is missing"));
        }

        /** Returns a member that is an object, or the empty object in place of anything else. */
        public Obj objectAt(String name) {
            return members.get(name) instanceof Obj member ? member : object();
        }

        /** Returns a member that is text, or nothing. */
        public Optional<String> textAt(String name) {
            return members.get(name) instanceof Str member ? Optional.of(member.value()) : Optional.empty();
        }

        /** Returns the items of a member that is an array, or none in place of anything else. */
        public List<Json> listAt(String name) {
            return members.get(name) instanceof Arr member ? member.items() : List.of();
        }

        /** Returns a copy with one member set to {@code Json.of(value)}. */
        public Obj with(String name, @Nullable Object value) {
            Map<String, Json> changed = new LinkedHashMap<>(members);
            changed.put(name, of(value));
            return new Obj(changed);
        }

        /** Returns a copy without the member, if there is one. */
        public Obj without(String name) {
            Map<String, Json> changed = new LinkedHashMap<>(members);
            changed.remove(name);
            return new Obj(changed);
        }

        @Override
        public String toString() {
            return JsonText.print(this, false);
        }
    }

    /** A JSON array. */
    record Arr(List<Json> items) implements Json {
        public Arr {
            items = List.copyOf(items);
        }

        @Override
        public String toString() {
            return JsonText.print(this, false);
        }
    }

    /** A JSON string. */
    record Str(String value) implements Json {
        @Override
        public String toString() {
            return JsonText.print(this, false);
        }
    }

    /** A JSON number. Like {@link BigDecimal}, it tells {@code 1.0} from {@code 1.00}. */
    record Num(BigDecimal value) implements Json {
        @Override
        public String toString() {
            return value.toString();
        }
    }

    /** JSON's {@code true} or {@code false}. */
    record Bool(boolean value) implements Json {
        @Override
        public String toString() {
            return Boolean.toString(value);
        }
    }

    /** JSON's {@code null}. */
    enum Null implements Json {
        INSTANCE;

        @Override
        public String toString() {
            return "null";
        }
    }
}
