package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Json;
import dev.tapline.data.internal.ColumnVector;
import java.math.BigDecimal;
import java.util.List;

/**
 * How much room a column's staged values need.
 *
 * @param bytes the longest value as text, or -1 if all are null
 * @param digits the most digits before the point
 * @param scale the most digits after it, less trailing zeros
 * @param beyondDouble whether a double would change some number
 * @param beyondReal whether a four-byte float might change some number
 */
public record ValueSizes(int bytes, int digits, int scale, boolean beyondDouble, boolean beyondReal) {
    public static final ValueSizes NONE = new ValueSizes(-1, 0, 0, false, false);
    /** Some value, of which nothing else is known. */
    public static final ValueSizes LEAST = new ValueSizes(0, 0, 0, false, false);

    public boolean isEmpty() {
        return bytes < 0;
    }

    ValueSizes plus(ValueSizes other) {
        return new ValueSizes(
                Math.max(bytes, other.bytes),
                Math.max(digits, other.digits),
                Math.max(scale, other.scale),
                beyondDouble || other.beyondDouble,
                beyondReal || other.beyondReal);
    }

    Json toJson() {
        return Json.of(List.of(bytes, digits, scale, beyondDouble, beyondReal));
    }

    static ValueSizes fromJson(Json json) {
        List<Json> parts = json.asList();
        return new ValueSizes(
                (int) parts.get(0).asLong(),
                (int) parts.get(1).asLong(),
                (int) parts.get(2).asLong(),
                parts.get(3).asBoolean(),
                parts.get(4).asBoolean());
    }

    /** Measures one column's values as they are staged. */
    static final class Gauge {
        private static final int REAL_DIGITS = 6;
        private static final int REAL_EXPONENT = 30;

        private static final int DOUBLE_DIGITS = 15;

        private int bytes = -1;
        private int digits;
        private int scale;
        private boolean beyondDouble;
        private boolean beyondReal;

        /** Takes a value and the bytes of its text. */
        void add(Object value, int length) {
            bytes = Math.max(bytes, length);
            if (value instanceof Long whole) {
                whole(whole, whole < 0 ? length - 1 : length);
            } else if (value instanceof BigDecimal number) {
                decimal(number);
            } else if (value instanceof Double number) {
                real(number, length);
            }
        }

        /** Takes a packed cell and the bytes of its text. */
        void add(ColumnVector vector, int row, int length) {
            bytes = Math.max(bytes, length);
            long number = vector.number(row);
            switch (vector.kind()) {
                case INTEGER -> whole(number, number < 0 ? length - 1 : length);
                case DECIMAL -> decimal(BigDecimal.valueOf(number, vector.detail(row)));
                case DOUBLE -> real(vector.real(row), length);
                default -> {}
            }
        }

        ValueSizes sizes() {
            return new ValueSizes(bytes, digits, scale, beyondDouble, beyondReal);
        }

        private void whole(long value, int ownDigits) {
            digits = Math.max(digits, value == 0 ? 0 : ownDigits);
            beyondReal |= ownDigits > REAL_DIGITS;
            if (ownDigits > DOUBLE_DIGITS && !beyondDouble) {
                beyondDouble = isBeyondDouble(BigDecimal.valueOf(value));
            }
        }

        private void decimal(BigDecimal value) {
            if (value.signum() == 0) {
                return;
            }
            digits = Math.max(digits, value.precision() - value.scale());
            if (value.scale() > scale) {
                scale = Math.max(scale, value.stripTrailingZeros().scale());
            }
            boolean extreme = Math.abs(value.scale()) > REAL_EXPONENT;
            if (!beyondReal) {
                beyondReal = extreme
                        || (value.precision() > REAL_DIGITS
                                && value.stripTrailingZeros().precision() > REAL_DIGITS);
            }
            if ((extreme || value.precision() > DOUBLE_DIGITS) && !beyondDouble) {
                beyondDouble = isBeyondDouble(value);
            }
        }

        private void real(double value, int length) {
            float nearest = (float) value;
            boolean isShort =
                    length <= REAL_DIGITS + 1 && Float.isFinite(nearest) && Math.abs(nearest) >= Float.MIN_NORMAL;
            if (!beyondReal && !isShort && Double.compare(nearest, value) != 0 && !hasFewDigits(value)) {
                beyondReal = Double.compare(Double.parseDouble(Float.toString(nearest)), value) != 0;
            }
        }

        /** Finds most of the numbers that have no more digits than any float keeps, without making text of them. */
        private static boolean hasFewDigits(double value) {
            double scale = 1;
            while (Math.abs(value) * scale < 1e5 && scale < 1e15) {
                scale *= 10;
            }
            return Math.abs(value) < 1e6 && Math.rint(value * scale) / scale == value;
        }

        private static boolean isBeyondDouble(BigDecimal value) {
            double nearest = value.doubleValue();
            return !Double.isFinite(nearest) || BigDecimal.valueOf(nearest).compareTo(value) != 0;
        }
    }
}
