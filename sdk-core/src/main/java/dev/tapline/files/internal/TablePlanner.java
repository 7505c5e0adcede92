package dev.tapline.files.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.Adoption;
import dev.tapline.files.internal.ledger.Arrival;
import dev.tapline.files.internal.ledger.FileLedger;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.ledger.FileProbe;
import dev.tapline.files.internal.ledger.ListingDigest;
import dev.tapline.files.internal.ledger.LoadedFile;
import dev.tapline.files.internal.ledger.LoadedListing;
import dev.tapline.files.internal.ledger.PackedFiles;
import dev.tapline.files.internal.ledger.Recognition;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.table.Footers;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.LoadedFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** Finds which of one table's files a run must read, and divides them into splits. For one use. */
public final class TablePlanner {
    private static final long LEAST_SPLIT_COST = 1 << 20;
    private static final long MOST_SPLIT_COST = 32 << 20;
    private static final int SPLITS_WANTED = 8;
    /** Opening a file costs about as much as reading this many bytes. */
    private static final long LEAST_FILE_COST = 16 << 10;
    /** An archive with nothing in it, or a few blank lines, is no longer than this. */
    private static final long MOST_BYTES_OF_NOTHING = 512;

    /** Each part of a file costs a reading of its footer, and a staged file. */
    private static final long LEAST_PART_BYTES = 4 << 20;

    /** What one split reads. */
    private record Share(List<Arrival> files, Optional<FileSplit.Part> part, long bytes) {
        static Share of(List<Arrival> files) {
            return new Share(
                    files,
                    Optional.empty(),
                    files.stream().mapToLong(arrival -> arrival.file().size()).sum());
        }
    }

    private final TableFiles source;
    private final TableConfig table;
    private final FileStore store;
    private final CatalogStream stream;
    private final FileStore.Listing listing;
    private final List<FileStore.Entry> eligible;
    private final FileLedger ledger;
    private final boolean replaces;
    private final Map<String, String> passedOver;
    private final List<Json> marks = new ArrayList<>();
    private boolean knowsOfTable;

    /** Changes the ledger, as the marks that it plans will. */
    public TablePlanner(TableFiles source, CatalogStream stream, FileStore.Listing listing, FileLedger ledger) {
        this.source = source;
        this.table = source.table();
        this.store = source.store();
        this.stream = stream;
        this.listing = listing;
        this.eligible = listing.files().stream().filter(table::isSinceStart).toList();
        this.ledger = ledger;
        this.replaces = stream.replication() == Replication.FULL_TABLE;
        this.passedOver = new LinkedHashMap<>(listing.passedOver());
    }

    public List<Split> plan() {
        passOverUploads();
        return plan(replaces ? everyFile() : newFiles());
    }

    /** Plans to read loaded files again. Unless it is for them all, what else is wrong with the table's files does not matter. */
    LoadedFiles.Plan planAgain(Function<LoadedListing, LoadedListing.Choice> choose, boolean all) {
        passOverUploads();
        Recognition recognition = recognize();
        LoadedListing.Choice choice =
                choose.apply(new LoadedListing(store, ledger, recognition, recognition.arrivals(readable())));
        marks.clear();
        if (!all) {
            passedOver.clear();
            knowsOfTable = true;
        }
        List<String> reloaded = choice.arrivals().stream()
                .filter(arrival -> arrival.kind() == Arrival.Kind.RELOADED)
                .map(arrival -> store.describe(arrival.file().key()))
                .toList();
        List<String> interleaved = choice.arrivals().stream()
                .filter(arrival ->
                        arrival.earlier().filter(ledger::isInterleaved).isPresent())
                .map(arrival -> store.describe(arrival.file().key()))
                .toList();
        return new LoadedFiles.Plan(plan(choice.arrivals()), reloaded, choice.gone(), interleaved);
    }

    private List<Split> plan(List<Arrival> arrivals) {
        List<Share> groups = group(arrivals);
        FileSplit.Findings findings = findings(arrivals, groups.size());
        if (groups.isEmpty() && !findings.equals(FileSplit.Findings.NONE)) {
            groups.add(new Share(List.of(), Optional.empty(), 0));
        }
        FileSplit.Plan plan = shared(arrivals);
        List<Split> splits = new ArrayList<>();
        for (Share share : groups) {
            boolean last = splits.size() == groups.size() - 1;
            FileSplit split = new FileSplit(
                    plan, share.files(), share.part(), splits.isEmpty() ? findings : FileSplit.Findings.NONE, last);
            splits.add(new Split(stream.name(), RecordJson.write(split), share.bytes()));
        }
        return splits;
    }

