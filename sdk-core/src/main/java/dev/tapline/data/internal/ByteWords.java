package dev.tapline.data.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads, writes and searches text eight bytes at a time. In such a word, the first byte is the lowest. */
public final class ByteWords {
    static final long EACH_BYTE = 0x0101010101010101L;

    private static final long HIGH_BITS = EACH_BYTE << 7;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ByteWords() {}

    /** Returns the eight bytes from a position on. Those past the end are 0. */
    public static long at(byte[] text, int position) {
        if (position <= text.length - Long.BYTES) {
            return (long) WORDS.get(text, position);
        }
        long word = 0;
        for (int i = text.length - 1; i >= position; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(text[i]);
        }
        return word;
    }

    /** Returns the first eight bytes of a range. Those past its end are 0. */
    public static long at(byte[] text, int from, int to) {
        int half = Math.min(to - from, Long.BYTES) * (Byte.SIZE / 2);
        // A shift by 64 would be none.
        return at(text, from) & ~(-1L << half << half);
    }

    public static void put(byte[] text, int position, long word) {
        WORDS.set(text, position, word);
    }

    /** Returns the position of the next byte that is not ASCII, or else {@code to}. */
    public static int nextNonAscii(byte[] text, int from, int to) {
        for (int i = from; i < to; i += Long.BYTES) {
            long found = at(text, i) & HIGH_BITS;
            if (found != 0) {
                return first(found, i, to);
            }
        }
        return to;
    }

    /** Returns the position of the next ASCII byte that is below a limit or is one of two others, or else {@code to}. */
    public static int nextSpecial(byte[] text, int from, int to, int limit, byte one, byte other) {
        for (int i = from; i < to; i += Long.BYTES) {
            long word = at(text, i);
            long found = below(word, limit) | below(word ^ (one * EACH_BYTE), 1) | below(word ^ (other * EACH_BYTE), 1);
            if (found != 0) {
                return first(found, i, to);
            }
        }
        return to;
    }

    /** Returns the position of the next byte of one ASCII value, or else {@code to}. */
    public static int next(byte[] text, int from, int to, byte wanted) {
        for (int i = from; i < to; i += Long.BYTES) {
            long found = below(at(text, i) ^ (wanted * EACH_BYTE), 1);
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
