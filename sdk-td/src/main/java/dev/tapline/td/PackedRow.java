package dev.tapline.td;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePack.Code;
import org.msgpack.core.MessagePacker;
import org.msgpack.value.Value;

/**
 * The MessagePack bytes of one row, gathered so that a bad value can take the whole row back. Scalars are written here,
 * to the bytes that the library gives, since its packer costs more than the values themselves.
 */
final class PackedRow {
    private static final int LONGEST_HEAD = 9;
    private static final int SHORT_TEXT_BYTES = 32;

    private final MessageBufferPacker library = MessagePack.newDefaultBufferPacker();
    private byte[] bytes = new byte[1 << 10];
    private int size;

    /** Returns what the library packs. */
    byte[] bytesOf(IOConsumer<MessagePacker> content) {
        library.clear();
        Uncheck.accept(content, library);
        return library.toByteArray();
    }

    void clear() {
        size = 0;
    }

    void append(byte[] packed) {
        reserve(packed.length);
        System.arraycopy(packed, 0, bytes, size, packed.length);
        size += packed.length;
    }

    void nil() {
        head(Code.NIL, 0, 0);
    }

    void integer(long number) {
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
        if (utf8.length < SHORT_TEXT_BYTES) {
            head(Code.FIXSTR_PREFIX | utf8.length, 0, 0);
        } else {
            sized(Code.STR8, utf8.length, utf8.length);
        }
        append(utf8);
    }

    void value(Value value) {
        append(bytesOf(packer -> packer.packValue(value)));
    }

    int size() {
        return size;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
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
