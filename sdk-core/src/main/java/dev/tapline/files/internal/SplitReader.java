package dev.tapline.files.internal;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.ContentDigest;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.ledger.Arrival;
import dev.tapline.files.internal.ledger.ArrivalRules;
import dev.tapline.files.internal.ledger.ArrivalRules.Action;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.ledger.ListingDigest;
import dev.tapline.files.internal.ledger.LoadedFile;
import dev.tapline.files.internal.ledger.LoadedFile.Flag;
import dev.tapline.files.internal.ledger.NewestFile;
import dev.tapline.files.internal.ledger.PackedFiles;
import dev.tapline.files.internal.store.FetchAhead;
import dev.tapline.files.internal.store.FileStore;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.store.RangedBytes;
import dev.tapline.files.internal.table.FolderColumns;
import dev.tapline.files.internal.table.StoredFile;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.text.Names;
import dev.tapline.spi.Output;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** Reads the files of one split, and marks each once all its rows are sent. */
final class SplitReader {
    private final TableFiles source;
    private final TableConfig table;
    private final FileStore store;
    private final String stream;
    private final FileSplit split;
    private final SplitColumns columns;
    private final ArrivalRules rules;
    private final Output out;
    private final Map<RecordFile.Note, List<String>> noted = new EnumMap<>(RecordFile.Note.class);
    private Map<String, ColumnType> markedTypes = Map.of();
    private ColumnSets markedColumns = ColumnSets.NONE;
    private ColumnSets recordKeys = ColumnSets.NONE;
    private long rowsSent;
    private long markedRejects;
    private boolean onlyEmptyFiles = true;

    SplitReader(
            TableFiles source, String stream, FileSplit split, ConcurrentMap<String, ColumnType> ofPlan, Output out) {
        this.source = source;
        this.table = source.table();
        this.store = source.store();
        this.stream = stream;
        this.split = split;
        this.columns = new SplitColumns(table, stream, split.plan(), ofPlan);
        this.rules = new ArrivalRules(table, store, out, columns::schema);
        this.out = out;
    }

    void read() {
        split.plan().examples().forEach(rules::decide);
        FileSplit.Findings findings = split.findings();
        findings.warnings().forEach(out::warn);
        findings.gaps().forEach(gap -> out.incomplete(stream, gap));
        findings.marks().forEach(out::mark);
        try (FetchAhead contents =
                new FetchAhead(store, split.files().stream().map(Arrival::file).toList())) {
            for (Arrival arrival : split.files()) {
                Supplier<InputStream> whole = contents.next();
                // Only a reader that comes to the end of a file has it checked against the listing; a range always is.
                Supplier<InputStream> content =
                        split.part().flatMap(FileSplit.Part::text).isPresent()
                                ? () -> new RangedBytes(store, arrival.file(), 0)
                                : whole;
                read(arrival, new StoredFile(table, store, arrival.file(), content));
            }
        }
        noted.values().stream()
                .filter(notes -> notes.size() > 1)
                .forEach(notes ->
                        out.warn("Likewise in " + (notes.size() - 1) + " more file(s), such as " + notes.get(1)));
        if (findings.seeksTable() && onlyEmptyFiles) {
            out.incomplete(stream, source.noTable());
        }
        if (split.last()) {
            split.plan().version().ifPresent(version -> out.activate(stream, version));
        }
    }

    private void read(Arrival arrival, StoredFile file) {
        String key = arrival.file().key();
        if (split.part().isPresent()) {
            readPart(arrival, split.part().get(), file);
        } else if (store.isGrowing(arrival.file())) {
            passOver(key, FolderStore.STILL_GROWING);
        } else if (arrival.file().size() == 0
                && InputFormats.ARCHIVE.matcher(key).find()) {
            passOver(key, "is an archive of 0 bytes");
        } else if (arrival.kind() == Arrival.Kind.UNEXAMINED) {
            examine(arrival.earlier().orElseThrow(), file);
        } else if (isReadable(arrival, file)) {
            act(arrival, rules.decide(arrival), file);
        }
    }

    private void act(Arrival arrival, Action action, StoredFile file) {
        if (action == Action.NOTE) {
            note(arrival, file);
        } else if (action != Action.IGNORE) {
            load(arrival, action, file);
        }
        onlyEmptyFiles &= action != Action.IGNORE && !file.hasTable();
    }

