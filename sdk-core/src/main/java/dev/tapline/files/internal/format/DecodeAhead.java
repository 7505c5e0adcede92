package dev.tapline.files.internal.format;

import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Has a second thread fetch, unpack and decode a long file while the text before is parsed. A failure arrives after
 * the text that the source gave before it. Closing stops the thread, and leaves the source open.
 */
public final class DecodeAhead extends Reader {
    /** A file this short is not worth a thread. */
    public static final int CHARS_BEFORE_THREAD = 1 << 20;

    private static final int CHUNK_CHARS = 1 << 17;
    private static final int CHUNKS = 5;

    private final Reader source;
    private final ThreadPool helper = new ThreadPool("tapline-decoder", 1);
    private final Deque<FutureTask<CharBuffer>> coming = new ArrayDeque<>();
    private CharBuffer current = CharBuffer.allocate(0);
    private long readDirectly;
    // The thread sets these, before it hands over the empty chunk that ends the text.
    private boolean ended;
    private @Nullable Exception failure;

    public DecodeAhead(Reader source) {

        this.source = source;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (readDirectly < CHARS_BEFORE_THREAD) {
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
        startFilling(current.capacity() > 0 ? current : CharBuffer.allocate(CHUNK_CHARS));
        current = CharBuffer.allocate(0);
        while (coming.size() < CHUNKS) {
            startFilling(CharBuffer.allocate(CHUNK_CHARS));
        }
        current = Threads.resultOf(coming.remove());
        if (!current.hasRemaining() && failure instanceof IOException damage) {
            throw damage;
        } else if (!current.hasRemaining() && failure instanceof RuntimeException fault) {
            throw fault;
        }
    }

    private void startFilling(CharBuffer room) {
        coming.add(new FutureTask<>(() -> fill(room.clear())));
        helper.start(coming.getLast());
    }

    private CharBuffer fill(CharBuffer room) {
        try {
            while (!ended && room.hasRemaining()) {
                ended = source.read(room) < 0;
            }
        } catch (IOException | RuntimeException e) {
            failure = e;
            ended = true;
        }
        return room.flip();
    }
}
