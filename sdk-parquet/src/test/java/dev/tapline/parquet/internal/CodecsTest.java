package dev.tapline.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.internal.io.Expansion;
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that DuckDB does not write. */
class CodecsTest {
    private static final byte[] PLAIN = "a page of values, ".repeat(50).getBytes(UTF_8);

    @Test
    void theOlderLz4IsReadWithOrWithoutHadoopsFrames() throws IOException {
        byte[] buffer = new byte[2 * PLAIN.length];
        byte[] block =
                Arrays.copyOf(buffer, new Lz4Compressor().compress(PLAIN, 0, PLAIN.length, buffer, 0, buffer.length));
        ByteBuffer framed = ByteBuffer.allocate(2 * (8 + block.length));
        IntStream.range(0, 2)
                .forEach(i -> framed.putInt(PLAIN.length).putInt(block.length).put(block));

        assertThat(unpack(CompressionCodecName.LZ4, block, PLAIN.length)).isEqualTo(PLAIN);
        assertThat(unpack(CompressionCodecName.LZ4, framed.array(), 2 * PLAIN.length))
                .startsWith(PLAIN)
                .endsWith(PLAIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNCOMPRESSED", "ZSTD", "SNAPPY", "GZIP"})
    void aPageThatIsTooLargeForTheHeapIsUnpackedOutsideIt(CompressionCodecName codec) throws IOException {
        byte[] plain = Arrays.copyOf(PLAIN, ChunkMemory.PIECE_BYTES + 1);
        BytesInput page = Codecs.compressor(codec)
                .compress(BytesInput.from(List.of(
                        ByteBuffer.wrap(plain, 0, 9).slice(),
                        ByteBuffer.wrap(plain, 9, plain.length - 9).slice())));

        try (ChunkMemory memory = new ChunkMemory(0)) {
            assertThat(new Codecs(memory)
                            .getDecompressor(codec)
                            .decompress(page, plain.length)
                            .toInputStream()
                            .remainingBuffers())
                    .containsExactly(ByteBuffer.wrap(plain))
                    .allMatch(ByteBuffer::isDirect);
        }
    }

    @Test
    void aPageThatClaimsToUnpackPastTheLimitIsRefused() {
        assertThatThrownBy(() -> unpack(CompressionCodecName.ZSTD, PLAIN, Integer.MAX_VALUE))
                .isInstanceOf(Expansion.TooGreat.class);
    }

    private static byte[] unpack(CompressionCodecName codec, byte[] page, int size) throws IOException {
        return new Codecs(new ChunkMemory())
                .getDecompressor(codec)
                .decompress(BytesInput.from(page), size)
                .toInputStream()
                .readAllBytes();
    }
}
