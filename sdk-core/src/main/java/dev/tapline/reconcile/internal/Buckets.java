package dev.tapline.reconcile.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Both sides' fingerprints, divided by their keys' digests. Memory holds only each bucket's count and sum, in which the two
 * sides cancel out, and its last block. A bucket that does not balance is read again, in parts if it is large. Not thread-safe.
 */
final class Buckets implements AutoCloseable {

    private static final int BITS = 8;
    private static final int BLOCK_BYTES = 1 << 14;
    private static final long MOST_BYTES_AT_ONCE = 4 << 20;
    /** What is still together after so many divisions is the rows of one key. */
    private static final int DEEPEST = 3;

    private record Key(long high, long low) {}

    /** Each of its blocks starts with the place of the one before. */
    private static final class Bucket {
        @Nullable
        ByteBuffer open;

        long lastBlock = -1;
        long bytes;
        long count;
        long sum;
    }

    private final Bucket[] buckets = new Bucket[1 << BITS];
    private final Blocks blocks = new Blocks();
    private final int depth;

    Buckets() {
        this(0);
    }

    private Buckets(int depth) {
        this.depth = depth;
        Arrays.setAll(buckets, i -> new Bucket());
    }

    void add(Fingerprint row) {
        Bucket bucket = buckets[(int) (row.high() >>> (depth * BITS)) & (buckets.length - 1)];
        int size = row.size();
        if (bucket.open != null && bucket.open.remaining() < size) {
            ByteBuffer full = bucket.open;
            flush(bucket);
            bucket.open =
                    full.capacity() < Long.BYTES + size ? null : full.clear().putLong(bucket.lastBlock);
        }
        if (bucket.open == null) {
            bucket.open = ByteBuffer.allocate(Math.max(BLOCK_BYTES, Long.BYTES + size))
                    .putLong(bucket.lastBlock);
        }
        row.write(bucket.open);
        bucket.bytes += size;
        bucket.count += row.side().weight;
        bucket.sum += row.side().weight * row.digest();
    }

    /** Moves all that memory holds to the file. */
    void flush() {
        Stream.of(buckets).forEach(this::flush);
    }

    /** Gathers the rows of each key in the buckets that do not balance, and passes them on. */
    void forEachDoubtfulKey(Supplier<KeyRows> gather, Consumer<KeyRows> look) {
        for (Bucket bucket : buckets) {
            if (bucket.count == 0 && bucket.sum == 0) {
                continue;
            }
            if (bucket.bytes > MOST_BYTES_AT_ONCE && depth < DEEPEST) {
                try (Buckets parts = new Buckets(depth + 1)) {
                    read(bucket, parts::add);
                    parts.forEachDoubtfulKey(gather, look);
                }
            } else {
                Map<Key, KeyRows> keys = new HashMap<>();
                read(
                        bucket,
                        row -> keys.computeIfAbsent(new Key(row.high(), row.low()), key -> gather.get())
                                .add(row));
                keys.values().forEach(look);
            }
        }
    }

    @Override
    public void close() {
        blocks.close();
    }

    private void flush(Bucket bucket) {
        if (bucket.open != null) {
            bucket.lastBlock = blocks.add(bucket.open.flip());
            bucket.open = null;
        }
    }

    private void read(Bucket bucket, Consumer<Fingerprint> rows) {
        long next = bucket.open == null
                ? bucket.lastBlock
                : read(bucket.open.duplicate().flip(), rows);
        while (next >= 0) {
            next = read(blocks.read(next), rows);
        }
    }

    private static long read(ByteBuffer block, Consumer<Fingerprint> rows) {
        long previous = block.getLong();
        while (block.hasRemaining()) {
            rows.accept(Fingerprint.read(block));
        }
        return previous;
    }
}
