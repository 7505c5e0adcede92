package dev.tapline.files.internal.store;

import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Two different CRCs, which give 64 bits at the speed of the disk. */
public final class Checksum implements java.util.zip.Checksum {
    private static final int CRC32C_POLYNOMIAL = 0x82F63B78;
    private static final int CRC32_POLYNOMIAL = 0xEDB88320;

    private final CRC32C high = new CRC32C();
    private final CRC32 low = new CRC32();
    private long size;

    /** Returns a stream whose bytes are added as they are read. */
    public InputStream watching(InputStream bytes) {
        return new CheckedInputStream(bytes, this);
    }

    @Override
    public void update(int value) {
        high.update(value);
        low.update(value);
        size++;
    }

    @Override
    public void update(byte[] bytes, int offset, int length) {
        high.update(bytes, offset, length);
        low.update(bytes, offset, length);
        size += length;
    }

    @Override
    public long getValue() {
        return high.getValue() << Integer.SIZE | low.getValue();
    }

    @Override
    public void reset() {
        high.reset();
        low.reset();
        size = 0;
    }

    public long size() {
        return size;
    }

    /** Returns the value as a folder's ETag. Ledgers depend on this spelling. */
    public String etag() {
        return etag(getValue());
    }

    public static String etag(long value) {
        return (value >>> Integer.SIZE) + "-" + Integer.toUnsignedLong((int) value);
    }

    static long valueOf(String etag) {
        int dash = etag.indexOf('-');
        return Long.parseLong(etag, 0, dash, 10) << Integer.SIZE | Long.parseLong(etag, dash + 1, etag.length(), 10);
    }

    /** Returns the value of two runs of bytes, one after the other, from the value of each and the size of the second. */
    public static long join(long first, long second, long size) {
        long high = shift((int) (first >>> Integer.SIZE), size, CRC32C_POLYNOMIAL);
        return (high << Integer.SIZE | shift((int) first, size, CRC32_POLYNOMIAL)) ^ second;
    }

    /** Multiplies a CRC by x to the power of 8 * bytes. The highest bit stands for x to the power of 0. */
    private static long shift(int crc, long bytes, int polynomial) {
        int shifted = crc;
        int power = Integer.MIN_VALUE >>> Byte.SIZE;
        for (long rest = bytes; rest > 0; rest >>= 1) {
            shifted = rest % 2 == 0 ? shifted : times(shifted, power, polynomial);
            power = times(power, power, polynomial);
        }
        return Integer.toUnsignedLong(shifted);
    }

    private static int times(int left, int right, int polynomial) {
        int product = 0;
        for (int bits = left, term = right; bits != 0; bits <<= 1) {
            product ^= bits < 0 ? term : 0;
            term = (term >>> 1) ^ (-(term & 1) & polynomial);
        }
        return product;
    }
}
