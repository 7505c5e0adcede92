package dev.tapline.data.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. A cell is absent, null, <em>packed</em> or <em>boxed</em>. A packed cell is two numbers:
 *
 * <table>
 * <caption>Packed cells</caption>
 * <tr><th>Kind<th>{@link #number}<th>{@link #detail}
 * <tr><td>boolean, integer<td>0 or 1; the value
 * <tr><td>decimal<td>the unscaled value<td>the scale
 * <tr><td>double<td>the bits
 * <tr><td>date, time<td>the epoch day; the nanosecond of the day
 * <tr><td>timestamp<td>the epoch second<td>the nanosecond
 * <tr><td>text<td>the start in {@link #utf8}<td>the length in bytes
 * </table>
 *
 * <p>All else is boxed: bytes, JSON, long decimals, long text, and text with half a surrogate pair. So packed text is
 * always valid, and a writer's slow path sees whatever it may have to refuse. One thread fills a vector, which never
 * changes once it is in a batch.
 */
public final class ColumnVector {
    /** The most digits of a packed decimal. Its scale is less. */
    public static final int DECIMAL_DIGITS = 18;

    /** Longer text is not worth a second copy in memory. */
    public static final int LONGEST_PACKED_TEXT = 1 << 14;

    private static final int DOUBLE_DIGITS = 15;
    private static final byte ABSENT = 0;
    private static final byte NULL = 1;
    private static final byte PACKED = 2;
    private static final byte BOXED = 3;

    private interface Packer {
        void pack(ColumnVector into, int row, Object value);
    }

    final TextBuffer.Form form;
    private final Packer packer;
    private final Column column;
    private final Type.Kind kind;
    // Values of this class fit the column without a check.
    private final Class<?> unchecked;
    private final byte[] states;
    private final long[] numbers;
    private final int[] details;
    private @Nullable Object[] boxes = {};
    private byte[] utf8 = {};
    private int utf8Size;
    // So much of the text is known to have nothing that JSON escapes, or -1 if some has.
    private int plainSize;

    /** Makes a vector of absent cells. */
    public ColumnVector(Column column, int capacity) {
        this.column = column;
        this.kind = column.type().kind();
        this.unchecked = column.type().equals(Type.of(kind)) ? kind.javaClass() : Void.class;
        this.form = TextBuffer.form(kind);
        this.packer = packer(kind);
        this.states = new byte[capacity];
        this.numbers = new long[capacity];
        this.details = new int
                [kind == Type.Kind.DECIMAL || kind == Type.Kind.TIMESTAMP || kind == Type.Kind.TEXT ? capacity : 0];
    }

    /** Returns an empty vector with room for about as much as this one holds. */
    public ColumnVector successor() {
        ColumnVector next = new ColumnVector(column, states.length);
        next.utf8 = new byte[utf8Size + utf8Size / 8];
        return next;
    }

    public Type.Kind kind() {
        return kind;
    }

    public boolean isAbsent(int row) {
        return states[row] == ABSENT;
    }

    /** Says whether a cell is neither null nor absent. */
    public boolean hasValue(int row) {
        return states[row] > NULL;
    }

    public boolean isPacked(int row) {
        return states[row] == PACKED;
    }

    /** Says whether any cell may be boxed. */
    public boolean hasBoxed() {
        return boxes.length > 0;
    }

    public long number(int row) {
        return numbers[row];
    }

    public int detail(int row) {
        return details[row];
    }

    /** Returns a packed double. */
    public double real(int row) {
        return Double.longBitsToDouble(numbers[row]);
    }

    /** Returns the double that gives back a packed decimal of at most 15 digits, and NaN for a longer one. */
    public double shortDecimal(int row) {
        // Both operands are exact, so the quotient is the nearest double.
        return Math.abs(numbers[row]) < TextBuffer.POWERS[DOUBLE_DIGITS]
                ? (double) numbers[row] / TextBuffer.POWERS[details[row]]
                : Double.NaN;
    }

    /** Returns the bytes of all packed text, which must not be changed. */
    public byte[] utf8() {
        return utf8;
    }

    /** Says whether JSON may have to escape any packed text. One look at it all is faster than one at each cell. */
    boolean needsEscapes() {
        if (plainSize >= 0 && plainSize != utf8Size) {
            plainSize =
                    ByteWords.nextSpecial(utf8, 0, utf8Size, ' ', (byte) '"', (byte) '\\') < utf8Size ? -1 : utf8Size;
        }
        return plainSize < 0;
    }

    /** Returns any cell as a row holds it. */
    public @Nullable Object get(int row) {
        if (states[row] != PACKED) {
            return states[row] == BOXED ? boxes[row] : null;
        }
        long number = numbers[row];
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(number != 0);
            case INTEGER -> Long.valueOf(number);
            case DECIMAL -> BigDecimal.valueOf(number, details[row]);
            case DOUBLE -> Double.valueOf(real(row));
            case TEXT -> new String(utf8, (int) number, details[row], UTF_8);
            case DATE -> LocalDate.ofEpochDay(number);
            case TIME -> LocalTime.ofNanoOfDay(number);
            case TIMESTAMP -> Instant.ofEpochSecond(number, details[row]);
            case BINARY, JSON -> throw new IllegalStateException(kind + " is never packed");
        };
    }

    /** Returns a cell that {@linkplain #hasValue has a value}. */
    public Object value(int row) {
        return requireNonNull(get(row));
    }

    /** Sets a cell, which is checked as a row's is. */
    public void set(int row, @Nullable Object given) {
        setChecked(row, given != null && given.getClass() == unchecked ? given : Values.checked(column, given));
    }

    /** Packs a cell that the caller knows to fit the column. */
    public void setNumber(int row, long number) {
        states[row] = PACKED;
        numbers[row] = number;
    }

    /** Packs a cell that the caller knows to fit the column. */
    public void setNumber(int row, long number, int detail) {
        setNumber(row, number);
        details[row] = detail;
    }

    public void setTimestamp(int row, Instant time) {
        setNumber(row, time.getEpochSecond(), time.getNano());
    }

    /** Sets text that the caller knows to fit the column. */
    public void setText(int row, String text) {
        if (text.length() > LONGEST_PACKED_TEXT || !Values.isUnicode(text)) {
            box(row, text);
        } else {
            setUtf8(row, text.getBytes(UTF_8));
        }
    }

    /** Sets text that the caller knows to be valid UTF-8, and to fit the column. */
    public void setUtf8(int row, byte[] text) {
        setUtf8(row, text, 0, text.length);
    }

    /** As {@link #setUtf8(int, byte[])}, for part of an array. */
    public void setUtf8(int row, byte[] text, int from, int to) {
        System.arraycopy(text, from, reserve(to - from), utf8Size, to - from);
        setNumber(row, utf8Size, to - from);
        utf8Size += to - from;
    }

    /** Sets a JSON value. Unlike {@link #set}, it keeps JSON's null apart from a null cell, which a row cannot. */
    public void setJson(int row, Json value) {
        box(row, value);
    }

    /** Sets a cell of a column that the caller knows to be nullable. */
    public void setNull(int row) {
        states[row] = NULL;
    }

    /** Sets text that fits the column if it is valid UTF-8, and says whether it was. */
    public boolean setIfUtf8(int row, byte[] text, int offset, int length) {
        int signs = 0;
        for (int i = offset; i < offset + length; i++) {
            signs |= text[i];
        }
        if (signs < 0 && !Values.isUtf8(text, offset, offset + length)) {
            return false;
        } else if (length > LONGEST_PACKED_TEXT) {
            box(row, new String(text, offset, length, UTF_8));
        } else {
            setUtf8(row, text, offset, offset + length);
        }
        return true;
    }

    /** Gives one value, which is checked as a row's is, to those of the first cells that are absent. */
    public void fill(int rows, @Nullable Object value) {
        int first = -1;
        for (int row = 0; row < rows; row++) {
            if (isAbsent(row) && first >= 0 && isPacked(first)) {
                setNumber(row, numbers[first]);
                if (details.length > 0) {
                    details[row] = details[first];
                }
            } else if (isAbsent(row)) {
                set(row, value);
                first = row;
            }
        }
    }

    /** Makes the last cell absent again. */
    public void clear(int row) {
        if (states[row] == BOXED) {
            boxes[row] = null;
        } else if (states[row] == PACKED && kind == Type.Kind.TEXT) {
            utf8Size = (int) numbers[row];
        }
        states[row] = ABSENT;
    }

    void setChecked(int row, @Nullable Object value) {
        if (value == null) {
            states[row] = NULL;
        } else {
            packer.pack(this, row, value);
        }
    }

    // With a method for each kind, the JIT compiler has several small jobs in place of one large one.
    private static Packer packer(Type.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> (into, row, value) -> into.setNumber(row, (Boolean) value ? 1 : 0);
            case INTEGER -> (into, row, value) -> into.setNumber(row, (Long) value);
            case DECIMAL -> (into, row, value) -> into.setDecimal(row, (BigDecimal) value);
            case DOUBLE -> (into, row, value) -> into.setNumber(row, Double.doubleToLongBits((Double) value));
            case TEXT -> (into, row, value) -> into.setText(row, (String) value);
            case DATE -> (into, row, value) -> into.setNumber(row, ((LocalDate) value).toEpochDay());
            case TIME -> (into, row, value) -> into.setNumber(row, ((LocalTime) value).toNanoOfDay());
            case TIMESTAMP -> (into, row, value) -> into.setTimestamp(row, (Instant) value);
            case BINARY, JSON -> ColumnVector::box;
        };
    }

    /** Returns the cells of some rows. The bytes of text are shared. */
    ColumnVector pick(int[] rows) {
        ColumnVector picked = new ColumnVector(column, rows.length);
        picked.utf8 = utf8;
        picked.utf8Size = utf8Size;
        for (int i = 0; i < rows.length; i++) {
            picked.states[i] = states[rows[i]];
            picked.numbers[i] = numbers[rows[i]];
            if (states[rows[i]] == BOXED) {
                picked.box(i, value(rows[i]));
            } else if (details.length > 0) {
                picked.details[i] = details[rows[i]];
            }
        }
        return picked;
    }

    private void setDecimal(int row, BigDecimal number) {
        int scale = number.scale();
        if (scale < 0 || scale >= DECIMAL_DIGITS || number.precision() > DECIMAL_DIGITS) {
            box(row, number);
        } else {
            setNumber(row, number.scaleByPowerOfTen(scale).longValue(), scale);
        }
    }

    private void box(int row, Object value) {
        if (boxes.length == 0) {
            boxes = new Object[states.length];
        }
        states[row] = BOXED;
        boxes[row] = value;
    }

    private byte[] reserve(int more) {
        if (more > utf8.length - utf8Size) {
            utf8 = Arrays.copyOf(utf8, Math.max(2 * utf8Size, utf8Size + more));
        }
        return utf8;
    }
}
