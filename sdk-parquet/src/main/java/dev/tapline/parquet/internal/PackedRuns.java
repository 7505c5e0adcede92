package dev.tapline.parquet.internal;

import dev.tapline.data.internal.TextBuffer;
import java.util.Arrays;

/** Writes small numbers in Parquet's hybrid of run lengths and bit packing, choosing between the two for each block. */
final class PackedRuns {
    // So many groups of eight that a run's header is one byte.
    private static final int BLOCK = 63 * Byte.SIZE;

    private final int bits;
    private final TextBuffer out;
    private final int[] block = new int[BLOCK];
    private int held;

    PackedRuns(int bits, TextBuffer out) {
        this.bits = bits;
        this.out = out;
    }

    /** Appends numbers of so many bits each, the lowest first, and fills up the last byte. */
    static void pack(int[] numbers, int count, int bits, TextBuffer out) {
        long word = 0;
        int filled = 0;
        for (int i = 0; i < count; i++) {
            word |= (long) numbers[i] << filled;
            filled += bits;
            if (filled >= Integer.SIZE) {
                out.putWord(word, Integer.BYTES);
                word >>>= Integer.SIZE;
                filled -= Integer.SIZE;
            }
        }
        out.putWord(word, bytesFor(filled));
    }

    void add(int number) {
        block[held++] = number;
        if (held == BLOCK) {
            flush();
        }
    }

    /** Writes what is held. Only the end of a page may follow a block that is not full. */
    void flush() {
        int same = 1;
        while (same < held && block[same] == block[0]) {
            same++;
        }
        if (same == held) {
            int header = held << 1;
            out.putWord(
                    header < 0x80 ? header : (header & 0x7F) | 0x80 | ((header >> 7) << Byte.SIZE),
                    header < 0x80 ? 1 : 2);
            out.putWord(block[0], bytesFor(bits));
        } else if (held > 0) {
            int groups = bytesFor(held);
            Arrays.fill(block, held, groups * Byte.SIZE, 0);
            out.putWord((groups << 1) | 1, 1);
            pack(block, groups * Byte.SIZE, bits, out);
        }
        held = 0;
    }

    private static int bytesFor(int bits) {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }
}
