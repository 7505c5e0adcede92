package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Hashes each row of a slice by its number and its values, whatever their encoding was. Ledgers depend on the results. */
final class SliceHashes {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    private SliceHashes() {}

    static long[] of(ColumnarFile.Slice slice) {
        long[] hashes = new long[slice.rows()];
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = mix(slice.firstLine() + row);
        }
        for (ColumnVector vector : slice.vectors()) {
            if (vector != null && vector.kind() == Type.Kind.TEXT) {
                addTexts(vector, hashes);
            } else if (vector != null) {
                addNumbers(vector, hashes);
            }
        }
        return hashes;
    }

    private static void addTexts(ColumnVector vector, long[] hashes) {
        ByteBuffer utf8 = ByteBuffer.wrap(vector.utf8()).order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = vector.isPacked(row)
                    ? withBytes(hashes[row], utf8, (int) vector.number(row), vector.detail(row))
                    : withUnpacked(hashes[row], vector.get(row));
        }
    }

    private static void addNumbers(ColumnVector vector, long[] hashes) {
        boolean hasDetail = vector.kind() == Type.Kind.DECIMAL || vector.kind() == Type.Kind.TIMESTAMP;
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = vector.isPacked(row)
                    ? mix(mix(hashes[row] ^ vector.number(row)) + (hasDetail ? vector.detail(row) : 0))
                    : withUnpacked(hashes[row], vector.get(row));
        }
    }

    private static long withUnpacked(long hash, @Nullable Object value) {
        if (value == null) {
            return mix(hash + ODD);
        }
        byte[] bytes = value instanceof byte[] raw ? raw : Values.text(value).getBytes(UTF_8);
        return withBytes(hash, ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), 0, bytes.length);
    }

    private static long withBytes(long before, ByteBuffer bytes, int start, int length) {
        long hash = mix(before + length);
        int at = start;
        for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
            hash = mix(hash ^ bytes.getLong(at));
        }
        long rest = 0;
        for (; at < start + length; at++) {
            rest = rest << Byte.SIZE | (bytes.get(at) & 0xFF);
        }
        return mix(hash ^ rest);
    }

    private static long mix(long value) {
        long product = (value ^ value >>> 32) * ODD;
        return (product ^ product >>> 29) * ODD;
    }
}
