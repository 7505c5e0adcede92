package dev.tapline.td.internal.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.ByteWords;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.msgpack.core.MessagePack.Code;
import org.msgpack.value.Value;

/**
 * The MessagePack form of one row, gathered so that a bad value can take the whole row back. It is written
 * here, to the bytes that the library gives, since its packer costs more than most values themselves, and its use of
 * Unsafe makes the JVM warn from JDK 24 on.
 */
public final class PackedRow {
    private static final int LONGEST_HEAD = 9;
    private static final int SHORT_TEXT_BYTES = 32;
    private static final int FEW_ITEMS = 16;
    private static final int LONG_TEXT_BYTES = 512;
    private static final int CHUNK_BYTES = 1 << 13;

    /** A long text, which is not copied, and the place among the bytes where it belongs. */
    private record Deferred(int place, ByteBuffer text) {}

    private final List<Deferred> deferred = new ArrayList<>();
    private byte[] bytes = new byte[1 << 10];
    private int size;

    /** Returns a text's packed form. */
    public static byte[] key(String text) {
        PackedRow packed = new PackedRow();
        packed.text(text.getBytes(UTF_8));
        return Arrays.copyOf(packed.bytes, packed.size);
    }

    /** Returns what opens a map of so many members. */
    public static byte[] mapHeader(int members) {
        PackedRow packed = new PackedRow();
        packed.counted(Code.FIXMAP_PREFIX, Code.MAP16, members);
        return Arrays.copyOf(packed.bytes, packed.size);
    }

    public void clear() {
        size = 0;
        deferred.clear();
    }

    public void append(byte[] packed) {
        append(packed, 0, packed.length);
    }

    private void append(byte[] packed, int from, int length) {
        reserve(length);
        System.arraycopy(packed, from, bytes, size, length);
        size += length;
    }

    public void nil() {
        head(Code.NIL, 0, 0);
    }

    public void integer(long number) {
        if (number >= Code.NEGFIXINT_PREFIX && number <= Byte.MAX_VALUE) {
            head((int) number, 0, 0);
        } else if (number > 0) {
            sized(Code.UINT8, number, number);
        } else {
            sized(Code.INT8, number, ~number << 1);
        }
    }

    void floating(double number) {
        head(Code.FLOAT64, Double.doubleToRawLongBits(number), Long.BYTES);
    }

    void text(byte[] utf8) {
        text(utf8, 0, utf8.length);
    }

    void text(byte[] utf8, int from, int length) {
        textHeader(length);
        append(utf8, from, length);
    }

    void value(Value value) {
        switch (value.getValueType()) {
            case NIL -> nil();
            case BOOLEAN -> head(value.asBooleanValue().getBoolean() ? Code.TRUE : Code.FALSE, 0, 0);
            case INTEGER -> integer(value.asIntegerValue().asLong());
            case FLOAT -> floating(value.asFloatValue().toDouble());
            case STRING -> text(value.asStringValue().asByteBuffer());
            case ARRAY -> {
                counted(Code.FIXARRAY_PREFIX, Code.ARRAY16, value.asArrayValue().size());
                value.asArrayValue().forEach(this::value);
            }
            case MAP -> {
                counted(Code.FIXMAP_PREFIX, Code.MAP16, value.asMapValue().size());
                Arrays.asList(value.asMapValue().getKeyValueArray()).forEach(this::value);
            }
            case BINARY, EXTENSION -> throw new IllegalArgumentException("No column holds " + value.getValueType());
        }
    }

    /** Returns the number of bytes written. */
    long writeTo(OutputStream out) throws IOException {
        long written = size;
        int from = 0;
        for (Deferred next : deferred) {
            out.write(bytes, from, next.place() - from);
            from = next.place();
            ByteBuffer text = next.text().duplicate();
            written += text.remaining();
            byte[] chunk = new byte[Math.min(CHUNK_BYTES, text.remaining())];
            while (text.hasRemaining()) {
                int length = Math.min(chunk.length, text.remaining());
                text.get(chunk, 0, length);
                out.write(chunk, 0, length);
            }
        }
        out.write(bytes, from, size - from);
        return written;
    }

    private void text(ByteBuffer utf8) {
        int length = utf8.remaining();
        textHeader(length);
        if (length < LONG_TEXT_BYTES) {
            reserve(length);
            utf8.get(bytes, size, length);
            size += length;
        } else {
            deferred.add(new Deferred(size, utf8));
        }
    }

    private void textHeader(int length) {
        if (length < SHORT_TEXT_BYTES) {
            head(Code.FIXSTR_PREFIX | length, 0, 0);
        } else {
            sized(Code.STR8, length, length);
        }
    }

    /** An array or a map has no form with a one-byte count, and its four-byte form follows that with two. */
    private void counted(byte few, byte twoBytes, int count) {
        if (count < FEW_ITEMS) {
            head(few | count, 0, 0);
        } else if (count >>> Short.SIZE == 0) {
            head(twoBytes, count, Short.BYTES);
        } else {
            head(twoBytes + 1, count, Integer.BYTES);
        }
    }

    /** The codes of a family follow that of its one-byte form, each for twice as many bytes. */
    private void sized(byte family, long number, long bitsNeeded) {
        int step = bitsNeeded >>> 8 == 0 ? 0 : bitsNeeded >>> 16 == 0 ? 1 : bitsNeeded >>> 32 == 0 ? 2 : 3;
        head(family + step, number, 1 << step);
    }

    private void head(int code, long number, int width) {
        reserve(LONGEST_HEAD);
        bytes[size++] = (byte) code;
        ByteWords.put(bytes, size, Long.reverseBytes(number << (Long.SIZE - Byte.SIZE * width)));
        size += width;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + more));
        }
    }
}
