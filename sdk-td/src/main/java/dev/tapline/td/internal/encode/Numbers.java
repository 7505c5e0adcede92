package dev.tapline.td.internal.encode;

import dev.tapline.data.internal.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads values of any kind as numbers. Each method returns null for a value that is not such a number. */
final class Numbers {
    /** A double gives back every decimal of this many digits. */
    static final int DOUBLE_DIGITS = 15;

    /** A long holds every whole number of this many digits. */
    static final int LONG_DIGITS = 18;

    private static final BigDecimal LEAST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private Numbers() {}

    static @Nullable BigDecimal decimal(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? BigDecimal.valueOf(number) : null;
        } else if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value instanceof String text && text.length() <= Limits.NUMBER_DIGITS && !NOT_FINITE.contains(text)
                ? parse(text.strip())
                : null;
    }

    /** Says whether a text is a number as numbers are printed. A code such as {@code 01067} or {@code +81} is not. */
    static boolean isNumeral(String text) {
        BigDecimal number = decimal(text);
        return number == null
                ? NOT_FINITE.contains(text)
                : text.equals(number.toPlainString())
                        || text.equals(number.toString())
                        || text.equals(Double.toString(number.doubleValue()));
    }

    /** Drops any fraction. */
    static @Nullable Long truncatedLong(Object value) {
        if (value instanceof Long whole) {
            return whole;
        }
        BigDecimal number = decimal(value);
        return number == null ? null : exactLong(number.setScale(0, RoundingMode.DOWN));
    }

    static @Nullable Long exactLong(Object value) {
        if (value instanceof Long whole) {
            return whole;
        }
        BigDecimal number = decimal(value);
        if (number == null || number.compareTo(LEAST_LONG) < 0 || number.compareTo(GREATEST_LONG) > 0) {
            return null;
        }
        return number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0
                ? Long.valueOf(number.longValue())
                : null;
    }

    static @Nullable Double nearestDouble(Object value) {
        if (value instanceof Double number) {
            return number;
        } else if (value instanceof String text && NOT_FINITE.contains(text)) {
            return Double.valueOf(text);
        }
        BigDecimal number = decimal(value);
        double nearest = number == null ? Double.NaN : number.doubleValue();
        return Double.isFinite(nearest) ? Double.valueOf(nearest) : null;
    }

    /** Returns the double that gives the value back, when printed to as many digits. */
    static @Nullable Double exactDouble(Object value) {
        Double nearest = nearestDouble(value);
        BigDecimal number = value instanceof Double ? null : decimal(value);
        if (nearest == null || number == null) {
            return nearest;
        }
        boolean safe = number.precision() <= DOUBLE_DIGITS && Math.abs(nearest) >= Double.MIN_NORMAL;
        return safe || givesBack(nearest, number) ? nearest : null;
    }

    /** As {@link #exactDouble}, for a column that is read with 32 bits. */
    static @Nullable Double exactFloat(Object value) {
        Double wide = exactDouble(value);
        if (wide == null || !Double.isFinite(wide)) {
            return wide;
        }
        float narrow = wide.floatValue();
        boolean same = wide == narrow || (Float.isFinite(narrow) && givesBack(narrow, BigDecimal.valueOf(wide)));
        return same ? wide : null;
    }

    private static boolean givesBack(double binary, BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        return new BigDecimal(binary).round(new MathContext(digits.precision())).compareTo(digits) == 0;
    }

    private static @Nullable BigDecimal parse(String text) {
        try {
            BigDecimal number = new BigDecimal(text);
            return Limits.allows(number) ? number : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