    /**
     * Until its last part, the ledger has a file as a shorter version of itself, so that a run which resumes finds it
     * grown. A file that is not simply added, such as one that replaces rows in one transaction, falls to the first part.
     */
    private void readPart(Arrival arrival, FileSplit.Part part, StoredFile file) {
        Action action = rules.decide(arrival);
        if (action != Action.ADD && action != Action.UPSERT) {
            if (part.first() == 0) {
                act(arrival, action, file);
            }
            return;
        }
        ListingDigest whole = ListingDigest.of(store, arrival.file());
        ListingDigest listed = part.last() ? whole : whole.ofUnknownVersion();
        LoadedFile entry = action == Action.ADD
                ? new LoadedFile(part.id(), listed, listed.place(), Optional.empty(), Set.of())
                : arrival.earlier().orElseThrow().seenAs(listed);
        if (action == Action.UPSERT && arrival.overwrites() && part.first() == 0) {
            out.mark(new FileMark.Overwriting(entry.id()).toJson(table.stream()));
        }
        out.tag(entry.tag());
        if (part.text().isPresent()) {
            file.read(part.text().get(), this::send);
        } else {
            file.read(
                    (key, records) -> {
                        ((ColumnarFile) records).keepTo(part.first(), part.end());
                        return send(key, records);
                    },
                    this::isWanted,
                    false);
        }
        onlyEmptyFiles = false;
        boolean tagged = (action == Action.ADD || entry.is(Flag.TAGGED)) && out.keepsTags(columns.schema());
        FileMark.Read read = toMark(entry.loaded(tagged).holding(Optional.of(file.content())), true, file);
        out.mark((part.first() == 0
                        ? read
                        : new FileMark.ReadFurther(read, file.digest().size()))
                .toJson(table.stream()));
    }

    private boolean isWanted(String column) {
        return !columns.isExcluded(column);
    }

    /** An archived or damaged file that was loaded long ago is no fault of this run. */
    private void examine(LoadedFile entry, StoredFile file) {
        Optional<ContentDigest> content;
        try {
            content = Optional.of(file.examine(this::isWanted));
        } catch (DataException e) {
            content = Optional.empty();
        }
        mark(entry.holding(content), false, file);
    }

    private void note(Arrival arrival, StoredFile file) {
        ListingDigest listed = ListingDigest.of(store, arrival.file());
        LoadedFile entry = arrival.earlier()
                .map(earlier -> earlier.seenAs(listed))
                .orElseGet(() -> LoadedFile.fresh(listed, Optional.empty()).with(Flag.COPY, true));
        mark(entry.holding(Optional.of(file.examine(this::isWanted))), false, file);
        if (table.onDuplicateFile() != TableConfig.OnDuplicateFile.SKIP) {
            out.warn("Sent nothing of " + store.describe(arrival.file().key()) + ": it has the same content as "
                    + (arrival.twin().isEmpty() ? "a file that was loaded before" : store.describe(arrival.twin()))
                    + ".");
        }
    }

    private void load(Arrival arrival, Action action, StoredFile file) {
        ListingDigest listed = ListingDigest.of(store, arrival.file());
        LoadedFile entry = action == Action.ADD
                ? LoadedFile.fresh(listed, Optional.empty())
                : arrival.earlier().orElseThrow().seenAs(listed);
        Optional<ContentDigest> alreadySent = entry.content().filter(unused -> action == Action.CONTINUE);
        boolean reloads = arrival.kind() == Arrival.Kind.RELOADED;
        if (reloads) {
            out.mark(new FileMark.Reloading(entry.id()).toJson(table.stream()));
        }
        if (action == Action.REPLACE) {
            out.remove(stream, entry.tag());
        }
        out.tag(entry.tag());
        long before = rowsSent;
        file.read(
                (key, records) -> {
                    if (alreadySent.isPresent()) {
                        records.skip(alreadySent.get());
                    }
                    return send(key, records);
                },
                this::isWanted,
                out.hasSpareThreads());
        if (!file.leftOut().isEmpty()) {
            out.warn("Left out members of " + store.describe(arrival.file().key()) + " whose names are not those of "
                    + InputFormats.titles(" or ") + ": " + Names.list(file.leftOut()));
        }
        ContentDigest content = file.content();
        boolean hasNewRows =
                alreadySent.map(start -> content.rows() > start.rows()).orElse(true);
        boolean tagged = (action == Action.ADD || entry.is(Flag.TAGGED))
                && (rowsSent == before || out.keepsTags(columns.schema()));
        if (action == Action.UPSERT && arrival.overwrites()) {
            out.mark(new FileMark.Overwriting(entry.id()).toJson(table.stream()));
        } else if (action == Action.CONTINUE && hasNewRows && out.hasKey(columns.schema())) {
            out.mark(new FileMark.Continuing(entry.id()).toJson(table.stream()));
        }
        if (arrival.kind() == Arrival.Kind.REVISITED) {
            markedRejects = out.rejected();
        } else {
            // A file that is loaded again keeps its place in the order.
            mark(
                    (hasNewRows ? entry.loaded(tagged) : entry).holding(Optional.of(content)),
                    hasNewRows && !reloads,
                    file);
        }
    }

