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
    private static final int SHORT_DOUBLE_SCALE = 8;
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
            scaled(number, 0);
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

    private void timestamp(long seconds, int nanos) {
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
            pair(date.getYear() / 100);
            pair(date.getYear() % 100);
            bytes[size++] = '-';
            pair(date.getMonthValue());
            bytes[size++] = '-';
            pair(date.getDayOfMonth());
        }
    }

    /** Writes as many groups of three fraction digits as the value needs. */
    void time(int secondOfDay, int nanos) {
        reserve(LONGEST_SCALAR);
        pair(secondOfDay / 3600);
        bytes[size++] = ':';
        pair(secondOfDay / 60 % 60);
        bytes[size++] = ':';
        pair(secondOfDay % 60);
        if (nanos > 0) {
            bytes[size++] = '.';
        }
        for (int rest = nanos; rest > 0; rest = rest % 1_000_000 * 1_000) {
            bytes[size++] = (byte) ('0' + rest / 100_000_000);
            pair(rest / 1_000_000 % 100);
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
        long unscaled = Math.round(number * POWERS[SHORT_DOUBLE_SCALE]);
        if (!(Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7)
                || (double) unscaled / POWERS[SHORT_DOUBLE_SCALE] != number) {
            put(NumberOutput.toString(number, true).getBytes(UTF_8));
            return;
        }
        scaled(unscaled, SHORT_DOUBLE_SCALE);
        while (bytes[size - 1] == '0' && bytes[size - 2] != '.') {
            size--;
        }
    }

    /** Appends a number of at most 18 digits, of which the last {@code scale} follow the point. */
    private void scaled(long unscaled, int scale) {
        reserve(LONGEST_SCALAR);
        if (unscaled < 0) {
            bytes[size++] = '-';
        }
        long rest = Math.abs(unscaled);
        int digits = scale + 1;
        while (rest >= POWERS[digits]) {
            digits++;
        }
        byte[] out = bytes;
        int start = size;
        int at = start + digits + Integer.signum(scale);
        size = at;
        for (int i = 0; i < scale; i++, rest /= 10) {
            out[--at] = (byte) ('0' + rest % 10);
        }
        if (scale > 0) {
            out[--at] = '.';
        }
        for (; at > start; rest /= 10) {
            out[--at] = (byte) ('0' + rest % 10);
        }
    }

    private void pair(int number) {
        bytes[size++] = (byte) ('0' + number / 10);
        bytes[size++] = (byte) ('0' + number % 10);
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
