package dev.tapline.data.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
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
}
