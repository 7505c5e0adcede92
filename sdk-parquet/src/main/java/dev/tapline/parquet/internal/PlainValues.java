package dev.tapline.parquet.internal;

import dev.tapline.data.internal.TextBuffer;
import java.util.Arrays;

/** Values in Parquet's plain encoding, numbered from 0. */
final class PlainValues {
    final TextBuffer bytes = new TextBuffer();
    private int[] starts = new int[2];
    private int count;

    /** Makes a value of the bytes since the last one. */
    void endValue() {
        if (++count == starts.length) {
            starts = Arrays.copyOf(starts, count + count / 2);
        }
        starts[count] = bytes.size();
    }

    int count() {
        return count;
    }

    int start(int value) {
        return starts[value];
    }

    int end(int value) {
        return starts[value + 1];
    }

    /** Returns about how much memory they take. */
    long size() {
        return bytes.array().length + (long) Integer.BYTES * starts.length;
    }

    void clear() {
        bytes.truncate(0);
        count = 0;
    }
}
