package dev.tapline.files.internal.format;

import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Has a second thread fetch and unpack a long file while the bytes before are parsed. A failure arrives after the bytes
 * that the source gave before it. Closing stops the thread, and leaves the source open.
 */
public final class ReadAhead extends InputStream {
    /** A file this short is not worth a thread. */
    public static final int BYTES_BEFORE_THREAD = 1 << 20;

    private static final int CHUNK_BYTES = 1 << 18;
    private static final int CHUNKS = 5;

    private final InputStream source;
    private final ThreadPool helper = new ThreadPool("tapline-read-ahead", 1);
    private final Deque<FutureTask<ByteBuffer>> coming = new ArrayDeque<>();
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long readDirectly;

    // The thread sets these, before it hands over the empty chunk that ends the bytes.
    private boolean ended;
    private @Nullable Exception failure;

    public ReadAhead(InputStream source) {
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (readDirectly < BYTES_BEFORE_THREAD) {
            int count = source.read(buffer, offset, length);
            readDirectly += Math.max(count, 0);
            return count;
        } else if (!current.hasRemaining()) {
            advance();
        }
        int count = Math.min(length, current.remaining());
        current.get(buffer, offset, count);
        return current.limit() == 0 ? -1 : count;
    }

    @Override
    public void close() {
        helper.close();
    }

    /** Gives the used chunk back to be filled, and waits for the next, which is empty at the end. */
    private void advance() throws IOException {
        startFilling(current.capacity() > 0 ? current.array() : new byte[CHUNK_BYTES]);
        current = ByteBuffer.allocate(0);
        while (coming.size() < CHUNKS) {
            startFilling(new byte[CHUNK_BYTES]);
        }
        current = Threads.resultOf(coming.remove());
        if (!current.hasRemaining() && failure instanceof IOException damage) {
            throw damage;
        } else if (!current.hasRemaining() && failure instanceof RuntimeException fault) {
            throw fault;
        }
    }

    private void startFilling(byte[] room) {
        coming.add(new FutureTask<>(() -> fill(room)));
        helper.start(coming.getLast());
    }

    private ByteBuffer fill(byte[] room) {
        int size = 0;
        try {
            while (!ended && size < room.length) {
                int count = source.read(room, size, room.length - size);
                ended = count < 0;
                size += Math.max(count, 0);
            }
        } catch (IOException | RuntimeException e) {
            failure = e;
            ended = true;
        }
        return ByteBuffer.wrap(room, 0, size);
    }
}
