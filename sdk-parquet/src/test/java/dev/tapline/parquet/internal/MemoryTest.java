package dev.tapline.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The two bounds on memory, at sizes that are quick to reach. {@code LargeTest} has them at their real ones. */
class MemoryTest {
    @Test
    void chunksPastTheHeapsShareAreMappedAndDoNotOverlap() throws IOException {
        try (ChunkMemory memory = new ChunkMemory(100)) {
            for (int rowGroup = 0; rowGroup < 2; rowGroup++) {
                memory.reset();
                List<ByteBuffer> chunks = Stream.of(100, 8, ChunkMemory.PIECE_BYTES, 8, 8)
                        .map(memory::allocate)
                        .toList();
                IntStream.range(0, 5).forEach(i -> chunks.get(i).putInt(0, i));

                assertThat(chunks).extracting(ByteBuffer::hasArray).containsExactly(true, false, false, false, false);
                assertThat(chunks).extracting(chunk -> chunk.getInt(0)).containsExactly(0, 1, 2, 3, 4);
            }
        }
    }

    @Test
    void theLargestRowGroupEndsOnceAllTogetherArePastTheBudget() throws IOException {
        WriterMemory memory = new WriterMemory(100);
        List<String> ended = new ArrayList<>();
        WriterMemory.Holder closed = () -> ended.add("closed");
        memory.update(closed, 90);
        memory.remove(closed);
        memory.update(() -> ended.add("idle"), 60);
        memory.update(() -> ended.add("small"), 30);
        assertThat(ended).isEmpty();

        memory.update(() -> ended.add("latest"), 20);

        assertThat(ended).containsExactly("idle");
    }
}