    /** Finds the loaded files that are being sent again, and whose rows a whole read would therefore drop. */
    private void passOverUploads() {
        listing.uploads().forEach((key, unfinished) -> {
            if (ledger.hasForgotten(store, key) || (replaces && ledger.hasRowsAt(store, key))) {
                passedOver.putIfAbsent(key, "has given way to the unfinished upload " + unfinished);
            }
        });
        FileProbe probe = new FileProbe(table, store);
        eligible.stream()
                .filter(file -> file.size() <= MOST_BYTES_OF_NOTHING && ledger.hasForgotten(store, file.key()))
                .filter(file -> probe.look(file).holds() == FileProbe.Holds.NOTHING)
                .forEach(file -> passedOver.put(file.key(), Recognition.EMPTIED));
    }

    private List<FileStore.Entry> readable() {
        return eligible.stream()
                .filter(file -> !passedOver.containsKey(file.key()))
                .toList();
    }

    private List<Arrival> newFiles() {
        return recognize().arrivals(readable());
    }

    private Recognition recognize() {
        FileMark.Recognized adopted = Adoption.of(table, store, ledger, listing.files());
        ledger.apply(adopted);
        Recognition recognition = new Recognition(table, store, ledger, listing);
        for (FileMark.Recognized mark :
                List.of(adopted, new FileMark.Recognized(PackedFiles.of(recognition.recognized()), List.of(), false))) {
            if (mark.endsImport() || !mark.files().texts().isEmpty()) {
                marks.add(mark.toJson(table.stream()));
            }
        }
        passedOver.putAll(recognition.passedOver());
        knowsOfTable = recognition.knowsOfTable();
        return recognition;
    }

    private List<Arrival> everyFile() {
        if (ledger.imported().isPresent()) {
            throw new ConfigException(
                    "Table " + table.stream() + " is FULL_TABLE, which replaces its rows with those of"
                            + " the files that exist now, but the state shows that tap-s3 only ever added to it. Set"
                            + " replication_method to INCREMENTAL to carry on so, or remove its bookmark to replace the table.");
        }
        if (eligible.stream().anyMatch(this::mayHaveBeenEmptied)) {
            ledger.apply(Adoption.of(table, store, ledger, listing.files()));
            passedOver.putAll(new Recognition(table, store, ledger, listing).passedOver());
        }
        // Copies are told as on a first run.
        List<FileStore.Entry> files = readable();
        List<Arrival> arrivals = new Recognition(
                        table, store, new FileLedger(table, Json.object()), new FileStore.Listing(files, Map.of()))
                .arrivals(files);
        if (!arrivals.isEmpty()) {
            marks.add(new FileMark.Restart().toJson(table.stream()));
        }
        return arrivals;
    }

    private boolean mayHaveBeenEmptied(FileStore.Entry file) {
        if (file.size() > MOST_BYTES_OF_NOTHING) {
            return false;
        }
        ListingDigest listed = ListingDigest.of(store, file);
        return ledger.at(listed.place())
                .map(before -> before.hasRows() && !before.listed().isSameVersion(listed))
                .orElse(!ledger.format1().isEmpty());
    }

    private FileSplit.Findings findings(List<Arrival> arrivals, int splits) {
        List<String> warnings = new ArrayList<>();
        List<String> gaps = new ArrayList<>();
        passedOver.forEach((key, reason) -> {
            gaps.add(store.describe(key) + " " + reason);
            warnings.add(source.waitWarning(key, reason));
        });
        if (eligible.isEmpty() && passedOver.isEmpty()) {
            warnings.add(
                    listing.files().isEmpty()
                            ? source.noMatch()
                            : "Table " + table.stream() + " has no files since start_date.");
        } else if (sendsRows(arrivals)) {
            warnings.addAll(TableCatalog.warnings(table, stream, ledger.types().keySet()));
        }
        boolean readerSeesAll = splits == 1 && arrivals.size() == eligible.size() && !knowsOfTable;
        if (gaps.isEmpty() && !knowsOfTable && !readerSeesAll && !findsTable()) {
            gaps.add(source.noTable());
        }
        return new FileSplit.Findings(warnings, gaps, marks, readerSeesAll);
    }

    private boolean findsTable() {
        FileProbe probe = new FileProbe(table, store);
        return eligible.stream()
                .filter(file -> file.size() > 0)
                .anyMatch(file -> probe.look(file).holds() != FileProbe.Holds.NOTHING);
    }

