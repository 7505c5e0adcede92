package dev.tapline.postgres.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.encode.CellFormat;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Gathers rows in COPY's binary format, which spares both ends the work of text. */
final class BinaryCells implements CellFormat {
    private static final byte[] HEADER = Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(StandardCharsets.ISO_8859_1), 19);
    private static final short END = -1;
    private static final int LONGEST_SCALAR = 32;
    // What a double's text may take. Only its being more than a REAL's matters.
    private static final int DOUBLE_LENGTH = 24;

    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long SECONDS_A_DAY = 86_400;
    private static final long FIRST_DAY = LocalDate.of(-4713, 11, 24).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(5_874_897, 12, 31).toEpochDay();
    private static final long END_SECOND = LocalDate.of(294_277, 1, 1).toEpochDay() * SECONDS_A_DAY;

    private static final int NUMERIC_BASE = 10_000;
    private static final int BASE_DIGITS = 4;
    private static final int[] POWERS = {1, 10, 100, 1_000, NUMERIC_BASE};
    private static final short NEGATIVE = 0x4000;

    /** Appends a packed cell of one type, as {@link CellFormat#packed} does. */
    private interface Form {
        int write(ColumnVector vector, int row);
    }

    private final Type[] types;
    private final Form[] forms;
    private final short width;
    private final short[] groups = new short[ColumnVector.DECIMAL_DIGITS / BASE_DIGITS + 3];
    private ByteBuffer out = ByteBuffer.allocate(1 << 10).put(HEADER);

    /** A row has {@code width} cells, of which the first are of these types. */
    BinaryCells(List<Type> types, int width) {
        this.types = types.toArray(Type[]::new);
        this.forms = types.stream().map(this::form).toArray(Form[]::new);
        this.width = (short) width;
    }

    /** Returns the type of the column that takes the cells of a type. JSON is parsed only on its way into its table. */
    static SqlType columnType(Type type) {
        return switch (type.kind()) {
            case TIMESTAMP -> PostgresTypes.of(type);
            case TEXT, JSON -> type.equals(Type.UUID) ? PostgresTypes.UUID : PostgresTypes.TEXT;
            default -> PostgresTypes.of(Type.of(type.kind()));
        };
    }

    boolean isEmpty() {
        return size() == HEADER.length;
    }

    /** Sends the rows so far as the whole input of a COPY, and forgets them. */
    void drainTo(CopyIn copy) throws SQLException {
        reserve(Short.BYTES).putShort(END);
        copy.writeToCopy(out.array(), 0, size());
        truncate(HEADER.length);
    }

    @Override
    public int size() {
        return out.position();
    }

    @Override
    public void truncate(int size) {
        out.position(size);
    }

    @Override
    public void startRow() {
        reserve(Short.BYTES).putShort(width);
    }

    @Override
    public int packed(ColumnVector vector, int row, int position) {
        reserve(LONGEST_SCALAR);
        return forms[position].write(vector, row);
    }

    /** Only a value that could not be converted is of another class than its column's, and its row is dropped. */
    @Override
    public int boxed(Object value, int position) {
        reserve(LONGEST_SCALAR);
        if (value instanceof Boolean flag) {
            return flag(flag ? 1 : 0);
        } else if (value instanceof Long whole) {
            return whole(whole);
        } else if (value instanceof Double real) {
            return real(Double.doubleToLongBits(real));
        } else if (value instanceof BigDecimal number) {
            return decimal(number);
        } else if (value instanceof LocalDate date) {
            return date(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return time(time.toNanoOfDay());
        } else if (value instanceof Instant instant) {
            return timestamp(instant.getEpochSecond(), instant.getNano());
        } else if (value instanceof byte[] bytes) {
            word(bytes);
            return bytes.length;
        }
        byte[] text = value.toString().getBytes(UTF_8);
        return types[position].equals(Type.UUID) && Type.UUID.fits(value) ? uuid(text, 0) : text(text, 0, text.length);
    }

    @Override
    public void nothing(int position) {
        reserve(Integer.BYTES).putInt(-1);
    }

    @Override
    public @Nullable String problem(Object value) {
        boolean inRange = true;
        if (value instanceof Instant instant) {
            inRange = isInRange(instant.getEpochSecond());
        } else if (value instanceof LocalDate date) {
            inRange = date.toEpochDay() >= FIRST_DAY && date.toEpochDay() <= LAST_DAY;
        } else if (value instanceof BigDecimal number) {
            inRange = number.precision() - number.scale() <= PostgresTypes.MOST_DIGITS
                    && number.scale() <= PostgresTypes.MOST_SCALE;
        }
        return inRange
                ? CellFormat.finerThanAMicrosecond("PostgreSQL", value)
                : "the value is out of PostgreSQL's range. Change it with Sync.map, or exclude the column.";
    }

    /** The query that reads the staged rows adds it. */
    @Override
    public void constant(long value) {}

    @Override
    public void number(long value) {
        reserve(LONGEST_SCALAR).putInt(Long.BYTES).putLong(value);
    }

    @Override
    public void word(byte[] ascii) {
        reserve(Integer.BYTES + ascii.length).putInt(ascii.length).put(ascii);
    }

    @Override
    public void endRow() {}

    // With a method for each kind, the JIT compiler has several small jobs in place of one large one.
    private Form form(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> (vector, row) -> flag(vector.number(row));
            case INTEGER -> (vector, row) -> whole(vector.number(row));
            case DOUBLE -> (vector, row) -> real(vector.number(row));
            case DECIMAL -> (vector, row) -> decimal(vector.number(row), vector.detail(row));
            case DATE -> (vector, row) -> date(vector.number(row));
            case TIME -> (vector, row) -> time(vector.number(row));
            case TIMESTAMP -> (vector, row) -> timestamp(vector.number(row), vector.detail(row));
            default ->
                type.equals(Type.UUID)
                        ? (vector, row) -> uuid(vector.utf8(), (int) vector.number(row))
                        : (vector, row) -> text(vector.utf8(), (int) vector.number(row), vector.detail(row));
        };
    }

    private int flag(long value) {
        out.putInt(1).put((byte) value);
        return 0;
    }

    private int whole(long value) {
        out.putInt(Long.BYTES).putLong(value);
        int length = value < 0 ? 2 : 1;
        for (long rest = value / 10; rest != 0; rest /= 10) {
            length++;
        }
        return length;
    }

    private int real(long bits) {
        out.putInt(Long.BYTES).putLong(bits);
        return DOUBLE_LENGTH;
    }

    private int date(long epochDay) {
        out.putInt(Integer.BYTES).putInt((int) (epochDay - EPOCH_DAY));
        return epochDay >= FIRST_DAY && epochDay <= LAST_DAY ? 0 : -1;
    }

    private int time(long nanos) {
        out.putInt(Long.BYTES).putLong(nanos / 1_000);
        return nanos % 1_000 == 0 ? 0 : -1;
    }

    private int timestamp(long second, int nanos) {
        out.putInt(Long.BYTES).putLong((second - EPOCH_DAY * SECONDS_A_DAY) * 1_000_000 + nanos / 1_000);
        return isInRange(second) && nanos % 1_000 == 0 ? 0 : -1;
    }

    private static boolean isInRange(long epochSecond) {
        return epochSecond >= FIRST_DAY * SECONDS_A_DAY && epochSecond < END_SECOND;
    }

    /** Returns the number of characters, or -1 if one is NUL. */
    private int text(byte[] utf8, int from, int length) {
        int characters = length;
        for (int i = from; i < from + length; i++) {
            if (utf8[i] == 0) {
                return -1;
            } else if (utf8[i] < (byte) 0xC0) {
                characters--;
            }
        }
        reserve(Integer.BYTES + length).putInt(length).put(utf8, from, length);
        return characters;
    }

    private int uuid(byte[] text, int from) {
        out.putInt(2 * Long.BYTES);
        int at = from;
        for (int i = 0; i < 2 * Long.BYTES; i++, at += 2) {
            at += text[at] == '-' ? 1 : 0;
            out.put((byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1])));
        }
        return at - from;
    }

    /** A numeric is digits of base 10,000, which are grouped from the point outwards. */
    private int decimal(long unscaled, int scale) {
        long rest = Math.abs(unscaled);
        int count = 0;
        int odd = scale % BASE_DIGITS;
        if (odd > 0) {
            groups[count++] = (short) (rest % POWERS[odd] * POWERS[BASE_DIGITS - odd]);
            rest /= POWERS[odd];
        }
        for (; rest > 0; rest /= NUMERIC_BASE) {
            groups[count++] = (short) (rest % NUMERIC_BASE);
        }
        startNumeric(count, scale, unscaled < 0);
        while (count > 0) {
            out.putShort(groups[--count]);
        }
        return 0;
    }

    private int decimal(BigDecimal number) {
        int scale = Math.max(0, number.scale());
        String digits = number.abs()
                .movePointRight(scale + Math.floorMod(-scale, BASE_DIGITS))
                .toBigInteger()
                .toString();
        int count = (digits.length() + BASE_DIGITS - 1) / BASE_DIGITS;
        reserve(LONGEST_SCALAR + count * Short.BYTES);
        startNumeric(count, scale, number.signum() < 0);
        for (int end = digits.length() - (count - 1) * BASE_DIGITS; end <= digits.length(); end += BASE_DIGITS) {
            out.putShort((short) Integer.parseInt(digits, Math.max(0, end - BASE_DIGITS), end, 10));
        }
        return 0;
    }

    private void startNumeric(int count, int scale, boolean negative) {
        int afterThePoint = (scale + BASE_DIGITS - 1) / BASE_DIGITS;
        out.putInt((4 + count) * Short.BYTES)
                .putShort((short) count)
                .putShort((short) (count - afterThePoint - 1))
                .putShort(negative ? NEGATIVE : 0)
                .putShort((short) scale);
    }

    private ByteBuffer reserve(int more) {
        if (more > out.remaining()) {
            out = ByteBuffer.allocate(size() + Math.max(size() / 2, more)).put(out.flip());
        }
        return out;
    }
}
