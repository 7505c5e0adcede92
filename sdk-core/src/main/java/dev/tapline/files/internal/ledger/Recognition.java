package dev.tapline.files.internal.ledger;

import static java.util.Objects.requireNonNull;

import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.ledger.Arrival.Kind;
import dev.tapline.files.internal.ledger.LoadedFile.Flag;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FileStore.Entry;
import dev.tapline.files.internal.table.FolderColumns;
import dev.tapline.files.internal.table.TableConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares a listing with the ledger. Each entry of the ledger accounts for at most one file, and the surest matches come
 * first: the same version in the same place, the same or more rows there, the same bytes elsewhere, the same or more rows elsewhere.
 * What is left is a copy, a change or new.
 */
public final class Recognition {
    public static final String EMPTIED = "had rows and is empty now";

    private final TableConfig table;
    private final FileStore store;
    private final FileLedger ledger;
    private final FileProbe probe;
    private final List<LoadedFile> loaded;
    private final Map<Long, Integer> orderById = new HashMap<>();
    private final Map<Long, Integer> latestByPlace = new HashMap<>();
    private int latest;

    private final Map<Entry, ListingDigest> unmatched = new LinkedHashMap<>();
    private final Map<Entry, LoadedFile> copies = new LinkedHashMap<>();
    private final Map<Long, Entry> filesById = new HashMap<>();
    private final Set<Long> waiting = new HashSet<>();
    private final Set<Long> occupied = new HashSet<>();
    private final Map<Entry, Long> checksums = new HashMap<>();
    private final Map<Entry, FileProbe.Finding> findings = new HashMap<>();

    private final List<LoadedFile> recognized = new ArrayList<>();
    private final Map<Entry, Arrival> arrivals = new HashMap<>();
    private final List<Arrival> unexamined = new ArrayList<>();
    private final Map<String, String> passedOver = new LinkedHashMap<>();

    /** Takes a listing whose files are in the order of reading. */
    public Recognition(TableConfig table, FileStore store, FileLedger ledger, FileStore.Listing listing) {
        this.table = table;
        this.store = store;
        this.ledger = ledger;
        this.probe = new FileProbe(table, store);
        this.loaded = ledger.files();
        loaded.forEach(this::noteOrder);
        listing.passedOver()
                .keySet()
                .forEach(key -> ledger.at(ListingDigest.placeOf(store, key)).ifPresent(file -> waiting.add(file.id())));
        occupied.addAll(waiting);
        listing.files().forEach(this::matchVersion);
        if (!unmatched.isEmpty() || !copies.isEmpty()) {
            checksums.putAll(probe.checksums(comparable(), loaded));
            List.copyOf(unmatched.keySet()).forEach(this::matchInPlace);
            matchMoved();
            matchDeliveredAgainAndGrown();
            matchMovedAndGrown();
            sortTheRest();
        }
    }

    /** Returns the entries to update, of files that need no reading. */
    public List<LoadedFile> recognized() {
        return recognized;
    }

    /** Returns the files to read in the given order, and after them those that only the ledger needs. */
    public List<Arrival> arrivals(List<Entry> order) {
        return Stream.concat(order.stream().filter(arrivals::containsKey).map(arrivals::get), unexamined.stream())
                .toList();
    }

    /** Returns the listed file that an entry of the ledger accounts for, as it was or grown. */
    Optional<Entry> fileOf(LoadedFile entry) {
        return Optional.ofNullable(filesById.get(entry.id()));
    }

    /** Returns why files wait for a later run, by key. */
    public Map<String, String> passedOver() {
        return passedOver;
    }

    /** Says whether a listed file is known to have a header or rows. */
    public boolean knowsOfTable() {
        return loaded.stream()
                .filter(this::isListed)
                .anyMatch(file -> file.content().map(ContentDigest::hasTable).orElse(file.hasRows()));
    }

    private void noteOrder(LoadedFile file) {
        int order = orderById.size();
        orderById.put(file.id(), order);
        if (file.hasRows() && !file.is(Flag.COPY)) {
            latest = order;
            latestByPlace.put(file.listed().place(), order);
            latestByPlace.put(file.loadedFrom(), order);
        }
    }

