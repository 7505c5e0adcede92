package dev.tapline.td.internal.encode;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePack.Code;
import org.msgpack.core.MessagePacker;
import org.msgpack.value.Value;

/**
 * The MessagePack form of one row, gathered so that a bad value can take the whole row back. Numbers and packed texts are
 * written here, to the bytes that the library gives, since its packer costs more than such values themselves.
 */
public final class PackedRow {
    private static final int LONGEST_HEAD = 9;
    private static final int SHORT_TEXT_BYTES = 32;

    /** A value that is left to the library, and so is not copied, and the place among the bytes where it belongs. */
    private record Deferred(int place, Value value) {}

    private final List<Deferred> deferred = new ArrayList<>();
    private byte[] bytes = new byte[1 << 10];
    private int size;

    /** Returns what the library packs. */
    public static byte[] bytesOf(IOConsumer<MessagePacker> content) {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        Uncheck.accept(content, packer);
        return packer.toByteArray();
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
        if (length < SHORT_TEXT_BYTES) {
            head(Code.FIXSTR_PREFIX | length, 0, 0);
        } else {
            sized(Code.STR8, length, length);
        }
        append(utf8, from, length);
    }

    void value(Value value) {
        deferred.add(new Deferred(size, value));
    }

    void writeTo(MessagePacker out) throws IOException {
        int from = 0;
        for (Deferred next : deferred) {
            out.writePayload(bytes, from, next.place() - from).packValue(next.value());
            from = next.place();
        }
        out.writePayload(bytes, from, size - from);
    }

    /** The codes of a family follow that of its one-byte form, each for twice as many bytes. */
    private void sized(byte family, long number, long bitsNeeded) {
        int step = bitsNeeded >>> 8 == 0 ? 0 : bitsNeeded >>> 16 == 0 ? 1 : bitsNeeded >>> 32 == 0 ? 2 : 3;
        head(family + step, number, 1 << step);
    }

    private void head(int code, long number, int width) {
        reserve(LONGEST_HEAD);
        bytes[size++] = (byte) code;
        for (int shift = (width - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            bytes[size++] = (byte) (number >>> shift);
        }
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * size, size + more));
        }
    }
}