    /** Reads a file to its end without sending anything, since rows cannot be taken back one file at a time. */
    private boolean isReadable(Arrival arrival, StoredFile file) {
        boolean quarantines = table.onBadFile() == TableConfig.OnBadFile.QUARANTINE;
        if (!quarantines && arrival.kind() != Arrival.Kind.DAMAGED) {
            return true;
        }
        try {
            file.read(
                    (key, records) -> {
                        records.passOver(Long.MAX_VALUE);
                        checkNames(key, records, records.hasRows());
                        return true;
                    },
                    this::isWanted,
                    false);
            return true;
        } catch (DataException e) {
            if (!quarantines) {
                throw e;
            }
            passOver(
                    arrival.file().key(),
                    "was quarantined",
                    "Quarantined a file of stream " + stream + "; the next run tries it again. " + e.getMessage());
            return false;
        }
    }

    private void passOver(String key, String reason) {
        passOver(key, reason, source.waitWarning(key, reason));
    }

    private void passOver(String key, String reason, String warning) {
        out.warn(warning);
        out.incomplete(stream, store.describe(key) + " " + reason);
        onlyEmptyFiles = false;
    }

    private boolean send(String key, RecordFile records) throws IOException {
        checkNames(key, records, records.hasRows());
        FolderValues folders = new FolderValues(table, columns, key, records, out);
        if (records instanceof ColumnarFile columnar) {
            rowsSent += new ColumnarRows(table, stream, split.plan(), columns, columnar, out).send(key, folders);
            return true;
        }
        HiddenKeys hiddenKeys = new HiddenKeys(stream, columns, records, out);
        rowsSent += new TypedRows(table, stream, split.plan(), columns, records, folders, out).send(key, hiddenKeys);
        recordKeys = recordKeys.and(
                hiddenKeys.seenTogether().with(FolderColumns.of(table, key).keySet()));
        checkNames(key, records, false);
        if (records.skipped() > 0) {
            out.skip(stream, records.name(), records.skipped());
        }
        // The files of a split are mostly alike, so after the first of each kind the warnings are only counted.
        records.notes().forEach((kind, note) -> {
            List<String> notes = noted.computeIfAbsent(kind, unused -> new ArrayList<>());
            notes.add(note);
            if (notes.size() == 1) {
                out.warn("In " + note);
            }
        });
        return true;
    }

    private void checkNames(String key, RecordFile file, boolean hasRows) {
        for (String name : split.plan().key()) {
            if (hasRows
                    && !file.omitsCells()
                    && !file.columns().contains(name)
                    && !FolderColumns.of(table, key).containsKey(name)
                    && !SourceColumns.includes(table, name)) {
                throw new DataException("Cannot read " + file.name() + ": it lacks the key column \"" + name + "\". "
                        + TableCatalog.keyAdvice(name, file.columns()));
            }
        }
        for (String name : file.columns()) {
            if (SourceColumns.includes(table, name)) {
                throw new DataException("Cannot read " + file.name() + ": it has a column " + name
                        + " of its own. Set source_columns to false.");
            }
        }
    }

    private void mark(LoadedFile entry, boolean sent, StoredFile file) {
        out.mark(toMark(entry, sent, file).toJson(table.stream()));
    }

    private FileMark.Read toMark(LoadedFile entry, boolean sent, StoredFile file) {
        Map<String, ColumnType> types = rowsSent > 0 ? columns.types() : Map.of();
        ColumnSets columnSets = file.columnSets().and(recordKeys);
        recordKeys = ColumnSets.NONE;
        long rejects = out.rejected();
        FileMark.Read read = new FileMark.Read(
                PackedFiles.of(List.of(entry)),
                sent,
                columnSets.equals(markedColumns) ? ColumnSets.NONE : columnSets,
                types.equals(markedTypes) ? Map.of() : types,
                rejects > markedRejects,
                NewestFile.of(file.entry()));
        markedTypes = types;
        markedRejects = rejects;
        markedColumns = columnSets;
        return read;
    }
}
