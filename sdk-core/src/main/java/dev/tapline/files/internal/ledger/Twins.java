package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.store.FileStore.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listed files whose rows the table has or is about to get, to be looked up by a file with the same bytes. */
final class Twins {
    /** One such file, and its position in the order of loading. */
    record Twin(Entry file, int order, boolean isLoaded) {}

    private record Named(FileBytes bytes, int name) {}

    private record LoadedFrom(FileBytes bytes, long place) {}

    private final Map<Record, Twin> twins = new HashMap<>();
    private final Predicate<Entry> hasRows;

    Twins(Predicate<Entry> hasRows) {
        this.hasRows = hasRows;
    }

    /** Goes by the entry's bytes: a file that has grown is listed with others, and a copy of its old ones is still a copy. */
    void addLoaded(Entry file, LoadedFile entry, int order) {
        FileBytes bytes = FileBytes.of(entry);
        Twin twin = new Twin(file, order, true);
        Stream.<Record>of(bytes, new Named(bytes, entry.listed().name()), new LoadedFrom(bytes, entry.loadedFrom()))
                .forEach(key -> twins.merge(key, twin, (first, next) -> entry.is(LoadedFile.Flag.COPY) ? first : next));
    }

    /** Makes a file that is about to be read the twin of later ones with its bytes, if their checksum is known. */
    void addComing(Entry file, @Nullable Long checksum) {
        if (checksum != null) {
            FileBytes bytes = new FileBytes(file.size(), checksum);
            Twin twin = new Twin(file, Integer.MAX_VALUE, false);
            twins.putIfAbsent(bytes, twin);
            twins.putIfAbsent(new Named(bytes, ListingDigest.nameOf(file.key())), twin);
        }
    }

    /** Finds the twin of a file that is back where it was loaded from, or has its name in a folder above or below. */
    Optional<Twin> originalOf(Entry file, ListingDigest listed, List<FileBytes> candidates) {
        return firstWithRows(candidates.stream()
                .flatMap(bytes -> Stream.concat(
                        Stream.ofNullable(twins.get(new LoadedFrom(bytes, listed.place()))),
                        Stream.ofNullable(twins.get(new Named(bytes, listed.name())))
                                .filter(twin -> areNested(twin.file().key(), file.key())))));
    }

    /** Finds a twin of any name, anywhere. */
    Optional<Twin> with(List<FileBytes> candidates) {
        return firstWithRows(candidates.stream().flatMap(bytes -> Stream.ofNullable(twins.get(bytes))));
    }

    private Optional<Twin> firstWithRows(Stream<Twin> found) {
        return found.filter(twin -> twin.isLoaded() || hasRows.test(twin.file()))
                .findFirst();
    }

    private static boolean areNested(String key, String other) {
        String folder = key.substring(0, key.lastIndexOf('/') + 1);
        String otherFolder = other.substring(0, other.lastIndexOf('/') + 1);
        return folder.startsWith(otherFolder) || otherFolder.startsWith(folder);
    }
}
