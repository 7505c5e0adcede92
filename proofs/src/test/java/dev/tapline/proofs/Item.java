package dev.tapline.proofs;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of a source or a destination. */
record Item(@Nullable Long id, String note) {
    static Item of(@Nullable Object id, Object note) {
        return new Item(id == null ? null : Long.valueOf(id.toString()), note.toString());
    }

    /** Returns how often each row occurs. */
    static Map<Item, Long> multiset(List<Item> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
