package dev.tapline.files.internal.cells;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Times;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * The way that programs write each type in a CSV cell. Nearly every cell is written so, and is then read here in one
 * step. {@link Cells} gives the same value for these, and knows all other spellings.
 */
public enum PlainSpelling {
    /** Leaves every cell to {@link Cells}. */
    NONE,
    TEXT {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return text(cell, from, to, into, row);
        }
    },
    BOOLEAN {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return flag(cell, from, to, into, row);
        }
    },
    INTEGER {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return number(cell, from, to, NO_MARK, into, row);
        }
    },
    DECIMAL_POINT {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return number(cell, from, to, '.', into, row);
        }
    },
    DECIMAL_COMMA {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return number(cell, from, to, ',', into, row);
        }
    },
    DATE {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return Times.readDate(cell, from, to, into, row);
        }
    },
    TIMESTAMP {
        @Override
        public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
            return Times.readTimestamp(cell, from, to, into, row);
        }
    };

    private static final char NO_MARK = '\uffff';
    private static final int LONGEST_NUMBER = 18;
    private static final byte[] TRUE = "true".getBytes(ISO_8859_1);
    private static final byte[] FALSE = "false".getBytes(ISO_8859_1);

    /** Sets the value of a range of valid UTF-8, or returns false if it is not written in this way. */
    public boolean read(byte[] cell, int from, int to, ColumnVector into, int row) {
        return false;
    }

    /** Sets the value, or returns false if the cell is not written in this way. */
    public boolean read(String cell, ColumnVector into, int row) {
        if (this == TEXT) {
            into.setText(row, cell);
            return true;
        }
        byte[] ascii = cell.getBytes(ISO_8859_1);
        return read(ascii, 0, ascii.length, into, row);
    }

    public boolean reads(String cell) {
        return this == TEXT || read(cell, new ColumnVector(Column.of("", Type.DECIMAL), 1), 0);
    }

    private static boolean text(byte[] cell, int from, int to, ColumnVector into, int row) {
        if (to - from > ColumnVector.LONGEST_PACKED_TEXT) {
            return false;
        }
        into.setUtf8(row, cell, from, to);
        return true;
    }

    private static boolean flag(byte[] cell, int from, int to, ColumnVector into, int row) {
        byte[] word = to - from == TRUE.length ? TRUE : FALSE;
        if (!Arrays.equals(cell, from, to, word, 0, word.length)) {
            return false;
        }
        into.setNumber(row, FALSE.length - word.length);
        return true;
    }

    /** Reads an optional minus and then digits without a leading zero, with at most one decimal mark among them. */
    private static boolean number(byte[] cell, int from, int to, char mark, ColumnVector into, int row) {
        if (to == from || to - from > LONGEST_NUMBER) {
            return false;
        }
        int start = cell[from] == '-' ? from + 1 : from;
        int wholeEnd = to;
        long value = 0;
        for (int at = start; at < to; at++) {
            int digit = cell[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (cell[at] == mark && wholeEnd == to && at < to - 1) {
                wholeEnd = at;
            } else {
                return false;
            }
        }
        if (wholeEnd == start || (wholeEnd > start + 1 && cell[start] == '0')) {
            return false;
        } else if (mark == NO_MARK) {
            into.setNumber(row, start == from ? value : -value);
            return true;
        }
        long unscaled = start == from ? value : -value;
        int scale = Math.max(0, to - wholeEnd - 1);
        if (into.kind() == Type.Kind.DOUBLE) {
            into.setNumber(
                    row,
                    Double.doubleToLongBits(BigDecimal.valueOf(unscaled, scale).doubleValue()));
        } else {
            into.setNumber(row, unscaled, scale);
        }
        return true;
    }
}
