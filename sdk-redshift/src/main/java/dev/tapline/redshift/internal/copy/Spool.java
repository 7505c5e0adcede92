package dev.tapline.redshift.internal.copy;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.tapline.internal.io.Gzip;
import dev.tapline.internal.io.TemporaryFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;

/**
 * One compressed file on local disk, on its way to S3, so that memory does not grow with the number of streams.
 */
final class Spool implements AutoCloseable {

    private final FileChannel file;
    private final OutputStream compressed;

    Spool(FileOptions options) throws IOException {
        this.file = TemporaryFiles.open(options.temporaryFolder());
        OutputStream raw = TemporaryFiles.writer(file);
        this.compressed = options.zstd() ? Zstd.over(raw) : Gzip.fastWriter(raw);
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
        return () -> TemporaryFiles.reader(file);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(compressed, file);
    }

    /** A class of its own, so that the optional library is loaded only when it is asked for. */
    private static final class Zstd {
        static OutputStream over(OutputStream raw) throws IOException {
            return new ZstdOutputStreamNoFinalizer(raw, 1);
        }
    }
}
