package dev.tapline.data.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Searches an array of text eight bytes at a time. */
public final class ByteWords {
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;

    private final byte[] text;
    private final ByteBuffer words;

    public ByteWords(byte[] text) {
        this.text = text;
        this.words = ByteBuffer.wrap(text).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the eight bytes from a position on, the first as the lowest. Those past the end are 0. */
    public long at(int position) {
        if (position <= text.length - Long.BYTES) {
            return words.getLong(position);
        }
        long word = 0;
        for (int i = text.length - 1; i >= position; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(text[i]);
        }
        return word;
    }

    /** Returns the position of the next byte that is not ASCII, or else {@code to}. */
    public int nextNonAscii(int from, int to) {
        for (int i = from; i < to; i += Long.BYTES) {
            long found = at(i) & HIGH_BITS;
            if (found != 0) {
                return first(found, i, to);
            }
        }
        return to;
    }

    /** Returns the position of the next ASCII byte that is below a limit or is one of two others, or else {@code to}. */
    public int nextSpecial(int from, int to, int limit, byte one, byte other) {
        for (int i = from; i < to; i += Long.BYTES) {
            long word = at(i);
            long found = below(word, limit) | below(word ^ (one * EACH_BYTE), 1) | below(word ^ (other * EACH_BYTE), 1);
            if (found != 0) {
                return first(found, i, to);
            }
        }
        return to;
    }

    private static int first(long found, int position, int to) {
        return Math.min(to, position + Long.numberOfTrailingZeros(found) / Byte.SIZE);
    }

    /** Sets the high bit of the first byte that is below a limit, and of none before it. */
    private static long below(long word, int limit) {
        return (word - limit * EACH_BYTE) & ~word & HIGH_BITS;
    }
}
