package dev.tapline.files.internal.store;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** The listed version of a file from an offset on, fetched a range at a time. It holds nothing that needs closing. */
public final class RangedBytes extends InputStream {
    private static final int LOCAL_RANGE = 1 << 19;
    private static final int REMOTE_RANGE = 4 << 20;

    private final FileStore store;
    private final FileStore.Entry file;
    private ByteBuffer range = ByteBuffer.allocate(0);
    private long next;

    public RangedBytes(FileStore store, FileStore.Entry file, long offset) {
        this.store = store;
        this.file = file;
        this.next = offset;
    }

    @Override
    public int read() {
        return hasMore() ? Byte.toUnsignedInt(range.get()) : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, range.remaining());
        range.get(buffer, offset, count);
        return count;
    }

    private boolean hasMore() {
        if (!range.hasRemaining() && next < file.size()) {
            int size = (int) Math.min(store.isRemote() ? REMOTE_RANGE : LOCAL_RANGE, file.size() - next);
            if (range.capacity() < size) {
                range = ByteBuffer.allocate(size).limit(0);
            }
            store.read(file, next, range.duplicate().clear().limit(size));
            range.clear().limit(size);
            next += size;
        }
        return range.hasRemaining();
    }
}
