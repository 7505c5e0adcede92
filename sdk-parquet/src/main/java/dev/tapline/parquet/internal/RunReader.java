package dev.tapline.parquet.internal;

import java.nio.ByteBuffer;

/** Reads what {@link PackedRuns} writes. parquet-java's decoder loads some 280 classes, and allocates for each run. */
final class RunReader {
    private final ByteBuffer bytes;
    private final int width;
    private long leftInRun;
    private boolean packed;
    private int repeated;
    private long bits;
    private int bitCount;

    RunReader(ByteBuffer bytes, int width) {
        if (width < 0 || width > Integer.SIZE) {
            throw new IllegalArgumentException();
        }
        this.bytes = bytes;
        this.width = width;
    }

    /** Throws {@link java.nio.BufferUnderflowException} past the end. */
    int next() {
        if (leftInRun == 0) {
            startRun();
        }
        leftInRun--;
        return packed ? take(width) : repeated;
    }

    private void startRun() {
        int header = 0;
        for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
            part = take(Byte.SIZE);
            header |= (part & 0x7F) << shift;
        }
        packed = (header & 1) == 1;
        leftInRun = (long) (header >>> 1) * (packed ? Byte.SIZE : 1);
        if (leftInRun == 0) {
            // The format has no empty run, and what follows a damaged header would be taken for other runs.
            throw new IllegalArgumentException();
        }
        repeated = packed ? 0 : take((width + 7) / Byte.SIZE * Byte.SIZE);
    }

    /** Reads no byte before it is needed, since some writers leave out the padding of their last run. */
    private int take(int count) {
        for (; bitCount < count; bitCount += Byte.SIZE) {
            bits |= (bytes.get() & 0xFFL) << bitCount;
        }
        int value = (int) (bits & ((1L << count) - 1));
        bits >>>= count;
        bitCount -= count;
        return value;
    }
}
