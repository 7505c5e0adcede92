package dev.tapline.data.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.LongStream;

/**
 * Gathers the UTF-8 text of values for a connector's files, without making a string of each. The text is that of {@link
 * Values#text}, except that a double has the fewest digits that give it back. Not thread-safe.
 */
public final class TextBuffer {
    private static final int LONG_DIGITS = 18;
    static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final long EIGHT_DIGITS = 100_000_000;
    // What turns the third and sixth of eight digits from 0 into a colon.
    private static final long COLONS = (':' - '0') * 0x0000010000010000L;
    private static final int SECONDS_A_DAY = 86_400;
    private static final int LONGEST_SCALAR = 40;
    private static final int LONGEST_ESCAPE = 6;
    private static final int CHARS_A_STEP = 1 << 12;

    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** Writes a packed cell of one kind. With a method for each, the JIT compiler has small jobs in place of a large one. */
    enum Form {
        BOOLEAN {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.put(vector.number(row) != 0 ? TRUE : FALSE);
            }
        },
        INTEGER {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.whole(vector.number(row));
            }
        },
        DECIMAL {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.scaled(vector.number(row), vector.detail(row));
            }
        },
        DOUBLE {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.real(vector.real(row));
            }
        },
        DATE {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.date(vector.number(row));
            }
        },
        TIMESTAMP {
            @Override
            void write(ColumnVector vector, int row, TextBuffer out) {
                out.timestamp(vector.number(row), vector.detail(row));
            }
        },
        OTHER;

        void write(ColumnVector vector, int row, TextBuffer out) {
            out.put(Values.text(vector.value(row)).getBytes(UTF_8));
        }
    }

    private byte[] bytes = new byte[2 * LONGEST_SCALAR];
    private int size;
    private final byte[] lastDate = new byte[LONGEST_SCALAR];
    private int lastDateLength;
    private long lastDay = Long.MIN_VALUE;

    public int size() {
        return size;
    }

    /** Drops all but the first bytes. */
    public void truncate(int length) {
        size = length;
    }

    /** Writes the bytes out, and forgets them. */
    public void drainTo(OutputStream out) throws IOException {
        int length = size;
        size = 0;
        out.write(bytes, 0, length);
    }

    /** Appends an ASCII character. */
    public void put(char character) {
        reserve(1);
        bytes[size++] = (byte) character;
    }

    public void put(byte[] text) {
        put(text, 0, text.length);
    }

    /** Appends part of an array. */
    public void put(byte[] text, int from, int to) {
        reserve(to - from);
        System.arraycopy(text, from, bytes, size, to - from);
        size += to - from;
    }

    /** Appends so many bytes of a word, the lowest first. */
    public void putWord(long word, int count) {
        reserve(Long.BYTES);
        ByteWords.put(bytes, size, word);
        size += count;
    }

    /** Returns the array whose first {@link #size} bytes these are, until more are appended. */
    public byte[] array() {
        return bytes;
    }

    /** Appends a cell that has a value. Half of a surrogate pair becomes a question mark, so check boxed text first. */
    public void cell(ColumnVector vector, int row) {
        if (vector.isPacked(row)) {
            vector.form.write(vector, row, this);
        } else {
            put(Values.text(vector.value(row)).getBytes(UTF_8));
        }
    }

    static Form form(Type.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Form.BOOLEAN;
            case INTEGER -> Form.INTEGER;
            case DECIMAL -> Form.DECIMAL;
            case DOUBLE -> Form.DOUBLE;
            case DATE -> Form.DATE;
            case TIMESTAMP -> Form.TIMESTAMP;
            default -> Form.OTHER;
        };
    }

    /** Appends any value. Half of a surrogate pair becomes a question mark, so check text first. */
    public void value(Object value) {
        if (value instanceof Long whole) {
            whole(whole);
        } else if (value instanceof BigDecimal number) {
            decimal(number);
        } else if (value instanceof Instant instant) {
            timestamp(instant);
        } else if (value instanceof Double number) {
            real(number);
        } else {
            put(Values.text(value).getBytes(UTF_8));
        }
    }

    /** Appends a cell of text as a JSON string, with its quotes. */
    public void jsonString(ColumnVector vector, int row) {
        if (!vector.isPacked(row)) {
            jsonString((String) vector.value(row));
            return;
        }
        byte[] text = vector.utf8();
        int copied = (int) vector.number(row);
        int end = copied + vector.detail(row);
        put('"');
        for (int at = vector.needsEscapes() ? copied : end; at < end; at++) {
            int b = text[at] & 0xff;
            if (b < ' ' || b == '"' || b == '\\') {
                put(text, copied, at);
                reserve(LONGEST_ESCAPE);
                copied = at + 1 + unusual(b);
            }
        }
        put(text, copied, end);
        put('"');
    }

    public void whole(long number) {
        if (number <= -POWERS[LONG_DIGITS] || number >= POWERS[LONG_DIGITS]) {
            put(Long.toString(number).getBytes(UTF_8));
        } else {
            sign(number);
            natural(Math.abs(number));
        }
    }

    /** Appends a JSON string, with its quotes. */
    public void jsonString(String text) {
        put('"');
        escaped(text, true);
        put('"');
    }

    /** Appends a JSON value. */
    public void json(Json json) {
        escaped(json.toString(), false);
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }

    public void timestamp(Instant instant) {
        timestamp(instant.getEpochSecond(), instant.getNano());
    }

    public void timestamp(long seconds, int nanos) {
        date(Math.floorDiv(seconds, SECONDS_A_DAY));
        put('T');
        time(Math.floorMod(seconds, SECONDS_A_DAY), nanos);
        put('Z');
    }

    /** Rows that follow each other are often of one day. */
    private void date(long epochDay) {
        if (epochDay == lastDay) {
            put(lastDate, 0, lastDateLength);
            return;
        }
        int start = size;
        anyDate(epochDay);
        lastDay = epochDay;
        lastDateLength = size - start;
        System.arraycopy(bytes, start, lastDate, 0, lastDateLength);
    }

    private void anyDate(long epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        reserve(LONGEST_SCALAR);
        if (date.getYear() < 0 || date.getYear() > 9999) {
            put(date.toString().getBytes(UTF_8));
        } else {
            padded(date.getYear() * 1_000_000L + date.getMonthValue() * 1_000L + date.getDayOfMonth(), 10);
            bytes[size - 6] = '-';
            bytes[size - 3] = '-';
        }
    }

    /** Writes as many groups of three fraction digits as the value needs. */
    void time(int secondOfDay, int nanos) {
        reserve(LONGEST_SCALAR);
        int spaced = secondOfDay / 3600 * 1_000_000 + secondOfDay / 60 % 60 * 1_000 + secondOfDay % 60;
        putDigits(digitsOf(spaced) + COLONS, Long.BYTES);
        if (nanos > 0) {
            bytes[size++] = '.';
            int start = size;
            padded(nanos, 9);
            size = start + (nanos % 1_000 > 0 ? 9 : nanos % 1_000_000 > 0 ? 6 : 3);
        }
    }

    public void decimal(BigDecimal number) {
        int scale = number.scale();
        if (scale < 0 || scale >= LONG_DIGITS || number.precision() > LONG_DIGITS) {
            put(number.toPlainString().getBytes(UTF_8));
        } else {
            scaled(number.scaleByPowerOfTen(scale).longValue(), scale);
        }
    }

    public void real(double number) {
        // Both operands of the division are exact, so its result is what reading the digits back would give.
        long unscaled = Math.round(number * EIGHT_DIGITS);
        if (!(Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7) || (double) unscaled / EIGHT_DIGITS != number) {
            put(NumberOutput.toString(number, true).getBytes(UTF_8));
            return;
        }
        sign(unscaled);
        natural(Math.abs(unscaled) / EIGHT_DIGITS);
        bytes[size++] = '.';
        long fraction = digitsOf((int) (Math.abs(unscaled) % EIGHT_DIGITS));
        putDigits(fraction, Long.BYTES - Long.numberOfLeadingZeros(fraction | 1) / Byte.SIZE);
    }

    /** Appends a number of at most 18 digits, of which the last {@code scale} follow the point. */
    private void scaled(long unscaled, int scale) {
        sign(unscaled);
        long whole = Math.abs(unscaled) / POWERS[scale];
        natural(whole);
        if (scale > 0) {
            bytes[size++] = '.';
            padded(Math.abs(unscaled) - whole * POWERS[scale], scale);
        }
    }

    /** Starts a number, and reserves room for the rest of it. */
    private void sign(long number) {
        reserve(LONGEST_SCALAR);
        bytes[size] = '-';
        size += (int) (number >>> (Long.SIZE - 1));
    }

    private void natural(long number) {
        if (number >= EIGHT_DIGITS) {
            natural(number / EIGHT_DIGITS);
            padded(number % EIGHT_DIGITS, Long.BYTES);
            return;
        }
        long digits = digitsOf((int) number);
        int zeros = Long.numberOfTrailingZeros(digits | Long.MIN_VALUE) / Byte.SIZE;
        putDigits(digits >>> (Byte.SIZE * zeros), Long.BYTES - zeros);
    }

    /** Appends a number with as many zeros in front as make a count of digits. */
    private void padded(long number, int count) {
        if (count > Long.BYTES) {
            padded(number / EIGHT_DIGITS, count - Long.BYTES);
        }
        int last = Math.min(count, Long.BYTES);
        putDigits(digitsOf((int) (number % EIGHT_DIGITS)) >>> (Byte.SIZE * (Long.BYTES - last)), last);
    }

    private void putDigits(long digits, int count) {
        ByteWords.put(bytes, size, digits + '0' * ByteWords.EACH_BYTE);
        size += count;
    }

    /**
     * Returns a word of the eight digits of a number. It halves all its groups of digits at once, from fours to ones, with
     * products that divide by 100 and by 10. A loop over the digits would end at a place that the processor cannot predict.
     */
    private static long digitsOf(int number) {
        long fours = (number / 10_000) | ((long) (number % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long twos = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | ((twos - 10 * tens) << 8);
    }

    /** Escapes lone surrogates, which UTF-8 cannot hold, and in a string also what JSON requires. */
    private void escaped(String text, boolean inString) {
        for (int at = 0; at < text.length(); ) {
            int stop = Math.min(text.length(), at + CHARS_A_STEP);
            reserve(LONGEST_ESCAPE * (stop - at));
            byte[] out = bytes;
            int end = size;
            for (; at < stop; at++) {
                char c = text.charAt(at);
                if (c >= ' ' && c < 0x80 && !(inString && (c == '"' || c == '\\'))) {
                    out[end++] = (byte) c;
                } else if (c >= 0x80 && c < 0x800) {
                    out[end++] = (byte) (0xc0 | c >> 6);
                    out[end++] = (byte) (0x80 | (c & 0x3f));
                } else {
                    size = end;
                    at += unusual(text.codePointAt(at));
                    end = size;
                }
            }
            size = end;
        }
    }

    /** Writes into room that is reserved, and returns 1 if that took a second character. */
    private int unusual(int point) {
        int brief = "\"\\\n\r\t".indexOf(point);
        if (brief >= 0) {
            bytes[size++] = '\\';
            bytes[size++] = (byte) "\"\\nrt".charAt(brief);
        } else if (point < ' ' || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
            for (byte part : ("\\u" + HexFormat.of().toHexDigits((char) point)).getBytes(UTF_8)) {
                bytes[size++] = part;
            }
        } else {
            if (point > 0xffff) {
                bytes[size++] = (byte) (0xf0 | point >> 18);
            }
            bytes[size++] = (byte) (point > 0xffff ? 0x80 | (point >> 12 & 0x3f) : 0xe0 | point >> 12);
            bytes[size++] = (byte) (0x80 | (point >> 6 & 0x3f));
            bytes[size++] = (byte) (0x80 | (point & 0x3f));
        }
        return Character.charCount(point) - 1;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + size / 2, size + more));
        }
    }
}
