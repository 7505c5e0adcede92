package dev.tapline.reconcile.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Blocks of bytes in a temporary file, which is made when the first is added. Not thread-safe. */
final class Blocks implements AutoCloseable {

    private @Nullable FileChannel file;
    private long size;

    /** Returns where the block can be read again. */
    long add(ByteBuffer block) {
        try {
            file = file == null ? TemporaryFiles.open("") : file;
            long start = size;
            ByteBuffer[] parts = {ByteBuffer.allocate(Integer.BYTES).putInt(0, block.remaining()), block};
            size += Integer.BYTES + block.remaining();
            file.position(start);
            while (block.hasRemaining()) {
                file.write(parts);
            }
            return start;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    ByteBuffer read(long start) {
        return read(start + Integer.BYTES, read(start, Integer.BYTES).getInt());
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    private ByteBuffer read(long start, int length) {
        try {
            ByteBuffer bytes = ByteBuffer.allocate(length);
            IOUtils.readFully(requireNonNull(file).position(start), bytes);
            return bytes.flip();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static TaplineException failure(IOException cause) {
        return new TaplineException(
                "Cannot keep the digests of rows in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". Make room there, or set java.io.tmpdir.",
                cause);
    }
}
