package dev.tapline.files.internal.infer;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.store.Checksum;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The distinct sets of columns that a table's files, or their JSON records, have had, the latest last. Columns are kept as checksums of their names,
 * so that a state shows nothing of an excluded one.
 */
public record ColumnSets(List<Set<String>> sets) {
    public static final ColumnSets NONE = new ColumnSets(List.of());

    /** Sparse JSON could have a set for each record. Forgetting one can only make a run more careful. */
    private static final int MOST_SETS = 256;

    private static final int RADIX = Character.MAX_RADIX;

    public static ColumnSets of(Collection<String> columns) {
        Set<String> set = new LinkedHashSet<>();
        columns.forEach(name -> set.add(checksum(name)));
        return set.isEmpty() ? NONE : new ColumnSets(List.of(Collections.unmodifiableSet(set)));
    }

    public static ColumnSets ofEach(List<Set<String>> sets) {
        return NONE.and(new ColumnSets(
                sets.stream().flatMap(set -> of(set).sets.stream()).toList()));
    }

    /** Returns a file's columns or, where each record has its own, those of the sampled records that show a new pair. */
    public static ColumnSets ofSample(RecordFile file) {
        if (!file.omitsCells()) {
            return of(file.columns());
        }
        KeyPairs pairs = new KeyPairs();
        return ofEach(file.sample().stream()
                .map(KeyPairs::keysOf)
                .filter(keys -> pairs.add(keys, keys))
                .map(keys -> KeyPairs.names(keys, file))
                .toList());
    }

    /** Returns the sets by name, with only those of their columns that are among the given ones. */
    public List<Set<String>> among(Set<String> columns) {
        Map<String, String> names =
                columns.stream().collect(Collectors.toMap(ColumnSets::checksum, name -> name, (first, same) -> first));
        return sets.stream()
                .map(set ->
                        set.stream().filter(names::containsKey).map(names::get).collect(Collectors.toSet()))
                .toList();
    }

    /** Returns the sets with some more columns in each, such as those of their file's folders. */
    public ColumnSets with(Set<String> columns) {
        return columns.isEmpty()
                ? this
                : new ColumnSets(sets.stream()
                        .<Set<String>>map(set -> Stream.concat(
                                        set.stream(), columns.stream().map(ColumnSets::checksum))
                                .collect(Collectors.toCollection(LinkedHashSet::new)))
                        .toList());
    }

    public ColumnSets and(ColumnSets later) {
        if (sets.containsAll(later.sets)) {
            return this;
        }
        List<Set<String>> all =
                Stream.concat(sets.stream(), later.sets.stream()).distinct().toList();
        return new ColumnSets(all.subList(Math.max(0, all.size() - MOST_SETS), all.size()));
    }

    public Json.Obj toJson() {
        List<String> names = sets.stream().flatMap(Set::stream).distinct().toList();
        return Json.object()
                .with("columns", names)
                .with("sets", sets.stream().map(set -> pack(set, names)).toList());
    }

    public static ColumnSets fromJson(Json.Obj json) {
        List<String> names = json.listAt("columns").stream().map(Json::asText).toList();
        return new ColumnSets(json.listAt("sets").stream()
                .map(set -> unpack(set.asText(), names))
                .toList());
    }

    private static String checksum(String name) {
        Checksum checksum = new Checksum();
        checksum.update(name.getBytes(StandardCharsets.UTF_8));
        long value = checksum.getValue();
        // As Long.toUnsignedString gives, but without its BigInteger.
        long head = (value >>> 1) / (RADIX / 2);
        return (head == 0 ? "" : Long.toString(head, RADIX)) + Long.toString(value - head * RADIX, RADIX);
    }

    private static String pack(Set<String> set, List<String> names) {
        BitSet bits = new BitSet();
        for (int i = 0; i < names.size(); i++) {
            bits.set(i, set.contains(names.get(i)));
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bits.toByteArray());
    }

    private static Set<String> unpack(String packed, List<String> names) {
        BitSet bits = BitSet.valueOf(Base64.getUrlDecoder().decode(packed));
        if (bits.length() > names.size()) {
            throw new DataException("its list of columns is cut short");
        }
        Set<String> set = new LinkedHashSet<>();
        bits.stream().forEach(i -> set.add(names.get(i)));
        return Collections.unmodifiableSet(set);
    }
}