    private FileSplit.Plan shared(List<Arrival> arrivals) {
        Map<String, ColumnType> sampled = TableCatalog.types(stream);
        List<String> excluded = sampled.keySet().stream()
                .filter(name -> !stream.isSelected(name))
                .toList();
        boolean prunes = sampled.keySet().stream()
                .anyMatch(name -> stream.nestedSelection(name).isPresent());
        ColumnSets columnSets = TableCatalog.columnSets(stream);
        if (columnSets.sets().isEmpty() && sendsRows(arrivals)) {
            columnSets = TableCatalog.sample(table, store, eligible).columnSets();
        }
        return new FileSplit.Plan(
                UUID.randomUUID().toString(),
                table.stream(),
                stream.key(),
                excluded,
                prunes || !excluded.isEmpty(),
                sampled,
                ledger.types(),
                ledger.columnSets().and(columnSets).toJson(),
                examples(arrivals),
                replaces && !arrivals.isEmpty() ? OptionalLong.of(System.currentTimeMillis()) : OptionalLong.empty());
    }

    private static boolean sendsRows(List<Arrival> arrivals) {
        return arrivals.stream().anyMatch(arrival -> arrival.kind() != Arrival.Kind.UNEXAMINED);
    }

    private static List<Arrival> examples(List<Arrival> arrivals) {
        record Sort(Arrival.Kind kind, boolean tagged) {}
        Set<Arrival.Kind> mayStop = Set.of(Arrival.Kind.CHANGED, Arrival.Kind.DUPLICATE, Arrival.Kind.RENAMED_LATE);
        Map<Sort, Arrival> examples = new LinkedHashMap<>();
        for (Arrival arrival : arrivals) {
            if (mayStop.contains(arrival.kind())) {
                boolean tagged = arrival.earlier().stream().anyMatch(file -> file.is(LoadedFile.Flag.TAGGED));
                examples.putIfAbsent(new Sort(arrival.kind(), tagged), arrival);
            }
        }
        return List.copyOf(examples.values());
    }

    /** Small files share a split, and so a staged part, while there are still enough splits for several cores. */
    private List<Share> group(List<Arrival> files) {
        long share = files.stream().mapToLong(TablePlanner::cost).sum() / SPLITS_WANTED;
        long limit = Math.max(LEAST_SPLIT_COST, Math.min(MOST_SPLIT_COST, share));
        List<List<Arrival>> groups = new ArrayList<>();
        long cost = 0;
        for (Arrival file : files) {
            if (groups.isEmpty() || cost + cost(file) / 2 > limit) {
                groups.add(new ArrayList<>());
                cost = 0;
            }
            groups.get(groups.size() - 1).add(file);
            cost += cost(file);
        }
        long partBytes = Math.max(LEAST_PART_BYTES, limit);
        Map<FileStore.Entry, List<ColumnarFile.RowGroup>> rowGroups = Footers.read(
                table,
                store,
                files.stream()
                        .filter(file -> file.file().size() >= 2 * partBytes
                                && mayBeDivided(table, file)
                                && Footers.has(table, store, file.file()))
                        .map(Arrival::file)
                        .toList(),
                (entry, file) -> file.rowGroups());
        List<Share> shares = new ArrayList<>();
        for (List<Arrival> group : groups) {
            // A file of that size is alone in its group.
            List<Share> parts =
                    divide(group.get(0), rowGroups.getOrDefault(group.get(0).file(), List.of()), partBytes);
            shares.addAll(parts.size() > 1 ? parts : List.of(Share.of(group)));
        }
        return shares;
    }

    /** A file that may be quarantined must be read to its end before any of its rows is sent. */
    static boolean mayBeDivided(TableConfig table, Arrival arrival) {
        return table.onBadFile() != TableConfig.OnBadFile.QUARANTINE
                && Set.of(Arrival.Kind.NEW, Arrival.Kind.ALIKE, Arrival.Kind.CHANGED)
                        .contains(arrival.kind());
    }

    private static List<Share> divide(Arrival file, List<ColumnarFile.RowGroup> rowGroups, long partBytes) {
        List<Share> parts = new ArrayList<>();
        long id = rowGroups.isEmpty() ? 0 : LoadedFile.newId();
        int first = 0;
        long bytes = 0;
        for (int end = 1; end <= rowGroups.size(); end++) {
            ColumnarFile.RowGroup group = rowGroups.get(end - 1);
            bytes += group.bytes();
            boolean last = end == rowGroups.size();
            if (last || (group.rows() > 0 && bytes + rowGroups.get(end).bytes() / 2 > partBytes)) {
                parts.add(new Share(
                        List.of(file), Optional.of(new FileSplit.Part(id, first, end, last, Optional.empty())), bytes));
                first = end;
                bytes = 0;
            }
        }
        return parts;
    }

    private static long cost(Arrival arrival) {
        return Math.max(arrival.file().size(), LEAST_FILE_COST);
    }
}
