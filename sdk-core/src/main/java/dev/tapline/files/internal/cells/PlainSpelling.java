package dev.tapline.files.internal.cells;

import dev.tapline.data.internal.Times;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The way that programs write each type in a CSV cell. Nearly every cell is written so, and is then read here in one
 * step. {@link Cells} gives the same value for these, and knows all other spellings.
 */
public enum PlainSpelling {
    /** Leaves every cell to {@link Cells}. */
    NONE {
        @Override
        @Nullable
        public Object read(String cell) {
            return null;
        }
    },
    TEXT {
        @Override
        public Object read(String cell) {
            return cell;
        }
    },
    BOOLEAN {
        @Override
        @Nullable
        public Object read(String cell) {
            return cell.equals("true") ? Boolean.TRUE : cell.equals("false") ? Boolean.FALSE : null;
        }
    },
    INTEGER {
        @Override
        @Nullable
        public Object read(String cell) {
            long whole = unscaled(cell, -1);
            return whole == NOT_PLAIN ? null : Long.valueOf(whole);
        }
    },
    DECIMAL_POINT {
        @Override
        @Nullable
        public Object read(String cell) {
            return decimal(cell, cell.indexOf('.'));
        }
    },
    DECIMAL_COMMA {
        @Override
        @Nullable
        public Object read(String cell) {
            return decimal(cell, cell.indexOf(','));
        }
    },
    DATE {
        @Override
        @Nullable
        public Object read(String cell) {
            return Times.date(cell);
        }
    },
    TIMESTAMP {
        @Override
        @Nullable
        public Object read(String cell) {
            return Times.timestamp(cell);
        }
    };

    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final int LONGEST_NUMBER = 18;

    /** Returns the value, or null if the cell is not written in this way. */
    public abstract @Nullable Object read(String cell);

    private static @Nullable BigDecimal decimal(String cell, int mark) {
        long unscaled = unscaled(cell, mark);
        return unscaled == NOT_PLAIN ? null : BigDecimal.valueOf(unscaled, mark < 0 ? 0 : cell.length() - mark - 1);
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
