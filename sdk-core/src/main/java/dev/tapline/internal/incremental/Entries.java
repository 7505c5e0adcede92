package dev.tapline.internal.incremental;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collection;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Rows that are remembered one by one, packed: a hash of the replication key's value, and a digest of the row. */
final class Entries {
    static final Entries NONE = new Entries(new byte[0]);

    private static final int WIDTH = Integer.BYTES + Long.BYTES;

    /** One row, before it is packed. */
    record Entry(Object key, long digest) {}

    private final byte[] packed;

    private Entries(byte[] packed) {
        this.packed = packed;
    }

    static Entries of(Collection<Entry> rows) {
        ByteBuffer packed = ByteBuffer.allocate(rows.size() * WIDTH);
        rows.forEach(row -> packed.putInt(RowLayout.hash(row.key())).putLong(row.digest()));
        return new Entries(packed.array());
    }

    static Entries parse(String text) {
        byte[] packed = Base64.getDecoder().decode(text);
        if (packed.length % WIDTH != 0) {
            throw new IllegalArgumentException("its digests are cut short");
        }
        return new Entries(packed);
    }

    String text() {
        return Base64.getEncoder().encodeToString(packed);
    }

    int size() {
        return packed.length / WIDTH;
    }

    LongStream keyHashes() {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        return IntStream.range(0, size()).mapToLong(i -> bytes.getInt(i * WIDTH));
    }

    LongStream digests() {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        return IntStream.range(0, size()).mapToLong(i -> bytes.getLong(i * WIDTH + Integer.BYTES));
    }
}
