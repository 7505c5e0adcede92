package dev.tapline.files.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.ErrorCell;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.format.CellBlock;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.RecordFile;
import dev.tapline.files.internal.infer.ColumnReader;
import dev.tapline.files.internal.infer.ColumnSample;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.infer.SuggestedMark;
import dev.tapline.files.internal.ledger.FileMark;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.ColumnBatcher;
import dev.tapline.spi.internal.Replan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one file's records into typed rows, widening columns where it must and may. */
final class TypedRows {
    /** One selected column of the file. A JSON key gets its reader, and so its type, at its first value. */
    private static final class Slot {
        final String name;
        final int position;

        @Nullable
        ColumnReader reader;

        int index = -1;
        long readAsNull;
        // The rows of the current batch in which a word was read as null.
        final BitSet nullWords = new BitSet();
        boolean caughtUp;

        Slot(String name, int position) {
            this.name = name;
            this.position = position;
        }
    }

    private final TableConfig table;
    private final String stream;
    private final FileSplit.Plan plan;
    private final SplitColumns columns;
    private final RecordFile file;
    private final SuggestedMark suggestedMark;
    private final FolderValues folders;
    private final Output out;
    private final List<Slot> slots = new ArrayList<>();
    private final Set<String> toText = new TreeSet<>();
    private int columnsSeen;
    private @Nullable ColumnBatcher batcher;
    private boolean adapted;
    // How many rows to try at once. A row that does not fit wastes the work on those below it.
    private int span = 1;
    // The line in hand. Bad records above it, which catching up meets, are another part's to report.
    private long ownLine;

    TypedRows(
            TableConfig table,
            String stream,
            FileSplit.Plan plan,
            SplitColumns columns,
            RecordFile file,
            FolderValues folders,
            Output out) {
        this.folders = folders;
        this.table = table;
        this.stream = stream;
        this.plan = plan;
        this.columns = columns;
        this.file = file;
        this.suggestedMark = new SuggestedMark(file);
        this.out = out;
    }

    /**
     * Sends every row, and returns how many there were.
     *
     * @throws Replan if columns turn out to be text, so that the rows before keep theirs as the file has it. The rest of
     *     the file is looked through first, so that one more pass serves all its columns.
     */
    long send(String key, HiddenKeys hiddenKeys) throws IOException {

        long sent = 0;
        for (Line line = file.next(); line != null; line = file.next()) {
            hiddenKeys.check(line);
            boolean ready = adapted
                    && line.fault.isEmpty()
                    && columnsSeen == file.columns().size();
            if ((ready && add(line, key)) || adaptAndAdd(line, key)) {
                sent++;
            }
            for (CellBlock.Run run; adapted && (run = file.nextRun()) != null; ) {
                sent += send(run, key);
            }
        }
        if (!toText.isEmpty()) {
            throw new Replan(new FileMark.ToText(List.copyOf(toText)).toJson(table.stream()));
        }
        flush();
        slots.stream()
                .filter(slot -> slot.readAsNull > 0)
                .forEach(slot -> out.readAsNull(stream, slot.name, slot.readAsNull));
        return sent;
    }

    private int send(CellBlock.Run run, String key) {
        int sent = 0;
        for (int from = run.from(); from < run.to(); ) {
            int to = adapted
                    ? Math.min(
                            run.to(),
                            from + Math.min(span, requireNonNull(batcher).room()))
                    : from;
            int end = adapted ? add(run.block(), from, to, key) : from;
            sent += end - from;
            span = end < to ? end - from + 1 : Math.max(span, 2 * (end - from));
            from = end;
            if ((end < to || !adapted) && adaptAndAdd(run.block().line(from++), key)) {
                sent++;
            }
        }
        return sent;
    }

    /** Returns false for a record that is rejected, and for all once a column has turned out to be text. */
    private boolean adaptAndAdd(Line line, String key) {
        adapted = false;
        ownLine = line.number;
        addSlots();
        if (!line.fault.isEmpty()) {
            reject(line, "", line.fault);
            return false;
        } else if (!adaptTo(line, slots) || !toText.isEmpty()) {
            return false;
        }
        Schema schema = columns.schema();
        slots.forEach(slot -> slot.index = schema.indexOf(slot.name));
        if (batcher == null || !batcher.schema().equals(schema)) {
            flush();
            batcher = new ColumnBatcher(out, schema, file.name(), plan.version());
            batcher.completeWith((vectors, rows) -> {
                folders.fill(schema, vectors, rows);
                countNullWords();
            });
        }
        adapted = true;
        if (!add(line, key)) {
            throw new IllegalStateException("The columns were adapted to line " + line.number + ", yet cannot read it");
        }
        return true;
    }

