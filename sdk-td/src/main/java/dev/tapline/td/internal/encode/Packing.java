package dev.tapline.td.internal.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** Makes a value into the MessagePack value of a column's type, if that changes nothing about it. */
final class Packing {
    private Packing() {}

    /**
     * Returns null if the type cannot hold the value.
     *
     * @param keepForm whether a value that would become text keeps its own form, which Treasure Data reads as text too
     */
    static @Nullable Value pack(Object given, TdType type, boolean keepForm) {
        Object value = Values.unwrapped(given);
        if (value instanceof Json.Null) {
            return ValueFactory.newNil();
        } else if (type instanceof TdType.ArrayOf array) {
            return value instanceof Json.Arr items ? array(items, array.item(), keepForm) : null;
        } else if (type instanceof TdType.MapOf map) {
            return value instanceof Json.Obj members ? map(members, map, keepForm) : null;
        }
        if (type != TdType.Scalar.STRING && value instanceof String text && !Numbers.isNumeral(text)) {
            return null;
        }
        return switch ((TdType.Scalar) type) {
            case INT -> {
                Long whole = Numbers.exactLong(value);
                yield whole != null && whole == whole.intValue() ? integer(whole) : null;
            }
            case LONG -> integer(Numbers.exactLong(value));
            case FLOAT -> floating(Numbers.exactFloat(value));
            case DOUBLE -> floating(Numbers.exactDouble(value));
            case STRING -> keepForm ? inOwnForm(value) : text(Values.text(value));
        };
    }

    private static @Nullable Value inOwnForm(Object value) {
        TdType any = TdType.Scalar.STRING;
        if (value instanceof Json.Arr items) {
            return array(items, any, true);
        } else if (value instanceof Json.Obj members) {
            return map(members, new TdType.MapOf(any, any), true);
        } else if (value instanceof Boolean flag) {
            return ValueFactory.newBoolean(flag);
        } else if (value instanceof Number) {
            boolean whole = value instanceof Long || (value instanceof BigDecimal number && number.scale() <= 0);
            Value number = whole ? integer(Numbers.exactLong(value)) : floating(Numbers.exactDouble(value));
            if (number != null) {
                return number;
            }
        }
        return text(Values.text(value));
    }

    private static @Nullable Value array(Json.Arr array, TdType type, boolean keepForm) {
        List<Value> items = new ArrayList<>();
        for (Json item : array.items()) {
            Value packed = pack(item, type, keepForm);
            if (packed == null) {
                return null;
            }
            items.add(packed);
        }
        return ValueFactory.newArray(items);
    }

    private static @Nullable Value map(Json.Obj object, TdType.MapOf type, boolean keepForm) {
        Map<Value, Value> members = new LinkedHashMap<>();
        for (Map.Entry<String, Json> member : object.members().entrySet()) {
            Value key = pack(member.getKey(), type.key(), keepForm);
            Value value = pack(member.getValue(), type.value(), keepForm);
            if (key == null || value == null || members.put(key, value) != null) {
                return null;
            }
        }
        return ValueFactory.newMap(members);
    }

    private static @Nullable Value integer(@Nullable Long number) {
        return number == null ? null : ValueFactory.newInteger(number);
    }

    private static @Nullable Value floating(@Nullable Double number) {
        return number == null ? null : ValueFactory.newFloat(number);
    }

    private static @Nullable Value text(String text) {
        return Values.isUnicode(text) ? ValueFactory.newString(text.getBytes(UTF_8), true) : null;
    }
}
