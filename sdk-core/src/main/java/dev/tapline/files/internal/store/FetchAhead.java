package dev.tapline.files.internal.store;

import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Hands out a split's files in order, and fetches the small ones of a remote store while earlier ones are read. */
public final class FetchAhead implements AutoCloseable {
    /** A file of up to this size is fetched whole, in one request. */
    public static final int SMALL_BYTES = 1 << 20;

    private static final int MOST_BYTES = 8 << 20;
    private static final int MOST_FILES = 32;
    private static final int THREADS = 16;

    private record Coming(long bytesHeld, Supplier<InputStream> content) {}

    private final FileStore store;
    private final Iterator<FileStore.Entry> files;
    private final Deque<Coming> coming = new ArrayDeque<>();
    private final ThreadPool fetchers = new ThreadPool("tapline-fetch", THREADS);
    private long bytesHeld;

    public FetchAhead(FileStore store, List<FileStore.Entry> files) {
        this.store = store;
        this.files = files.iterator();
    }

    /** Returns how to open the next file, any number of times. A failure to fetch it is thrown on opening. */
    public Supplier<InputStream> next() {
        while (files.hasNext() && coming.size() < MOST_FILES && bytesHeld < MOST_BYTES) {
            coming.add(start(files.next()));
            bytesHeld += coming.getLast().bytesHeld();
        }
        Coming next = coming.remove();
        bytesHeld -= next.bytesHeld();
        return next.content();
    }

    @Override
    public void close() {
        fetchers.close();
    }

    private Coming start(FileStore.Entry file) {
        if (!store.isRemote() || file.size() > SMALL_BYTES) {
            return new Coming(0, () -> store.open(file));
        }
        FutureTask<byte[]> fetch = new FutureTask<>(() -> {
            try (InputStream bytes = store.open(file)) {
                return bytes.readAllBytes();
            }
        });
        if (!coming.isEmpty()) {
            fetchers.start(fetch);
        }
        return new Coming(file.size(), () -> {
            fetch.run();
            return new ByteArrayInputStream(Threads.resultOf(fetch));
        });
    }
}