    private void flush() {
        if (batcher != null) {
            batcher.flush();
        }
    }

    private void addSlots() {
        if (columnsSeen < file.columns().size()) {
            columns.check(file, out);
        }
        for (; columnsSeen < file.columns().size(); columnsSeen++) {
            Slot slot = new Slot(file.columns().get(columnsSeen), columnsSeen);
            if (!columns.isExcluded(slot.name)) {
                slots.add(slot);
                boolean known = columns.find(slot.name).isPresent();
                slot.index = known ? columns.schema().indexOf(slot.name) : -1;
                if (known || !file.omitsCells() || sampleOf(slot).hasValues()) {
                    slot.reader = open(slot, null, 0);
                }
            }
        }
    }

    private ColumnReader open(Slot slot, @Nullable Object cell, long line) {
        ColumnType type = columns.find(slot.name).orElseGet(() -> {
            ColumnSample sample = sampleOf(slot);
            ColumnType inferred = file.typing(line, () -> {
                sample.add(cell, line);
                return sample.type(Notation.PLAIN, suggestedMark.get());
            });
            sample.remark(inferred).ifPresent(text -> out.warn(TableCatalog.remark(stream, slot.name, text)));
            return columns.add(slot.name, inferred);
        });
        boolean declared = table.types().fixedType(slot.name).isPresent();
        return new ColumnReader(file, suggestedMark, slot.position, columns.cells(slot.name), declared, type);
    }

    private ColumnSample sampleOf(Slot slot) {
        return new ColumnSample(columns.cells(slot.name), file, slot.position);
    }

    /** Opens and widens columns until they can read a record's cells, or else rejects it and returns false. */
    private boolean adaptTo(Line line, List<Slot> some) {
        for (Slot slot : some) {
            Object cell = line.cell(slot.position);
            if (cell instanceof ErrorCell error) {
                if (!columns.cells(slot.name).isListedAsNull(error)) {
                    reject(line, slot.name, error.reason());
                    return false;
                }
            } else if (cell != null && !(cell instanceof Json.Null)) {
                ColumnReader reader = slot.reader == null ? open(slot, cell, line.number) : slot.reader;
                slot.reader = reader;
                catchUp(slot, reader, cell, line);
                if (!file.typing(line.number, () -> reader.canRead(cell)) && !widen(slot.name, reader, cell, line)) {
                    return false;
                }
            }
        }
        return true;
    }

    /**
     * In a later part of a file, adapts a column to the rows above, as far as they decide what becomes of a cell. The
     * columns to its left come first, since a row that one of them rejects decides nothing.
     */
    private void catchUp(Slot slot, ColumnReader reader, Object cell, Line line) {
        Supplier<Boolean> undecided = () -> reader.isUndecidedOn(cell);
        if (slot.caughtUp || !file.typing(line.number, undecided)) {
            return;
        }
        slot.caughtUp = true;
        file.showAbove(above -> {
            Object earlier = above.fault.isEmpty() ? above.cell(slot.position) : null;
            if (earlier == null || file.typing(above.number, () -> reader.canRead(earlier))) {
                return true;
            }
            adaptTo(above, slots.subList(0, slots.indexOf(slot) + 1));
            return undecided.get();
        });
        // If it stopped early, the other rows may yet matter to another cell.
        slot.caughtUp = undecided.get();
    }

    private boolean widen(String name, ColumnReader reader, Object cell, Line line) {
        Type before = reader.type().type();
        if (!file.typing(line.number, () -> reader.adaptTo(cell, columns.mayBecomeText(name)))) {
            if (!columns.mayBecomeText(name)) {
                reject(line, name, misfit(reader));
                return false;
            }
            reader.setType(Type.TEXT);
        }
        Type after = reader.type().type();
        columns.update(name, reader.type());
        if (!after.equals(before)) {
            String warning = "Column " + name + " of stream " + stream + " widens from " + before + " to " + after
                    + " for " + file.name() + ", line " + line.number;
            if (after.equals(Type.TEXT) && out.canReplan()) {
                toText.add(name);
                warning += table.types().widensToText() ? "" : ", unless it has been committed meanwhile";
            } else if (after.equals(Type.TEXT)) {
                warning += ". Rows before it have been sent as " + before + "; to keep their text, set column_types";
            }
            out.warn(warning + (reader.doubt().isEmpty() ? "." : ". There " + reader.doubt()));
        }
        return true;
    }

