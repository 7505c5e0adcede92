package dev.tapline.files.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.files.FileTap;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.FileLedger;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.ledger.LoadedListing;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.files.internal.table.TextPart;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.Output;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.spi.internal.DividingTap;
import dev.tapline.spi.internal.LoadedFiles;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;

/** The {@link FileTap} of any kind of store. */
public final class StoreTap implements FileTap, LoadedFiles, DividingTap {
    /** Each part of a text costs a reading of its first rows, and a staged file. */
    private static final long LEAST_PART_BYTES = 4 << 20;

    private static final long MOST_PART_BYTES = 128 << 20;
    private static final int PARTS_ON_A_CLUSTER = 8;

    private final Map<String, TableFiles> tables = new LinkedHashMap<>();
    private final Map<String, ConcurrentMap<String, ColumnType>> typesByPlan = new ConcurrentHashMap<>();
    private final Optional<Recipe<Tap>> recipe;
    private final Runnable onClose;
    private final List<String> configWarnings;

    /**
     * Makes a tap over any kind of store.
     *
     * @param stores returns the store at a table's location
     * @param onClose frees what the stores share
     */
    public StoreTap(
            List<TableConfig> tables,
            Function<String, FileStore> stores,
            List<String> configWarnings,
            Optional<Recipe<Tap>> recipe,
            Runnable onClose) {
        Map<String, FileStore> byLocation = new HashMap<>();
        tables.forEach(table -> this.tables.put(
                table.stream(), new TableFiles(table, byLocation.computeIfAbsent(table.location(), stores))));
        this.recipe = recipe;
        this.onClose = onClose;
        this.configWarnings = List.copyOf(configWarnings);
    }

    /** Samples the first 1,000 rows of up to 10 files a table, spread from the oldest to the newest, or up to 250 footers. */
    @Override
    public Catalog discover() {
        Map<String, FileStore.Listing> listings = TableFiles.list(tables.values(), true);
        return new Catalog(tables.values().stream()
                .map(files -> files.describe(requireNonNull(listings.get(files.table().stream()))))
                .toList());
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        List<Split> splits = new ArrayList<>();
        List<TableFiles> neverMatched = new ArrayList<>();
        Map<String, FileLedger> ledgers = new HashMap<>();
        Map<Long, String> etags = new HashMap<>();
        for (CatalogStream stream : selected.streams()) {
            FileLedger ledger = new FileLedger(table(stream.id()).table(), from.bookmark(stream.id()));
            ledgers.put(stream.id(), ledger);
            etags.putAll(ledger.etagsByStamp());
        }
        Map<String, FileStore.Listing> listings = TableFiles.list(
                selected.streams().stream().map(stream -> table(stream.id())).toList(), etags, false);
        for (CatalogStream stream : selected.streams()) {
            TableFiles files = table(stream.id());
            FileStore.Listing listing = requireNonNull(listings.get(stream.id()));
            Json.Obj bookmark = from.bookmark(stream.id());
            if (listing.files().isEmpty()
                    && listing.passedOver().isEmpty()
                    && bookmark.members().isEmpty()) {
                neverMatched.add(files);
            }
            splits.addAll(new TablePlanner(files, stream, listing, requireNonNull(ledgers.get(stream.id()))).plan());
        }
        if (neverMatched.size() == selected.streams().size()) {
            throw new ConfigException(String.join(
                            " ", neverMatched.stream().map(TableFiles::noMatch).toList())
                    + " Check search_prefix and search_pattern.");
        }
        return splits;
    }

    @Override
    public LoadedFiles.Plan planEveryFile(CatalogStream stream, State from) {
        return planner(stream, from).planAgain(LoadedListing::everyFile, true);
    }

    @Override
    public LoadedFiles.Plan planReload(CatalogStream stream, State from, Optional<String> key, boolean withLaterFiles) {
        return planner(stream, from).planAgain(files -> files.toReload(key, withLaterFiles), false);
    }

