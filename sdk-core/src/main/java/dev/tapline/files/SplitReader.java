package dev.tapline.files;

import dev.tapline.data.DataException;
import dev.tapline.data.Names;
import dev.tapline.spi.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;

/** Reads the files of one split, and marks each once all its rows are sent. */
final class SplitReader {
    private final FileTable table;
    private final FileStore store;
    private final String stream;
    private final FileSplit split;
    private final SplitColumns columns;
    private final Output out;
    private final Map<RecordFile.Note, List<String>> noted = new EnumMap<>(RecordFile.Note.class);
    private Map<String, ColumnType> marked = Map.of();
    private boolean sentRows;

    SplitReader(
            TableFiles source, String stream, FileSplit split, ConcurrentMap<String, ColumnType> ofPlan, Output out) {
        this.table = source.table();
        this.store = source.store();
        this.stream = stream;
        this.split = split;
        this.columns = new SplitColumns(table, stream, split.plan(), ofPlan);
        this.out = out;
    }

    void read() {
        split.warnings().forEach(out::warn);
        split.tidying().ifPresent(mark -> out.mark(mark.toJson()));
        try (FetchAhead contents = new FetchAhead(store, split.files())) {
            for (FileStore.Entry entry : split.files()) {
                read(entry, new StoredFile(table, store, entry, contents.next()));
            }
        }
        noted.values().stream()
                .filter(notes -> notes.size() > 1)
                .forEach(notes ->
                        out.warn("Likewise in " + (notes.size() - 1) + " more file(s), such as " + notes.get(1)));
        if (split.last()) {
            split.plan().version().ifPresent(version -> out.activate(stream, version));
        }
    }

    private void read(FileStore.Entry entry, StoredFile file) {
        if (table.onBadFile() == FileTable.OnBadFile.FAIL || isReadable(file)) {
            file.read(this::send, out.hasSpareThreads());
            if (!file.leftOut().isEmpty()) {
                out.warn("Left out members of " + store.describe(entry.key())
                        + " whose names are not those of CSV or JSON Lines: " + Names.list(file.leftOut()));
            }
            mark(entry);
        }
    }

    /** Reads a file to its end without sending anything, since rows cannot be taken back one file at a time. */
    private boolean isReadable(StoredFile file) {
        try {

            file.read((key, records) -> {
                long rows = 0;
                while (records.next() != null) {
                    rows++;
                }
                checkNames(records, rows > 0);
                return true;
            });
            return true;
        } catch (DataException e) {
            out.warn("Quarantined a file of stream " + stream + "; the next run tries it again. " + e.getMessage());
            return false;
        }
    }

    private boolean send(String key, RecordFile records) throws IOException {
        checkNames(records, !records.sample().isEmpty());
        sentRows |= new TypedRows(table, stream, split.plan(), columns, records, out).send(key);
        checkNames(records, false);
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

    private void checkNames(RecordFile file, boolean hasRows) {
        for (String name : split.plan().key()) {
            if (hasRows
                    && !file.omitsCells()
                    && !file.columns().contains(name)
                    && !SourceColumns.includes(table, name)) {
                throw new DataException("Cannot read " + file.name() + ": it lacks the key column \"" + name + "\". "
                        + Names.hint(name, file.columns()));
            }
        }
        for (String name : file.columns()) {
            if (SourceColumns.includes(table, name)) {
                throw new DataException("Cannot read " + file.name() + ": it has a column " + name
                        + " of its own. Set source_columns to false.");
            }
        }
    }

    private void mark(FileStore.Entry file) {
        Map<String, ColumnType> types = sentRows ? columns.types() : Map.of();
        out.mark(FileMark.read(table.stream(), file, types.equals(marked) ? Map.of() : types)
                .toJson());
        marked = types;
    }
}
