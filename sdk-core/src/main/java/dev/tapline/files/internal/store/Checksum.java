package dev.tapline.files.internal.store;

import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Two different CRCs, which give 64 bits at the speed of the disk. */
public final class Checksum implements java.util.zip.Checksum {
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
        return high.getValue() + "-" + low.getValue();
    }

    static long valueOf(String etag) {
        int dash = etag.indexOf('-');
        return Long.parseLong(etag, 0, dash, 10) << Integer.SIZE | Long.parseLong(etag, dash + 1, etag.length(), 10);
    }
}
