package dev.tapline.internal.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Gzip as Tapline reads and stages it. */
public final class Gzip {
    private static final int BUFFER_BYTES = 1 << 16;

    private Gzip() {}

    /** Reads every member, and fails at a cut anywhere. The JDK's reader ends quietly at one in a later member's header. */
    public static InputStream reader(InputStream packed) throws IOException {
        return GzipCompressorInputStream.builder()
                .setInputStream(new BufferedInputStream(packed, BUFFER_BYTES))
                .setDecompressConcatenated(true)
                .get();
    }

    /** Compresses at the fastest level, for files that are read once. */
    public static OutputStream fastWriter(OutputStream packed) throws IOException {
        return new GZIPOutputStream(packed, BUFFER_BYTES) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
    }
}
