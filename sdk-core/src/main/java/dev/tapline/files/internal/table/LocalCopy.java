package dev.tapline.files.internal.table;

import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** A temporary file that lets a stream be read by ranges. Its own failures are unchecked, since they are not damage. */
public final class LocalCopy implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel file = TemporaryFiles.onDisk(() -> TemporaryFiles.open(""));

    public ByteRanges of(InputStream bytes) throws IOException {
        OutputStream out = TemporaryFiles.writer(file);
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count; (count = bytes.read(buffer)) >= 0; ) {
            int length = count;
            TemporaryFiles.onDisk(() -> {
                out.write(buffer, 0, length);
                return length;
            });
        }
        return new ByteRanges(TemporaryFiles.onDisk(file::size), this::read);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private synchronized byte[] read(long offset, int length) {
        return TemporaryFiles.onDisk(
                () -> Channels.newInputStream(file.position(offset)).readNBytes(length));
    }
}