    /** Returns false, and adds nothing, if a column cannot read its cell as it stands. */
    private boolean add(Line line, String key) {
        ColumnBatcher into = requireNonNull(batcher);
        int row = into.row();
        for (Slot slot : slots) {
            boolean plain = slot.reader != null && slot.reader.readBytes(line, into.vector(slot.index), row);
            if (!plain && !set(slot, line.cell(slot.position), line.number, row)) {
                discard(row, row + 1);
                return false;
            }
        }
        setSource(row, key, line.number);
        into.add(line.number, line.length);
        return true;
    }

    /** Adds records a column at a time, up to the first with a cell that its column cannot read, and returns that one. */
    private int add(CellBlock block, int from, int to, String key) {
        ColumnBatcher into = requireNonNull(batcher);
        int row = into.row();
        int end = to;
        for (Slot slot : slots) {
            end = setColumn(slot, block, from, end, row - from);
        }
        if (end < to) {
            discard(row + end - from, row + to - from);
        }
        endRows(block, from, end, key);
        into.flushIfFull();
        return end;
    }

    private int setColumn(Slot slot, CellBlock block, int from, int to, int shift) {
        ColumnReader reader = requireNonNull(slot.reader);
        ColumnVector vector = requireNonNull(batcher).vector(slot.index);
        int record = from;
        while (record < to
                && (reader.readBytes(block, record, vector, shift + record)
                        || set(
                                slot,
                                block.text(block.cell(record, slot.position)),
                                block.lineNumber(record),
                                shift + record))) {
            record++;
        }
        return record;
    }

    private void endRows(CellBlock block, int from, int to, String key) {
        ColumnBatcher into = requireNonNull(batcher);
        for (int record = from; record < to; record++) {
            setSource(into.row(), key, block.lineNumber(record));
            into.endRow(block.lineNumber(record), block.length(record));
        }
    }

    /** Sets a cell, or returns false if its column cannot read it as it stands. */
    private boolean set(Slot slot, @Nullable Object cell, long line, int row) {
        ColumnBatcher into = requireNonNull(batcher);
        if (cell == null || cell instanceof Json.Null) {
            if (slot.index >= 0 && (cell != null || !file.omitsCells())) {
                into.vector(slot.index).set(row, null);
            }
            return true;
        }
        try {
            if (slot.reader == null || !slot.reader.read(cell, into.vector(slot.index), row)) {
                return false;
            }
        } catch (RuntimeException e) {
            throw file.unexpected(line, e);
        }
        if (!into.vector(slot.index).hasValue(row) && !Cells.text(cell).isBlank()) {
            slot.nullWords.set(row);
        }
        return true;
    }

    private void discard(int fromRow, int toRow) {
        requireNonNull(batcher).discard(fromRow, toRow);
        slots.forEach(slot -> slot.nullWords.clear(fromRow, toRow));
    }

    private void countNullWords() {
        for (Slot slot : slots) {
            slot.readAsNull += slot.nullWords.cardinality();
            slot.nullWords.clear();
        }
    }

    private void setSource(int row, String key, long line) {
        if (table.sourceColumns()) {
            setIfSelected(row, SourceColumns.LOCATION, table.location());
            setIfSelected(row, SourceColumns.FILE, key);
            setIfSelected(row, SourceColumns.LINE, line);
        }
    }

    private void setIfSelected(int row, String name, Object value) {
        int index = columns.schema().indexOf(name);
        if (index >= 0) {
            requireNonNull(batcher).vector(index).set(row, value);
        }
    }

    private static String misfit(ColumnReader reader) {
        if (!reader.doubt().isEmpty()) {
            return reader.doubt();
        }
        return "the value is not a valid " + reader.type().type() + ", which the column "
                + (reader.isDeclared()
                        ? "is declared to be. Correct the file, or change column_types, date_format or null_values."
                        : "has been loaded as. Correct the file, list the value in null_values, declare the type in"
                                + " column_types, or set widen_to_text.");
    }

    private void reject(Line line, String column, String reason) {
        if (!toText.isEmpty() || line.number < ownLine) {
            return;
        }
        // In a misshapen row, cells may have shifted out of a hidden column.
        boolean shown = line.fault.isEmpty() || !plan.hidesValues();
        boolean named = line.fault.isEmpty() || line.width() > 1;
        Map<String, Json> cells = new LinkedHashMap<>();
        for (int i = 0; shown && i < Math.min(line.width(), Limits.COLUMNS); i++) {
            if (line.cell(i) != null || !file.omitsCells()) {
                String name =
                        named && i < file.columns().size() ? file.columns().get(i) : "cell " + (i + 1);
                cells.put(name, Values.json(line.cell(i)));
            }
        }
        out.reject(new BadRecord(stream, file.name(), line.number, column, reason, plan.key(), new Json.Obj(cells)));
    }
}