    private void matchVersion(Entry file) {
        ListingDigest listed = ListingDigest.of(store, file);
        LoadedFile known = ledger.at(listed.place()).orElse(null);
        if (known != null) {
            occupied.add(known.id());
        }
        if (known != null && known.listed().isSameVersion(listed)) {
            filesById.put(known.id(), file);
            if (known.is(Flag.COPY)) {
                copies.put(file, known);
            } else if (known.is(Flag.UNEXAMINED) && table.isSinceStart(file)) {
                unexamined.add(Arrival.of(file, Kind.UNEXAMINED, known));
            } else if (listed.stamp() != 0 && listed.stamp() != known.listed().stamp()) {
                recognized.add(known.seenAs(known.listed().withStamp(listed.stamp())));
            }
        } else if (table.isSinceStart(file)) {
            unmatched.put(file, listed);
        }
    }

    /** Returns the unmatched files whose size and ETag leave open that a loaded or a new file has the same bytes. */
    private List<Entry> comparable() {
        Set<Long> sizes = loaded.stream()
                .filter(LoadedFile::hasRows)
                .map(file -> file.listed().size())
                .collect(Collectors.toCollection(HashSet::new));
        Map<Long, List<Entry>> bySize = unmatched.keySet().stream().collect(Collectors.groupingBy(Entry::size));
        bySize.forEach((size, files) -> {
            boolean differ = files.stream().allMatch(store::isEtagOfContent)
                    && files.stream().map(Entry::etag).distinct().count() == files.size();
            if (files.size() > 1 && !differ) {
                sizes.add(size);
            }
        });
        return unmatched.keySet().stream()
                .filter(file -> file.size() > 0 && sizes.contains(file.size()))
                .toList();
    }

    private void matchInPlace(Entry file) {
        LoadedFile before = predecessor(file).orElse(null);
        if (before == null) {
            return;
        }
        if (bytesOf(file).contains(FileBytes.of(before))) {
            recognized.add(before.seenAs(claim(file, before)));
            return;
        }
        // The rows that a copy gains may be those that its original has gained.
        if (!before.is(Flag.COPY) && startsWith(file, before)) {
            claim(file, before);
            arrivals.put(file, Arrival.of(file, Kind.GROWN, before));
        }
    }

    private boolean startsWith(Entry file, LoadedFile earlier) {
        FileProbe.Finding found = probe.compare(
                file, new FileProbe.Starts(earlier.content().stream().toList()));
        findings.put(file, found);
        return !found.starts().isEmpty();
    }

    private void matchMoved() {
        GoneFiles<FileBytes> gone = new GoneFiles<>(gone().toList(), FileBytes::of, this::isListed);
        boolean alone = unmatched.size() == 1;
        for (boolean byName : List.of(true, false)) {
            for (Entry file : List.copyOf(unmatched.keySet())) {
                gone.find(bytesOf(file), listed(file), byName, partition(file))
                        .ifPresent(earlier -> moved(file, earlier, alone));
            }
        }
        for (Entry file : List.copyOf(unmatched.keySet())) {
            gone.find(bytesOf(file), listed(file), false, Partitions.NONE)
                    .filter(earlier -> predecessor(file).isEmpty() && !waitsFor(file, earlier))
                    .ifPresent(earlier -> {
                        claim(file, earlier);
                        arrivals.put(file, Arrival.of(file, Kind.REPARTITIONED, earlier));
                    });
        }
        // A copy whose original has gone was the first half of a move.
        copies.forEach((file, copy) -> gone.find(List.of(FileBytes.of(copy)), copy.listed(), false, partition(file))
                .filter(original -> !waiting.contains(original.id()))
                .ifPresent(original -> {
                    filesById.put(original.id(), file);
                    recognized.add(original.seenAs(copy.listed()));
                }));
    }

    private void moved(Entry file, LoadedFile earlier, boolean alone) {
        if (waitsFor(file, earlier)) {
            return;
        }
        boolean overwrites = predecessor(file).isPresent();
        ListingDigest now = claim(file, earlier);
        boolean sameFile = now.name() == earlier.listed().name()
                || now.time() == earlier.listed().time();
        if (isSuperseded(now, order(earlier)) || (overwrites && !sameFile)) {
            arrivals.put(file, Arrival.of(file, Kind.RESTORED, earlier));
        } else if (sameFile) {
            recognized.add(earlier.seenAs(now));
        } else {
            arrivals.put(file, renamed(file, earlier, alone));
        }
    }

