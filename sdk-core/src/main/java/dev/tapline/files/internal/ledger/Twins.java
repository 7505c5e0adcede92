package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.store.FileStore.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listed files whose rows the table has or is about to get, to be looked up by a file with the same content. */
final class Twins {
    /** One such file, and its position in the order of loading. */
    record Twin(Entry file, int order, boolean isLoaded) {}

    private record Named(FileBytes bytes, int name) {}

    private record LoadedFrom(FileBytes bytes, long place) {}

    private record Within(Record key, int partition) {}

    private final Map<Within, Twin> twins = new HashMap<>();
    private final Map<Integer, Map<String, List<Twin>>> byNameAndPacking = new HashMap<>();
    private final Predicate<Entry> hasRows;
    private final Function<Entry, Optional<FileProbe.Rows>> rowsOf;
    private final ToIntFunction<Entry> partitionOf;

    Twins(
            Predicate<Entry> hasRows,
            Function<Entry, Optional<FileProbe.Rows>> rowsOf,
            ToIntFunction<Entry> partitionOf) {
        this.partitionOf = partitionOf;
        this.rowsOf = rowsOf;
        this.hasRows = hasRows;
    }

    /** Goes by the entry's bytes: a file that has grown is listed with others, and a copy of its old ones is still a copy. */
    void addLoaded(Entry file, LoadedFile entry, int order) {
        FileBytes bytes = FileBytes.of(entry);
        Twin twin = new Twin(file, order, true);
        addByName(twin);
        Stream.<Record>of(bytes, new Named(bytes, entry.listed().name()), new LoadedFrom(bytes, entry.loadedFrom()))
                .flatMap(key -> indexed(key, file))
                .forEach(key -> twins.merge(key, twin, (first, next) -> entry.is(LoadedFile.Flag.COPY) ? first : next));
    }

    /** Makes a file that is about to be read the twin of later ones with its bytes, if their checksum is known. */
    void addComing(Entry file, @Nullable Long checksum) {
        Twin twin = new Twin(file, Integer.MAX_VALUE, false);
        addByName(twin);
        if (checksum != null) {
            FileBytes bytes = new FileBytes(file.size(), checksum);
            Stream.<Record>of(bytes, new Named(bytes, ListingDigest.nameOf(file.key())))
                    .flatMap(key -> indexed(key, file))
                    .forEach(key -> twins.putIfAbsent(key, twin));
        }
    }

    /** Finds the twin of a file that is back where it was loaded from, or has its name in a folder above or below. */
    Optional<Twin> originalOf(Entry file, ListingDigest listed, List<FileBytes> candidates) {
        return firstWithRows(candidates.stream()
                        .flatMap(bytes -> Stream.concat(
                                find(new LoadedFrom(bytes, listed.place()), file),
                                find(new Named(bytes, listed.name()), file)
                                        .filter(twin -> areNested(twin.file().key(), file.key())))))
                .or(() -> packedOtherwise(file, listed));
    }

    /** Finds a twin of any name, anywhere. */
    Optional<Twin> with(Entry file, List<FileBytes> candidates) {
        return firstWithRows(candidates.stream().flatMap(bytes -> find(bytes, file)));
    }

    static boolean arePackedAlike(Entry file, Entry other) {
        return packing(file).equals(packing(other));
    }

    private Stream<Within> indexed(Record key, Entry file) {
        return Partitions.indexedAs(partitionOf.applyAsInt(file)).stream().map(partition -> new Within(key, partition));
    }

    private Stream<Twin> find(Record key, Entry file) {
        return Partitions.lookedUpAs(partitionOf.applyAsInt(file)).stream()
                .flatMap(partition -> Stream.ofNullable(twins.get(new Within(key, partition))));
    }

    private void addByName(Twin twin) {
        byNameAndPacking
                .computeIfAbsent(ListingDigest.nameOf(twin.file().key()), name -> new HashMap<>())
                .computeIfAbsent(packing(twin.file()), ending -> new ArrayList<>(1))
                .add(twin);
    }

    /** Finds what a file was packed or unpacked from, if that was kept. */
    private Optional<Twin> packedOtherwise(Entry file, ListingDigest listed) {
        List<Twin> namesakes = byNameAndPacking.getOrDefault(listed.name(), Map.of()).entrySet().stream()
                .filter(alike -> !alike.getKey().equals(packing(file)))
                .flatMap(alike -> alike.getValue().stream())
                .filter(twin -> areNested(twin.file().key(), file.key()))
                .toList();
        Optional<FileProbe.Rows> rows = namesakes.isEmpty() ? Optional.empty() : rowsOf.apply(file);
        return namesakes.stream()
                .filter(twin -> rows.isPresent() && rowsOf.apply(twin.file()).equals(rows))
                .findFirst();
    }

    private static String packing(Entry file) {
        Matcher ending = InputFormats.ARCHIVE.matcher(file.key());
        return ending.find() ? ending.group() : "";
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
