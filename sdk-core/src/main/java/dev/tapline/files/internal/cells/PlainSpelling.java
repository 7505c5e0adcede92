package dev.tapline.files.internal.cells;

import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Times;
import java.time.Instant;
import java.time.LocalDate;

/**
 * The way that programs write each type in a CSV cell. Nearly every cell is written so, and is then read here in one
 * step. {@link Cells} gives the same value for these, and knows all other spellings.
 */
public enum PlainSpelling {
    /** Leaves every cell to {@link Cells}. */
    NONE((cell, into, row) -> false),
    TEXT((cell, into, row) -> {
        into.setText(row, cell);
        return true;
    }),
    BOOLEAN((cell, into, row) ->
            set(cell.equals("true") ? 1 : cell.equals("false") ? 0 : PlainSpelling.NOT_PLAIN, into, row)),
    INTEGER((cell, into, row) -> set(unscaled(cell, -1), into, row)),
    DECIMAL_POINT((cell, into, row) -> decimal(cell, cell.indexOf('.'), into, row)),
    DECIMAL_COMMA((cell, into, row) -> decimal(cell, cell.indexOf(','), into, row)),
    DATE((cell, into, row) -> {
        LocalDate date = Times.date(cell);
        return date != null && set(date.toEpochDay(), into, row);
    }),
    TIMESTAMP((cell, into, row) -> {
        Instant time = Times.timestamp(cell);
        if (time != null) {
            into.setTimestamp(row, time);
        }
        return time != null;
    });

    private interface Reader {
        boolean read(String cell, ColumnVector into, int row);
    }

    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final int LONGEST_NUMBER = 18;

    @SuppressWarnings("ImmutableEnumChecker") // No reader has any state.
    private final Reader reader;

    PlainSpelling(Reader reader) {
        this.reader = reader;
    }

    /** Sets the value, or returns false if the cell is not written in this way. */
    public boolean read(String cell, ColumnVector into, int row) {
        return reader.read(cell, into, row);
    }

    public boolean reads(String cell) {
        return this == TEXT || read(cell, new ColumnVector(Column.of("", Type.DECIMAL), 1), 0);
    }

    private static boolean set(long number, ColumnVector into, int row) {
        if (number != NOT_PLAIN) {
            into.setNumber(row, number);
        }
        return number != NOT_PLAIN;
    }

    private static boolean decimal(String cell, int mark, ColumnVector into, int row) {
        long unscaled = unscaled(cell, mark);
        if (unscaled != NOT_PLAIN) {
            into.setNumber(row, unscaled, mark < 0 ? 0 : cell.length() - mark - 1);
        }
        return unscaled != NOT_PLAIN;
    }

    /** Reads an optional minus and then digits without a leading zero, passing over a decimal mark among them. */
    private static long unscaled(String cell, int mark) {
        int length = cell.length();
        if (length == 0 || length > LONGEST_NUMBER || mark == length - 1) {
            return NOT_PLAIN;
        }
        int start = cell.charAt(0) == '-' ? 1 : 0;
        int wholeDigits = (mark < 0 ? length : mark) - start;
        if (wholeDigits == 0 || (wholeDigits > 1 && cell.charAt(start) == '0')) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int i = start; i < length; i++) {
            int digit = cell.charAt(i) - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (i != mark) {
                return NOT_PLAIN;
            }
        }
        return start == 0 ? value : -value;
    }
}
