package dev.tapline.parquet.internal;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Limits;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * What the values of one primitive Parquet type mean. It is for one thread.
 *
 * @param numbers takes a boolean as 0 or 1, an integer as it is, and a float or double as its bits
 * @param bytes takes a value of the other physical types
 */
record Decoder(Type type, boolean hasValues, Numbers numbers, Bytes bytes) {
    /** Says why a value makes a bad record, in words that quote nothing of it. */
    static final class Unfit extends Exception {
        Unfit(String reason) {
            super(reason, null, false, false);
        }
    }

    interface Numbers {
        void set(ColumnVector into, int row, long value) throws Unfit;
    }

    interface Bytes {
        void set(ColumnVector into, int row, byte[] bytes, int offset, int length) throws Unfit;
    }

    static final long NANOS_A_SECOND = 1_000_000_000;

    private static final long SECONDS_A_DAY = 86_400;
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final Type UINT64 = Type.decimal(20, 0);

    /** With {@code unsized}, a decimal is one whose size was undeclared when Tapline wrote it. */
    static Decoder of(PrimitiveType stored, boolean unsized) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return Decimals.decoder(decimal.getPrecision(), decimal.getScale(), unsized);
        } else if (meaning instanceof IntLogicalTypeAnnotation integer) {
            return integer(integer.getBitWidth(), integer.isSigned());
        } else if (meaning instanceof DateLogicalTypeAnnotation) {
            return ofNumbers(Type.DATE, ColumnVector::setNumber);
        } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
            return time(perSecond(time.getUnit()));
        } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return timestamp(time.isAdjustedToUTC() ? Type.TIMESTAMP : Type.LOCAL_TIMESTAMP, perSecond(time.getUnit()));
        } else if (meaning instanceof StringLogicalTypeAnnotation || meaning instanceof EnumLogicalTypeAnnotation) {
            return ofBytes(Type.TEXT, Decoder::text);
        } else if (meaning instanceof JsonLogicalTypeAnnotation) {
            return ofBytes(Type.JSON, Decoder::json);
        } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
            return uuid();
        } else if (meaning instanceof Float16LogicalTypeAnnotation) {
            return ofBytes(Type.FLOAT, Decoder::half);
        } else if (meaning instanceof IntervalLogicalTypeAnnotation) {
            return ofBytes(Type.TEXT, Decoder::interval);
        } else if (meaning instanceof UnknownLogicalTypeAnnotation) {
            return new Decoder(
                    Type.TEXT,
                    false,
                    (into, row, value) -> into.set(row, null),
                    (into, row, a, b, c) -> into.set(row, null));
        }
        return switch (physical) {
            case BOOLEAN -> ofNumbers(Type.BOOLEAN, ColumnVector::setNumber);
            case INT32 -> ofNumbers(Type.INT32, ColumnVector::setNumber);
            case INT64 -> ofNumbers(Type.INTEGER, ColumnVector::setNumber);
            case DOUBLE -> ofNumbers(Type.DOUBLE, ColumnVector::setNumber);
            case FLOAT ->
                ofNumbers(Type.FLOAT, (into, row, bits) -> setFloat(into, row, Float.intBitsToFloat((int) bits)));
            case INT96 -> ofBytes(Type.LOCAL_TIMESTAMP, Decoder::int96);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                ofBytes(
                        Type.BINARY,
                        (into, row, bytes, offset, length) ->
                                into.set(row, Arrays.copyOfRange(bytes, offset, offset + length)));
        };
    }

    private static Decoder ofNumbers(Type type, Numbers numbers) {
        return new Decoder(type, true, numbers, (into, row, bytes, offset, length) -> {
            throw new IllegalStateException(type + " is not stored as bytes");
        });
    }

    private static Decoder ofBytes(Type type, Bytes bytes) {
        Numbers none = (into, row, value) -> {
            throw new IllegalStateException(type + " is not stored as a number");
        };
        return new Decoder(type, true, none, bytes);
    }

    private static Decoder integer(int bits, boolean signed) {
        if (bits == Long.SIZE && !signed) {
            return ofNumbers(UINT64, (into, row, value) -> {
                if (value >= 0) {
                    Decimals.set(into, row, value, 0);
                } else {
                    into.set(row, new BigDecimal(Long.toUnsignedString(value)));
                }
            });
        } else if (bits == Integer.SIZE && !signed) {
            return ofNumbers(
                    Type.INTEGER, (into, row, value) -> into.setNumber(row, Integer.toUnsignedLong((int) value)));
        } else if (bits > Short.SIZE || (bits == Short.SIZE && !signed)) {
            return ofNumbers(bits == Long.SIZE ? Type.INTEGER : Type.INT32, ColumnVector::setNumber);
        }
        return ofNumbers(Type.INT16, (into, row, value) -> {
            if (value != (short) value) {
                throw new Unfit("the value has more bits than the file declares");
            }
            into.setNumber(row, value);
        });
    }

    private static long perSecond(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 1_000;
            case MICROS -> 1_000_000;
            case NANOS -> NANOS_A_SECOND;
        };
    }

    private static Decoder time(long perSecond) {
        return ofNumbers(Type.TIME, (into, row, value) -> {
            if (value < 0 || value >= SECONDS_A_DAY * perSecond) {
                throw new Unfit("the value is not a time of day");
            }
            into.setNumber(row, value * (NANOS_A_SECOND / perSecond));
        });
    }

    private static Decoder timestamp(Type type, long perSecond) {
        long nanos = NANOS_A_SECOND / perSecond;
        return ofNumbers(type, (into, row, value) -> {
            long second = Math.floorDiv(value, perSecond);
            into.setNumber(row, second, (int) ((value - second * perSecond) * nanos));
        });
    }

    private static void int96(ColumnVector into, int row, byte[] bytes, int offset, int length) {
        long nanos = littleEndian(bytes, offset, Long.BYTES);
        long day = (int) littleEndian(bytes, offset + Long.BYTES, Integer.BYTES) - JULIAN_DAY_OF_EPOCH;
        into.setNumber(row, day * SECONDS_A_DAY + Math.floorDiv(nanos, NANOS_A_SECOND), (int)
                Math.floorMod(nanos, NANOS_A_SECOND));
    }

    private static void text(ColumnVector into, int row, byte[] bytes, int offset, int length) throws Unfit {
        if (!into.setIfUtf8(row, bytes, offset, length)) {
            throw new Unfit("the text is not UTF-8");
        }
    }

    private static void json(ColumnVector into, int row, byte[] bytes, int offset, int length) throws Unfit {
        try {
            into.set(row, Json.parse(bytes, offset, length));
        } catch (DataException e) {
            throw new Unfit("the value is not JSON, or " + Limits.PAST_JSON_LIMITS);
        }
    }

    private static Decoder uuid() {
        byte[] text = new byte[36];
        return ofBytes(Type.UUID, (into, row, bytes, offset, length) -> {
            for (int i = 0, at = 0; i < length; i++) {
                if (i == 4 || i == 6 || i == 8 || i == 10) {
                    text[at++] = '-';
                }
                text[at++] = (byte) HexFormat.of().toHighHexDigit(bytes[offset + i]);
                text[at++] = (byte) HexFormat.of().toLowHexDigit(bytes[offset + i]);
            }
            into.setUtf8(row, text);
        });
    }

    /** Gives ISO 8601, such as {@code P14M3DT4.5S}. */
    private static void interval(ColumnVector into, int row, byte[] bytes, int offset, int length) {
        BigDecimal seconds = BigDecimal.valueOf(littleEndian(bytes, offset + 2 * Integer.BYTES, Integer.BYTES), 3);
        into.setText(
                row,
                "P" + littleEndian(bytes, offset, Integer.BYTES) + "M"
                        + littleEndian(bytes, offset + Integer.BYTES, Integer.BYTES) + "DT"
                        + seconds.stripTrailingZeros().toPlainString() + "S");
    }

    private static void half(ColumnVector into, int row, byte[] bytes, int offset, int length) {
        int bits = (int) littleEndian(bytes, offset, Short.BYTES);
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        float size = exponent == 0x1F
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? fraction * 2 : fraction + 0x400), exponent - 25);
        setFloat(into, row, bits >= 0x8000 ? -size : size);
    }

    /** Sets the double with the fewest digits that gives the float back, so that 0.1 is not 0.10000000149011612. */
    private static void setFloat(ColumnVector into, int row, float value) {
        double shortest = value;
        boolean isPowerOfTwo = (Float.floatToRawIntBits(value) & 0x7FFFFF) == 0;
        if (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e7 && !isPowerOfTwo) {
            double power = 1;
            do {
                shortest = Math.rint(value * power) / power;
                power *= 10;
            } while ((float) shortest != value);
        } else if (Float.isFinite(value) && value != 0) {
            shortest = Double.parseDouble(NumberOutput.toString(value, true));
        }
        into.setNumber(row, Double.doubleToLongBits(shortest));
    }

    private static long littleEndian(byte[] bytes, int offset, int length) {
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << Byte.SIZE | (bytes[offset + i] & 0xFF);
        }
        return value;
    }
}
