package dev.tapline.parquet.internal;

import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.TextBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** Moves decimals between vectors and Parquet's unscaled integers, in 64 or 128 bits wherever they fit. */
final class Decimals {
    static final int WIDE_BYTES = 16;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();
    private static final long PACKED_BELOW = POWERS[ColumnVector.DECIMAL_DIGITS];
    private static final int NANO_DIGITS = 9;
    // Multiplying by this, modulo 2^64, divides a multiple of 5^9 by it.
    private static final long INVERSE_OF_5_TO_THE_9 = BigInteger.valueOf(5)
            .pow(NANO_DIGITS)
            .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
            .longValue();

    private Decimals() {}

    /** An unsized decimal is read without the zeros that filled it up to the file's scale. */
    static Decoder decoder(int precision, int scale, boolean unsized) {
        if (scale > Limits.NUMBER_DIGITS) {
            throw new IllegalArgumentException("The scale is past the limit");
        }
        Type type = unsized || precision > Limits.NUMBER_DIGITS ? Type.DECIMAL : Type.decimal(precision, scale);
        Decoder.Numbers numbers = (into, row, value) -> {
            if (precision < POWERS.length && (value >= POWERS[precision] || value <= -POWERS[precision])) {
                throw tooLong();
            } else if (unsized) {
                setShortest(into, row, value, scale);
            } else {
                set(into, row, value, scale);
            }
        };
        return new Decoder(type, true, numbers, (into, row, bytes, offset, length) -> {
            long low = length > 0 && bytes[offset] < 0 ? -1 : 0;
            long high = low;
            for (int i = 0; i < Math.min(length, WIDE_BYTES); i++) {
                high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
                low = low << Byte.SIZE | (bytes[offset + i] & 0xFF);
            }
            if (length <= WIDE_BYTES && high == low >> (Long.SIZE - 1)) {
                numbers.set(into, row, low);
            } else if (!unsized || length > WIDE_BYTES || !setIfRound(into, row, high, low, scale)) {
                BigDecimal number = new BigDecimal(new BigInteger(bytes, offset, length), scale);
                if (length > Limits.NUMBER_DIGITS || number.precision() > precision) {
                    throw tooLong();
                }
                into.set(row, unsized ? shortest(number) : number);
            }
        });
    }

    static void set(ColumnVector into, int row, long unscaled, int scale) {
        if (scale < ColumnVector.DECIMAL_DIGITS && unscaled < PACKED_BELOW && unscaled > -PACKED_BELOW) {
            into.setNumber(row, unscaled, scale);
        } else {
            into.set(row, BigDecimal.valueOf(unscaled, scale));
        }
    }

    /** Returns a cell's unscaled value at a scale at which it has at most 18 digits. */
    static long unscaled(ColumnVector vector, int row, int scale) {
        if (!vector.isPacked(row)) {
            return ((BigDecimal) vector.value(row))
                    .setScale(scale)
                    .unscaledValue()
                    .longValue();
        }
        int shift = scale - vector.detail(row);
        return shift >= 0 ? vector.number(row) * POWERS[shift] : vector.number(row) / POWERS[-shift];
    }

    /** Appends a cell's unscaled value at a scale at which it has at most 38 digits, in 16 bytes with the highest first. */
    static void putUnscaled(ColumnVector vector, int row, int scale, TextBuffer into) {
        int shift = vector.isPacked(row) ? scale - vector.detail(row) : -1;
        if (shift >= 0 && shift < POWERS.length) {
            putWide(Math.multiplyHigh(vector.number(row), POWERS[shift]), vector.number(row) * POWERS[shift], into);
        } else {
            BigInteger unscaled =
                    ((BigDecimal) vector.value(row)).setScale(scale).unscaledValue();
            putWide(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue(), into);
        }
    }

    private static void putWide(long high, long low, TextBuffer into) {
        into.putWord(Long.reverseBytes(high), Long.BYTES);
        into.putWord(Long.reverseBytes(low), Long.BYTES);
    }

    private static boolean setIfRound(ColumnVector into, int row, long high, long low, int scale) {
        long quotient = (low >>> NANO_DIGITS | high << (Long.SIZE - NANO_DIGITS)) * INVERSE_OF_5_TO_THE_9;
        boolean round = scale >= NANO_DIGITS
                && quotient * POWERS[NANO_DIGITS] == low
                && Math.multiplyHigh(quotient, POWERS[NANO_DIGITS]) == high;
        if (round) {
            setShortest(into, row, quotient, scale - NANO_DIGITS);
        }
        return round;
    }

    private static void setShortest(ColumnVector into, int row, long unscaled, int scale) {
        long rest = unscaled;
        int digits = scale;
        for (; digits > 0 && rest % 10 == 0; digits--) {
            rest /= 10;
        }
        set(into, row, rest, digits);
    }

    private static BigDecimal shortest(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }

    private static Decoder.Unfit tooLong() {
        return new Decoder.Unfit("the value has more digits than the file declares");
    }
}
