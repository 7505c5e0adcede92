package dev.tapline.files.internal.store;

import dev.tapline.files.internal.store.FileStore.Entry;
import dev.tapline.files.internal.store.FileStore.Listing;
import dev.tapline.files.internal.store.FileStore.Search;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One listing of a store, from which each of its tables takes its files. */
final class KeyIndex {
    private final List<Entry> files;
    private final List<String> keys;
    private final Map<String, String> uploads = new TreeMap<>();

    KeyIndex(List<Entry> listed) {
        this.files = listed.stream().sorted(Comparator.comparing(Entry::key)).toList();
        this.keys = files.stream().map(Entry::key).toList();
        keys.forEach(key -> KeyFilter.finishedKey(key)
                .filter(finished -> Collections.binarySearch(keys, finished) < 0)
                .ifPresent(finished -> uploads.put(finished, key)));
    }

    /** Lists each prefix that lies within no other. */
    static KeyIndex ofListed(FileStore store, List<Search> searches) {
        NavigableMap<String, List<Search>> byOuterPrefix = new TreeMap<>();
        for (Search search :
                searches.stream().sorted(Comparator.comparing(Search::prefix)).toList()) {
            boolean inner = !byOuterPrefix.isEmpty() && search.prefix().startsWith(byOuterPrefix.lastKey());
            byOuterPrefix
                    .computeIfAbsent(inner ? byOuterPrefix.lastKey() : search.prefix(), prefix -> new ArrayList<>())
                    .add(search);
        }
        List<Entry> listed = new ArrayList<>();
        byOuterPrefix.forEach((prefix, within) -> listed.addAll(store.list(
                prefix,
                key -> KeyFilter.finishedKey(key).isPresent()
                        || within.stream().anyMatch(search -> search.finds(key)))));
        return new KeyIndex(listed);
    }

    Listing find(Search search) {
        List<Entry> found = startingWith(search.prefix())
                .filter(file -> search.wanted().test(file.key()))
                .toList();
        Map<String, String> coming = new TreeMap<>();
        uploads.forEach((finished, key) -> {
            if (search.finds(finished) && !search.finds(key)) {
                coming.put(finished, key);
            }
        });
        return new Listing(found, Map.of(), coming);
    }

    private Stream<Entry> startingWith(String prefix) {
        int at = Collections.binarySearch(keys, prefix);
        return files.subList(at < 0 ? -at - 1 : at, files.size()).stream()
                .takeWhile(file -> file.key().startsWith(prefix));
    }
}