    private void renamedAndPacked(Entry file, LoadedFile earlier, boolean alone) {
        if (!waitsFor(file, earlier)) {
            boolean overwrites = predecessor(file).isPresent();
            boolean restored = isSuperseded(claim(file, earlier), order(earlier)) || overwrites;
            arrivals.put(file, restored ? Arrival.of(file, Kind.RESTORED, earlier) : renamed(file, earlier, alone));
        }
    }

    private Arrival renamed(Entry file, LoadedFile earlier, boolean alone) {
        boolean late = !alone || order(earlier) < latest;
        return Arrival.of(file, late ? Kind.RENAMED_LATE : Kind.RENAMED, earlier);
    }

    /** Finds longer versions of files that have been moved away from their place. Those that were moved become copies. */
    private void matchDeliveredAgainAndGrown() {
        Map<Long, LoadedFile> byFormerPlace = new HashMap<>();
        loaded.stream()
                .filter(file -> isListed(file) && file.hasRows() && !file.is(Flag.COPY))
                .forEach(file -> byFormerPlace.put(file.loadedFrom(), file));
        for (Entry file : List.copyOf(unmatched.keySet())) {
            LoadedFile earlier = byFormerPlace.get(listed(file).place());
            Entry moved = earlier == null ? null : filesById.get(earlier.id());
            if (earlier != null
                    && moved != null
                    && !arrivals.containsKey(moved)
                    && (file.size() > moved.size() || !Twins.arePackedAlike(file, moved))
                    && !bytesOf(file).contains(FileBytes.of(earlier))
                    && startsWith(file, earlier)) {
                recognized.add(LoadedFile.fresh(ListingDigest.of(store, moved), earlier.content())
                        .with(Flag.COPY, true));
                grown(file, earlier, true);
            }
        }
    }

    private void matchMovedAndGrown() {
        List<LoadedFile> candidates = gone().filter(file -> file.content().isPresent() && !file.is(Flag.COPY))
                .toList();
        GoneFiles<FileProbe.Rows> gone = new GoneFiles<>(
                candidates, file -> FileProbe.Rows.of(file.content().orElseThrow()), this::isListed);
        if (candidates.isEmpty()) {
            return;
        }
        // Sizes say nothing here, since either file may be packed.
        Map<Entry, FileProbe.Finding> compared = probe.compare(
                unmatched.keySet().stream().filter(file -> file.size() > 0).toList(),
                new FileProbe.Starts(candidates.stream()
                        .flatMap(file -> file.content().stream())
                        .toList()));
        findings.putAll(compared);
        boolean alone = unmatched.size() == 1;
        for (boolean byName : List.of(true, false)) {
            compared.forEach((file, found) -> {
                if (unmatched.containsKey(file)) {
                    gone.find(found.starts(), listed(file), byName, partition(file))
                            .filter(earlier -> byName || isTelling(earlier))
                            .ifPresent(earlier -> {
                                if (!byName
                                        && found.rowsSeen()
                                                == earlier.content()
                                                        .orElseThrow()
                                                        .rows()) {
                                    renamedAndPacked(file, earlier, alone);
                                } else {
                                    grown(file, earlier, byName);
                                }
                            });
                }
            });
        }
    }

    /** A few rows of a few columns may well be the same in two files that have nothing to do with each other. */
    private static boolean isTelling(LoadedFile earlier) {
        ContentDigest content = earlier.content().orElseThrow();
        return content.leftOut().isEmpty() || content.rows() >= RecordFile.SAMPLE_ROWS;
    }

    private int partition(Entry file) {
        return FolderColumns.applyTo(table, file.key()) ? Partitions.of(file.key()) : Partitions.NONE;
    }

    private void grown(Entry file, LoadedFile earlier, boolean sameName) {
        if (!waitsFor(file, earlier)) {
            boolean sameFile = !isSuperseded(claim(file, earlier), order(earlier)) && sameName;
            arrivals.put(file, Arrival.of(file, sameFile ? Kind.GROWN : Kind.OVERLAPPING, earlier));
        }
    }

