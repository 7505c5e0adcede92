package dev.tapline.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bound at a size that is quick to reach. {@code LargeTest} has it at its real one. */
class ChunkMemoryTest {
    @Test
    void chunksPastTheHeapsShareAreMappedAndDoNotOverlap() throws IOException {
        try (ChunkMemory memory = new ChunkMemory(100_000)) {
            for (int rowGroup = 0; rowGroup < 2; rowGroup++) {
                memory.reset();
                List<ByteBuffer> chunks = Stream.of(100_000, 70_000, ChunkMemory.PIECE_BYTES, 70_001, 8)
                        .map(memory::allocate)
                        .toList();
                IntStream.range(0, 5).forEach(i -> chunks.get(i).putInt(0, i));

                assertThat(chunks).extracting(ByteBuffer::hasArray).containsExactly(true, false, false, false, true);
                assertThat(chunks).extracting(chunk -> chunk.getInt(0)).containsExactly(0, 1, 2, 3, 4);
            }
        }
    }
}
