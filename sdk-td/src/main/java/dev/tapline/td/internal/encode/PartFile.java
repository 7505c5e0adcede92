package dev.tapline.td.internal.encode;

import dev.tapline.internal.io.TemporaryFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** One msgpack.gz part on disk. The system deletes the file when it is closed, or when the process is killed. */
public final class PartFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int LEAST_BYTES_BETWEEN_CHECKS = 1 << 10;

    /** Compresses at the fastest level, and leaves the file open for the upload. */
    private static final class Gzip extends GZIPOutputStream {
        Gzip(FileChannel file) throws IOException {
            super(Channels.newOutputStream(file), BUFFER_BYTES, true);
            def.setLevel(Deflater.BEST_SPEED);
        }

        void free() {
            def.end();
        }
    }

    private final FileChannel file;
    private final Gzip gzip;
    private final OutputStream buffered;
    private final long limit;

    private long written;
    private long nextCheck;

    public PartFile(Path folder, long limit) throws IOException {
        this.file = TemporaryFiles.open(folder.toAbsolutePath().toString());
        this.gzip = new Gzip(file);
        this.buffered = new BufferedOutputStream(gzip, BUFFER_BYTES);
        this.limit = limit;
        this.nextCheck = limit;
    }

    public void write(PackedRow row) throws IOException {
        written += row.writeTo(buffered);
    }

    /** Measures only once enough has been written to fill the part uncompressed, since measuring flushes. */
    public boolean isFull() throws IOException {
        if (written < nextCheck) {
            return false;
        }
        buffered.flush();
        long room = limit - file.size();
        nextCheck = written + Math.max(room, LEAST_BYTES_BETWEEN_CHECKS);
        return room <= 0;
    }

    /** Ends the content and returns its size. */
    public long finish() throws IOException {
        buffered.flush();
        gzip.finish();
        return file.size();
    }

    /** Copies the finished content, as often as a retry needs it. */
    public void copyTo(OutputStream out) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        for (long copied = 0; file.read(buffer.clear(), copied) > 0; copied += buffer.position()) {
            out.write(buffer.array(), 0, buffer.position());
        }
    }

    @Override
    public void close() {
        gzip.free();
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
