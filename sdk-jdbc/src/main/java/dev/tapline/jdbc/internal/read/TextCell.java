package dev.tapline.jdbc.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Times;
import dev.tapline.files.internal.cells.PlainSpelling;
import java.math.BigInteger;
import java.util.stream.DoubleStream;

/** Sets a vector's cell from a value as PostgreSQL and Redshift print it, which for the usual values takes no object. */
@FunctionalInterface
public interface TextCell {
    /** A double holds every whole number of so many digits. */
    int EXACT_DIGITS = 15;

    /** Returns false if the text is left to {@link SourceColumn#read}. The cell may then have been set. */
    boolean read(byte[] text, int from, int to, ColumnVector into, int row);

    /** Returns a reader for one thread. It checks sizes, since a column can be widened while a run reads it. */
    static TextCell of(SourceColumn column) {
        Type type = column.valueType();
        return switch (column.type()) {
            case BOOL -> TextCell::flag;
            case INT2, INT4, INT8 -> whole(type.width() == 0 ? Long.SIZE : type.width());
            case NUMERIC, WHOLE -> type.precision() == 0 ? PlainSpelling.DECIMAL_POINT::read : decimal(type);
            case FLOAT8 -> real();
            case BPCHAR, VARCHAR, INTERVAL, OTHER ->
                type.width() == 0
                        ? PlainSpelling.TEXT::read
                        : (text, from, to, into, row) ->
                                to - from <= type.width() && PlainSpelling.TEXT.read(text, from, to, into, row);
            case DATE -> Times::readDate;
            case TIMESTAMP -> Times::readTimestamp;
            case TIMESTAMPTZ -> TextCell::inUtc;
            case FLOAT4, TIME, TIMETZ, BINARY, JSON, ARRAY, SPATIAL, NESTED ->
                (text, from, to, into, row) -> byValue(column, text, from, to, into, row);
        };
    }

    /** Sets any value that the column holds, or returns false. */
    static boolean byValue(SourceColumn column, byte[] text, int from, int to, ColumnVector into, int row) {
        Object value = column.read(new String(text, from, to - from, UTF_8));
        if (value instanceof SourceColumn.Unreadable) {
            return false;
        } else if (value instanceof Json json) {
            into.setJson(row, json);
        } else {
            into.set(row, value);
        }
        return true;
    }

    private static boolean flag(byte[] text, int from, int to, ColumnVector into, int row) {
        into.setNumber(row, text[from] == 't' ? 1 : 0);
        return to - from == 1;
    }

    private static TextCell whole(int bits) {
        int spare = Long.SIZE - bits;
        return (text, from, to, into, row) -> PlainSpelling.INTEGER.read(text, from, to, into, row)
                && (into.number(row) << spare) >> spare == into.number(row);
    }

    private static TextCell decimal(Type type) {
        long bound = BigInteger.TEN
                .pow(Math.min(type.precision(), ColumnVector.DECIMAL_DIGITS))
                .longValue();
        return (text, from, to, into, row) -> PlainSpelling.DECIMAL_POINT.read(text, from, to, into, row)
                && into.detail(row) == type.scale()
                && Math.abs(into.number(row)) < bound;
    }

    private static TextCell real() {
        char[] digits = new char["-2.2250738585072014e-308".length()];
        ColumnVector parts = new ColumnVector(Column.of("", Type.DECIMAL), 1);
        double[] powers =
                DoubleStream.iterate(1, power -> power * 10).limit(EXACT_DIGITS).toArray();
        return (text, from, to, into, row) -> {
            int length = to - from;
            if (length <= EXACT_DIGITS && PlainSpelling.DECIMAL_POINT.read(text, from, to, parts, 0)) {
                // Both operands are exact, so the quotient is the nearest double.
                double size = Math.abs(parts.number(0)) / powers[parts.detail(0)];
                into.setNumber(row, Double.doubleToLongBits(text[from] == '-' ? -size : size));
                return true;
            } else if (length > digits.length || text[to - 1] > '9') {
                return false;
            }
            for (int i = 0; i < length; i++) {
                digits[i] = (char) text[from + i];
            }
            into.setNumber(row, Double.doubleToLongBits(NumberInput.parseDouble(digits, 0, length, true)));
            return true;
        };
    }

    private static boolean inUtc(byte[] text, int from, int to, ColumnVector into, int row) {
        int zone = to - "+00".length();
        return zone > from
                && text[zone] == '+'
                && text[zone + 1] == '0'
                && text[zone + 2] == '0'
                && Times.readTimestamp(text, from, zone, into, row);
    }
}
