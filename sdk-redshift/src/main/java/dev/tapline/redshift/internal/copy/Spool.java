package dev.tapline.redshift.internal.copy;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * One compressed file on local disk, on its way to S3, so that memory does not grow with the number of streams. On Unix it
 * has no name once it is open, so even a kill leaves nothing behind.
 */
final class Spool implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel file;
    private final OutputStream compressed;

    Spool(FileOptions options) throws IOException {
        Path path = options.temporaryFolder().isEmpty()
                ? Files.createTempFile("tapline-", "")
                : Files.createTempFile(Files.createDirectories(Path.of(options.temporaryFolder())), "tapline-", "");
        this.file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
        OutputStream raw = CloseShieldOutputStream.wrap(Channels.newOutputStream(file));
        this.compressed = options.zstd() ? Zstd.over(raw) : new FastGzip(raw);
    }

    OutputStream out() {
        return compressed;
    }

    long size() throws IOException {
        return file.size();
    }

    /** Ends the compressed stream, and returns a way to read it from its start. */
    Supplier<InputStream> finish() throws IOException {
        compressed.close();
        return () -> {
            try {
                return new BufferedInputStream(
                        CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))), BUFFER_BYTES);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(compressed, file);
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream raw) throws IOException {
            super(raw, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    /** A class of its own, so that the optional library is loaded only when it is asked for. */
    private static final class Zstd {
        static OutputStream over(OutputStream raw) throws IOException {
            return new ZstdOutputStreamNoFinalizer(raw, 1);
        }
    }
}
