package dev.tapline.data.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The one text and JSON form of each kind of value, whatever the JVM's locale and zone. */
public final class Values {
    private Values() {}

    /** Returns a value as exact text: decimals without an exponent, times in RFC 3339, bytes in hexadecimal. */
    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Instant instant) {
            return Times.format(instant);
        } else if (value instanceof LocalTime time) {
            return Times.format(time);
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value.toString();
    }

    /** Returns a value as JSON, in which whatever JSON has no type for is its {@link #text}. */
    public static Json json(@Nullable Object value) {
        boolean hasJsonType =
                value == null || value instanceof Json || value instanceof Number || value instanceof Boolean;
        return hasJsonType ? Json.of(value) : new Json.Str(text(requireNonNull(value)));
    }

    /** Returns JSON's texts, numbers and booleans as a row would hold them, and anything else as it is. */
    public static Object unwrapped(Object value) {
        if (value instanceof Json.Str text) {
            return text.value();
        } else if (value instanceof Json.Num number) {
            return number.value();
        }
        return value instanceof Json.Bool flag ? flag.value() : value;
    }

    /** Returns the type that suits a value where no schema says. */
    public static Type typeOf(Json json) {
        if (json instanceof Json.Num number) {
            return number.value().scale() == 0 && Casts.to(Type.INTEGER, number.value()) != null
                    ? Type.INTEGER
                    : Type.DECIMAL;
        } else if (json instanceof Json.Bool) {
            return Type.BOOLEAN;
        }
        return json instanceof Json.Str ? Type.TEXT : Type.JSON;
    }

    /** Returns a value as one of a {@linkplain Type#widen wider} type, or unchanged if the type is not wider. */
    public static Object widen(Object value, Type wider) {
        return switch (wider.kind()) {
            case TEXT -> text(value);
            case DECIMAL -> value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
            case TIMESTAMP ->
                value instanceof LocalDate date ? date.atStartOfDay().toInstant(ZoneOffset.UTC) : value;
            default -> value;
        };
    }

    /** Orders two values of one kind: numbers and times by size, and anything else by its text. */
    public static int compare(Object first, Object second) {
        if (first instanceof Long a && second instanceof Long b) {
            return a.compareTo(b);
        } else if (first instanceof BigDecimal a && second instanceof BigDecimal b) {
            return a.compareTo(b);
        } else if (first instanceof Double a && second instanceof Double b) {
            return a.compareTo(b);
        } else if (first instanceof Instant a && second instanceof Instant b) {
            return a.compareTo(b);
        } else if (first instanceof LocalDate a && second instanceof LocalDate b) {
            return a.compareTo(b);
        } else if (first instanceof LocalTime a && second instanceof LocalTime b) {
            return a.compareTo(b);
        }
        return text(first).compareTo(text(second));
    }

    /** Says whether text has a form in UTF-8, which half a surrogate pair has not. */
    public static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                return false;
            }
        }
        return true;
    }

    /** Says the same of every text and key in a value. */
    public static boolean isUnicode(Json json) {
        if (json instanceof Json.Obj object) {
            return object.members().entrySet().stream()
                    .allMatch(member -> isUnicode(member.getKey()) && isUnicode(member.getValue()));
        } else if (json instanceof Json.Arr) {
            return json.asList().stream().allMatch(Values::isUnicode);
        }
        return !(json instanceof Json.Str text) || isUnicode(text.value());
    }

    /** Says whether bytes are UTF-8, with no overlong form and no surrogate. */
    public static boolean isUtf8(byte[] bytes, int from, int to) {
        for (int at = from; at < to; ) {
            int lead = bytes[at++] & 0xFF;
            if (lead >= 0x80) {
                int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
                int point = lead & (0x7F >> more);
                for (int end = at + more; at < end; at++) {
                    if (at == to || (bytes[at] & 0xC0) != 0x80) {
                        return false;
                    }
                    point = point << 6 | (bytes[at] & 0x3F);
                }
                int least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
                if (lead < 0xC2 || point < least || point > Character.MAX_CODE_POINT || (point >> 11) == 0x1B) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns a value as its column holds it, or throws a {@link DataException} if it does not fit. */
    public static @Nullable Object checked(Column column, @Nullable Object given) {
        if (given == null || given instanceof Json.Null) {
            if (!column.nullable()) {
                throw new DataException("Column \"" + column.name() + "\" cannot be null");
            }
            return null;
        }
        Type type = column.type();
        Object value = type.kind().javaClass().isInstance(given) ? given : promoted(column, given);
        if (!type.fits(value)) {
            throw new DataException("Column \"" + column.name() + "\" is " + type + ", and a value "
                    + (value instanceof Number ? "has more digits" : "does not fit it"));
        }
        return value;
    }

    private static Object promoted(Column column, Object value) {
        Type type = column.type();
        boolean whole = value instanceof Long || value instanceof Integer || value instanceof Short;
        if (whole && (type.kind() == Type.Kind.INTEGER || type.kind() == Type.Kind.DECIMAL)) {
            return widen(((Number) value).longValue(), type);
        } else if (value instanceof Float && type.equals(Type.FLOAT)) {
            // Widening the float itself would turn 0.1 into 0.10000000149011612.
            return Double.valueOf(value.toString());
        } else if (value instanceof UUID && type.equals(Type.UUID)) {
            return value.toString();
        } else if (value instanceof LocalDateTime time && type.equals(Type.LOCAL_TIMESTAMP)) {
            return time.toInstant(ZoneOffset.UTC);
        }
        throw new DataException("Column \"" + column.name() + "\" takes a "
                + type.kind().javaClass().getSimpleName() + ", not a "
                + value.getClass().getSimpleName());
    }
}