    /** Finding the cuts of a remote file means fetching it twice, which only a cluster makes up for. */
    @Override
    public List<Split> divide(Split planned, long share) {
        long wanted = share == ANY_SHARE ? Math.min(MOST_PART_BYTES, planned.weight() / PARTS_ON_A_CLUSTER) : share;
        long parts = Math.round((double) planned.weight() / Math.max(LEAST_PART_BYTES, wanted));
        if (parts < 2) {
            return List.of(planned);
        }
        FileSplit split = RecordJson.read(planned.work(), FileSplit.class);
        TableFiles source = table(split.plan().table());
        if (split.files().size() > 1
                || split.part().isPresent()
                || !TablePlanner.mayBeDivided(source.table(), split.files().get(0))
                || (share != ANY_SHARE && source.store().isRemote())) {
            return List.of(planned);
        }
        List<FileSplit> divided = split.inParts(TextPart.divide(
                source.table(), source.store(), split.files().get(0).file(), parts));
        return divided.stream()
                .map(part -> new Split(planned.stream(), RecordJson.write(part), planned.weight() / divided.size()))
                .toList();
    }

    @Override
    public void read(Split planned, Output out) {
        FileSplit split = RecordJson.read(planned.work(), FileSplit.class);
        ConcurrentMap<String, ColumnType> types =
                typesByPlan.computeIfAbsent(split.plan().id(), id -> new ConcurrentHashMap<>());
        new SplitReader(table(split.plan().table()), planned.stream(), split, types, out).read();
    }

    @Override
    public void release(List<Split> plan) {
        plan.forEach(split -> typesByPlan.remove(FileSplit.planId(split.work())));
    }

    @Override
    public State advance(State from, List<Json> marks) {
        Map<String, FileLedger> ledgers = new LinkedHashMap<>();
        for (Json json : marks) {
            FileMark.OfTable mark = RecordJson.read(json, FileMark.OfTable.class);
            ledgers.computeIfAbsent(mark.table(), id -> new FileLedger(table(id).table(), from.bookmark(id)))
                    .apply(mark.change());
        }
        Map<String, Json.Obj> bookmarks = new LinkedHashMap<>();
        ledgers.forEach((id, ledger) -> bookmarks.put(id, ledger.toBookmark()));
        return from.withBookmarks(bookmarks);
    }

    /** Keeps the types under which columns have been committed, and which places had rows. */
    @Override
    public State forget(State from, String streamId) {
        return from.withBookmark(streamId, FileLedger.forget(from.bookmark(streamId)));
    }

    /** A committed type outranks what a later sample suggests, unless the column is declared. */
    @Override
    public Schema schema(CatalogStream stream, State from) {
        TableConfig table = table(stream.id()).table();
        Map<String, ColumnType> committed = new FileLedger(table, from.bookmark(stream.id())).types();
        Schema sampled = stream.schema();
        List<Column> columns = sampled.columns().stream()
                .map(column -> table.types()
                        .fixedType(column.name())
                        .or(() -> Optional.ofNullable(committed.get(column.name()))
                                .map(ColumnType::type))
                        .map(type -> new Column(column.name(), type, column.nullable()))
                        .orElse(column))
                .toList();
        return new Schema(sampled.stream(), columns, sampled.key());
    }

    @Override
    public String origin(CatalogStream stream) {
        return table(stream.id()).origin();
    }

    @Override
    public Optional<Scope.Kind> removes(CatalogStream stream) {
        if (stream.replication() == Replication.FULL_TABLE) {
            return Optional.of(Scope.Kind.OTHER_VERSIONS);
        }
        boolean replacesFiles = table(stream.id()).table().onChangedFile() == TableConfig.OnChangedFile.REPLACE;
        return replacesFiles ? Optional.of(Scope.Kind.TAGGED) : Optional.empty();
    }

    @Override
    public Optional<Recipe<Tap>> recipe() {
        return recipe;
    }

    @Override
    public List<String> warnings() {
        return configWarnings;
    }

    @Override
    public void tryOut(Checklist checklist, Catalog selected) {
        selected.streams().forEach(stream -> FileTapCheck.run(checklist, table(stream.id())));
    }

    @Override
    public void close() {
        onClose.run();
    }

    @Override
    public String toString() {
        return "File tap of " + Names.list(tables.keySet());
    }

    private TablePlanner planner(CatalogStream stream, State from) {
        TableFiles files = table(stream.id());
        FileStore.Listing listing =
                requireNonNull(TableFiles.list(List.of(files), false).get(stream.id()));
        return new TablePlanner(files, stream, listing, new FileLedger(files.table(), from.bookmark(stream.id())));
    }

    private TableFiles table(String id) {
        TableFiles table = tables.get(id);
        if (table == null) {
            throw new ConfigException("The catalog selects \"" + id + "\", which is no table of the config. "
                    + Names.hint(id, tables.keySet()));
        }
        return table;
    }
}
