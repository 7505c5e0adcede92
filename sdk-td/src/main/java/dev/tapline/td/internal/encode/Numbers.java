package dev.tapline.td.internal.encode;

import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Reads values of any kind as numbers. Each method returns null for a value that is not such a number. */
final class Numbers {
    /** A double gives back every decimal of this many digits. */
    static final int DOUBLE_DIGITS = 15;

    /** A long holds every whole number of this many digits. */
    static final int LONG_DIGITS = 18;

    private Numbers() {}

    static @Nullable BigDecimal decimal(Object value) {
        return (BigDecimal) cast(Type.DECIMAL, value);
    }

    /** Says whether a text is a number as numbers are printed. A code such as {@code 01067} or {@code +81} is not. */
    static boolean isNumeral(String text) {
        BigDecimal number = decimal(text);
        return number == null
                ? Casts.isNotFinite(text)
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
        return (Long) cast(Type.INTEGER, value);
    }

    static @Nullable Double nearestDouble(Object value) {
        return (Double) cast(Type.DOUBLE, value);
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

    // The hexadecimal of bytes may look like a number.
    private static @Nullable Object cast(Type type, Object value) {
        return value instanceof byte[] ? null : Casts.to(type, value);
    }
}
