package dev.tapline.parquet.internal;

import com.github.luben.zstd.Zstd;
import dev.tapline.internal.io.Expansion;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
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
    private static final int GZIP_BUFFER_BYTES = 1 << 14;

    private final ChunkMemory memory;

    Codecs(ChunkMemory memory) {
        this.memory = memory;
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return compressor(codec);
    }

    static BytesInputCompressor compressor(CompressionCodecName codec) {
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
                return unpack(codec, page, size);
            }

            @Override
            public void decompress(ByteBuffer page, int packedSize, ByteBuffer into, int size) throws IOException {
                throw new UnsupportedOperationException("It is only for decrypting off the heap");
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

    /** DuckDB writes pages of 100 MB. */
    private BytesInput unpack(CompressionCodecName codec, BytesInput page, int size) throws IOException {
        int packedSize = Math.toIntExact(page.size());
        if (size == 0) {
            return BytesInput.from(new byte[0]);
        }
        List<ByteBuffer> pieces = page.toInputStream().remainingBuffers();
        if (codec == CompressionCodecName.UNCOMPRESSED && pieces.size() == 1) {
            return BytesInput.from(pieces);
        }
        Expansion.check(packedSize, size);
        boolean onHeap =
                Math.max(packedSize, size) <= ChunkMemory.PIECE_BYTES || memory.takeFromHeap((long) packedSize + size);
        ByteBuffer packed = onHeap ? ByteBuffer.allocate(packedSize) : memory.map(packedSize);
        pieces.forEach(packed::put);
        packed.flip();
        if (codec == CompressionCodecName.UNCOMPRESSED) {
            // Left in pieces, it would be joined on the heap.
            return BytesInput.from(packed);
        }
        ByteBuffer plain = onHeap ? ByteBuffer.allocate(size) : memory.map(size);
        switch (codec) {
            case ZSTD ->
                plain.position(
                        onHeap ? (int) Zstd.decompress(plain.array(), packed.array()) : Zstd.decompress(plain, packed));
            case SNAPPY -> new SnappyDecompressor().decompress(packed, plain);
            case GZIP -> gunzip(packed, plain);
            default -> lz4(packed, plain, codec == CompressionCodecName.LZ4 && hasHadoopFrames(packed, size));
        }
        if (plain.hasRemaining()) {
            throw new IOException("a page is shorter than its header says");
        }
        return BytesInput.from(plain.flip());
    }

    private static void gunzip(ByteBuffer packed, ByteBuffer plain) throws IOException {
        byte[] buffer = new byte[GZIP_BUFFER_BYTES];
        try (InputStream gzip = new GZIPInputStream(ByteBufferInputStream.wrap(packed), buffer.length)) {
            for (int count; (count = gzip.read(buffer)) >= 0; ) {
                plain.put(buffer, 0, count);
            }
        }
    }

    private static void lz4(ByteBuffer packed, ByteBuffer plain, boolean framed) {
        if (!framed) {
            new Lz4Decompressor().decompress(packed, plain);
        }
        while (framed && packed.hasRemaining()) {
            for (int end = plain.position() + packed.getInt(); plain.position() < end; ) {
                int length = packed.getInt();
                new Lz4Decompressor().decompress(packed.slice(packed.position(), length), plain);
                packed.position(packed.position() + length);
            }
        }
    }

    /** Under the older of LZ4's two names, Hadoop puts both sizes before each block, and other writers do not. */
    private static boolean hasHadoopFrames(ByteBuffer packed, int size) {
        int rest = packed.remaining() - HADOOP_HEADER_BYTES;
        return rest > 0
                && Integer.compareUnsigned(packed.getInt(0), size) <= 0
                && Integer.compareUnsigned(packed.getInt(Integer.BYTES), rest) <= 0;
    }

    private static byte[] bytesOf(BytesInput page) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
        page.writeAllTo(bytes);
        return bytes.toByteArray();
    }
}
