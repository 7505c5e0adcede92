package dev.tapline.data.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one place where a value becomes one of another type, where that can be done without losing anything. */
public final class Casts {
    private Casts() {}

    /**
     * Returns the value as the type's Java class, or null if it has no exact form there. Text is read as {@link
     * Values#text} writes it. The one inexact cast is to a double or a float, which takes the nearest.
     */
    public static @Nullable Object to(Type type, Object value) {
        if (type.kind() != Type.Kind.JSON && value instanceof Json.Str text) {
            return to(type, text.value());
        }
        Object cast = toKind(type, value);
        if (cast instanceof Double real && type.equals(Type.FLOAT) && !type.fits(real)) {
            return Float.isFinite(real.floatValue()) ? Double.valueOf(Float.toString(real.floatValue())) : null;
        }
        return cast != null && type.fits(cast) ? cast : null;
    }

    private static @Nullable Object toKind(Type type, Object value) {
        try {
            return switch (type.kind()) {
                case TEXT -> Values.text(value);
                case JSON -> value instanceof String text ? Json.parse(text) : Values.json(value);
                case BOOLEAN -> flag(text(value));
                case INTEGER ->
                    value instanceof Long ? value : (Object) number(value).longValueExact();
                case DECIMAL -> number(value);
                case DOUBLE -> value instanceof Double ? value : nearest(value);
                case DATE -> date(Times.timestamp(text(value)));
                case TIME -> Times.time(text(value));
                case TIMESTAMP -> value instanceof Instant ? value : Times.timestamp(text(value));
                case BINARY -> value instanceof byte[] ? value : HexFormat.of().parseHex(text(value));
            };
        } catch (DataException | ArithmeticException | IllegalArgumentException e) {
            return null;
        }
    }

    /** Says whether text is the name of a double that is no number. */
    public static boolean isNotFinite(String text) {
        return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
    }

    private static String text(Object value) {
        return Values.text(value).strip();
    }

    private static @Nullable Boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> null;
        };
    }

    private static BigDecimal number(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        String text = text(value);
        BigDecimal number = text.length() <= Limits.NUMBER_DIGITS ? new BigDecimal(text) : null;
        if (number == null || !Limits.allows(number)) {
            throw new ArithmeticException();
        }
        return number;
    }

    private static @Nullable Double nearest(Object value) {
        if (value instanceof String text && isNotFinite(text)) {
            return Double.valueOf(text);
        }
        double nearest = number(value).doubleValue();
        return Double.isFinite(nearest) ? nearest : null;
    }

    private static @Nullable LocalDate date(@Nullable Instant instant) {
        return instant != null && instant.equals(instant.truncatedTo(ChronoUnit.DAYS))
                ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
                : null;
    }
}
