package dev.tapline.export.internal;

import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** A local file that a second thread forces to disk while it is written, so that little is left to wait for at its end. */
final class DurableFile extends OutputStream implements WritableStore.Draft {
    private static final int MOST_UNFORCED_BYTES = 8 << 20;

    private final FileChannel channel;
    private final IORunnable forceName;
    private final ThreadPool forcer = new ThreadPool("tapline-force", 1);
    private @Nullable FutureTask<@Nullable IOException> forcing;
    private long unforced;

    DurableFile(FileChannel channel, IORunnable forceName) {
        this.channel = channel;
        this.forceName = forceName;
    }

    @Override
    public OutputStream out() {
        return this;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            unforced += channel.write(rest);
        }
        if (unforced >= MOST_UNFORCED_BYTES && (forcing == null || forcing.isDone())) {
            awaitForcing();
            unforced = 0;
            forcing = new FutureTask<>(this::force);
            forcer.start(forcing);
        }
    }

    @Override
    public void finish() throws IOException {
        awaitForcing();
        channel.force(true);
        forceName.run();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            forcer.close();
        }
    }

    private @Nullable IOException force() {
        try {
            channel.force(false);
            return null;
        } catch (IOException e) {
            return e;
        }
    }

    /** The system reports a lost write only once, so no failure may be passed over. */
    private void awaitForcing() throws IOException {
        IOException failure = forcing == null ? null : Threads.resultOf(forcing);
        if (failure != null) {
            throw failure;
        }
    }
}
