package dev.tapline.parquet.internal;

import com.github.luben.zstd.Zstd;
import dev.tapline.internal.io.Expansion;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses and decompresses pages. parquet-java's own codecs are Hadoop's, and need its whole runtime. */
final class Codecs implements CompressionCodecFactory {
    static final Set<CompressionCodecName> READABLE = EnumSet.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4,
            CompressionCodecName.LZ4_RAW);

    // Pages are encoded already, so higher levels cost much time for little.
    private static final int ZSTD_LEVEL = 1;
    private static final int HADOOP_HEADER_BYTES = 8;

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput page) throws IOException {
                return pack(codec, page);
            }

            @Override
            public CompressionCodecName getCodecName() {
                return codec;
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new BytesInputDecompressor() {
            @Override
            public BytesInput decompress(BytesInput page, int size) throws IOException {
                return BytesInput.from(unpack(codec, bytesOf(page), size));
            }

            @Override
            public void decompress(ByteBuffer page, int packedSize, ByteBuffer into, int size) throws IOException {
                byte[] packed = new byte[packedSize];
                page.get(packed);
                into.put(unpack(codec, packed, size));
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public void release() {}

    private static BytesInput pack(CompressionCodecName codec, BytesInput page) throws IOException {
        switch (codec) {
            case ZSTD -> {
                return BytesInput.from(Zstd.compress(bytesOf(page), ZSTD_LEVEL));
            }
            case SNAPPY -> {
                byte[] plain = bytesOf(page);
                SnappyCompressor snappy = new SnappyCompressor();
                byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
                return BytesInput.from(packed, 0, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
            }
            case GZIP -> {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream gzip = new GZIPOutputStream(packed)) {
                    page.writeAllTo(gzip);
                }
                return BytesInput.from(packed);
            }
            default -> {
                return page;
            }
        }
    }

    private static byte[] unpack(CompressionCodecName codec, byte[] packed, int size) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED || size == 0) {
            return size == 0 ? new byte[0] : packed;
        }
        Expansion.check(packed.length, size);
        byte[] plain = new byte[size];
        long unpacked = switch (codec) {
            case ZSTD -> Zstd.decompress(plain, packed);
            case SNAPPY -> new SnappyDecompressor().decompress(packed, 0, packed.length, plain, 0, size);
            case GZIP -> gunzip(packed, plain);
            case LZ4 -> hasHadoopFrames(packed, size) ? unframe(packed, plain) : lz4(packed, plain);
            default -> lz4(packed, plain);
        };
        if (unpacked != size) {
            throw new IOException("a page is shorter than its header says");
        }
        return plain;
    }

    private static int gunzip(byte[] packed, byte[] plain) throws IOException {
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(packed), packed.length + 1)) {
            int length = gzip.readNBytes(plain, 0, plain.length);
            // Reading on checks the CRC.
            return gzip.read() < 0 ? length : -1;
        }
    }

    private static int lz4(byte[] packed, byte[] plain) {
        return new Lz4Decompressor().decompress(packed, 0, packed.length, plain, 0, plain.length);
    }

    /** Under the older of LZ4's two names, Hadoop puts both sizes before each block, and other writers do not. */
    private static boolean hasHadoopFrames(byte[] packed, int size) {
        ByteBuffer frames = ByteBuffer.wrap(packed);
        return packed.length > HADOOP_HEADER_BYTES
                && Integer.compareUnsigned(frames.getInt(), size) <= 0
                && Integer.compareUnsigned(frames.getInt(), frames.remaining()) <= 0;
    }

    private static int unframe(byte[] packed, byte[] plain) {
        ByteBuffer frames = ByteBuffer.wrap(packed);
        int done = 0;
        while (frames.hasRemaining()) {
            for (int end = done + frames.getInt(); done < end; ) {
                int length = frames.getInt();
                done += new Lz4Decompressor().decompress(packed, frames.position(), length, plain, done, end - done);
                frames.position(frames.position() + length);
            }
        }
        return done;
    }

    private static byte[] bytesOf(BytesInput page) throws IOException {
        byte[] bytes = new byte[Math.toIntExact(page.size())];
        ByteBuffer into = ByteBuffer.wrap(bytes);
        page.writeAllTo(new OutputStream() {
            @Override
            public void write(int one) {
                into.put((byte) one);
            }

            @Override
            public void write(byte[] some, int offset, int length) {
                into.put(some, offset, length);
            }
        });
        return bytes;
    }
}
