package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.table.FolderColumns;
import dev.tapline.internal.text.Digests;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Digests of the values of a file's {@link FolderColumns}. The same bytes under other values are other rows. A file without
 * such folders may be any of them, moved in or out.
 */
final class Partitions {
    static final int NONE = 0;
    // Digests are odd.
    private static final int ANY = 2;

    private Partitions() {}

    static int of(String key) {
        Map<String, Optional<String>> values = FolderColumns.of(key);
        String[] parts = new TreeMap<>(values)
                .entrySet().stream()
                        .map(value -> value.getKey()
                                + value.getValue().map("="::concat).orElse(""))
                        .toArray(String[]::new);
        return values.isEmpty() ? NONE : ByteBuffer.wrap(Digests.of(parts)).getInt() | 1;
    }

    /** Returns the keys under which to index a file, so that {@link #lookedUpAs} finds it. */
    static List<Integer> indexedAs(int partition) {
        return List.of(partition, ANY);
    }

    /** Returns the keys of the files that may have the same rows, the likeliest first. */
    static List<Integer> lookedUpAs(int partition) {
        return partition == NONE ? List.of(ANY) : List.of(partition, NONE);
    }
}