    private void sortTheRest() {
        Twins twins = new Twins(file -> finding(file).holds() == FileProbe.Holds.ROWS, probe::rows, this::partition);
        loaded.stream()
                .filter(file -> isListed(file) && file.hasRows())
                .forEach(file -> twins.addLoaded(requireNonNull(filesById.get(file.id())), file, order(file)));
        arrivals.keySet().forEach(file -> twins.addComing(file, checksums.get(file)));
        unmatched.forEach((file, listed) -> {
            twins.originalOf(file, listed, bytesOf(file))
                    .map(twin -> Arrival.beside(
                            file,
                            isSuperseded(listed, twin.order()) ? Kind.RESTORED : Kind.COPIED,
                            twin.file().key()))
                    .or(() -> changed(file, twins))
                    .ifPresent(arrival -> arrivals.put(file, arrival));
            twins.addComing(file, checksums.get(file));
        });
    }

    private Optional<Arrival> changed(Entry file, Twins twins) {
        LoadedFile before =
                predecessor(file).or(() -> movedDownAndChanged(file)).orElse(null);
        if (before == null) {
            return Optional.of(twins.with(file, bytesOf(file))
                    .map(twin -> Arrival.beside(
                            file,
                            twin.isLoaded() ? Kind.DUPLICATE : Kind.ALIKE,
                            twin.file().key()))
                    .orElse(Arrival.fresh(file)));
        }
        return switch (finding(file).holds()) {
            case ROWS -> {
                occupied.add(before.id());
                yield Optional.of(Arrival.of(file, Kind.CHANGED, before));
            }
            case UNREADABLE -> Optional.of(Arrival.of(file, Kind.DAMAGED, before));
            case HEADER ->
                Optional.of(Arrival.of(file, Kind.CLEARED, before))
                        .filter(unused -> table.onChangedFile() == TableConfig.OnChangedFile.REPLACE);
            case NOTHING -> {
                passedOver.put(file.key(), EMPTIED);
                yield Optional.empty();
            }
        };
    }

    /** Returns the entry of the same name that has gone from the folder above a file, if their first rows agree. */
    private Optional<LoadedFile> movedDownAndChanged(Entry file) {
        String above = file.key().replaceFirst("[^/]+/([^/]+)$", "$1");
        return ledger.at(ListingDigest.placeOf(store, above))
                .filter(before -> !isListed(before) && !occupied.contains(before.id()))
                .filter(before -> before.hasRows()
                        && before.content().stream()
                                .anyMatch(content -> content.firstRow()
                                        == probe.compare(file, new FileProbe.Starts(List.of(content)))
                                                .firstRow()));
    }

    /** Puts a file off while the one that it matches is being written, which may have been copied or rotated. */
    private boolean waitsFor(Entry file, LoadedFile earlier) {
        if (waiting.contains(earlier.id())) {
            unmatched.remove(file);
            passedOver.put(file.key(), "has the rows of a file that cannot be read yet");
        }
        return waiting.contains(earlier.id());
    }

    private ListingDigest claim(Entry file, LoadedFile entry) {
        filesById.put(entry.id(), file);
        return requireNonNull(unmatched.remove(file));
    }

    private Stream<LoadedFile> gone() {
        return loaded.stream().filter(file -> file.hasRows() && !isListed(file));
    }

    /** Returns the entry with rows that was in a file's place, unless that has turned up elsewhere. */
    private Optional<LoadedFile> predecessor(Entry file) {
        return ledger.at(listed(file).place()).filter(before -> before.hasRows() && !isListed(before));
    }

    private List<FileBytes> bytesOf(Entry file) {
        return Stream.concat(
                        Stream.ofNullable(checksums.get(file)),
                        Stream.of(listed(file).version()))
                .map(digest -> new FileBytes(file.size(), digest))
                .toList();
    }

    private boolean isSuperseded(ListingDigest file, int order) {
        return latestByPlace.getOrDefault(file.place(), -1) > order;
    }

    private FileProbe.Finding finding(Entry file) {
        return findings.computeIfAbsent(file, probe::look);
    }

    private boolean isListed(LoadedFile file) {
        return filesById.containsKey(file.id());
    }

    private ListingDigest listed(Entry file) {
        return requireNonNull(unmatched.get(file));
    }

    private int order(LoadedFile file) {
        return requireNonNull(orderById.get(file.id()));
    }
}
