package dev.tapline.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.Notation;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.ColumnarFile.Fault;
import dev.tapline.files.internal.format.ColumnarFile.Slice;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.files.internal.infer.TableSample;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.Output;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends a columnar file's rows. A vector goes on as it is, unless the table has given its column another kind of type. */
final class ColumnarRows {

    /** One selected column of the file. */
    private record Slot(int position, Column column, boolean converted) {}

    private final TableConfig table;
    private final String stream;
    private final FileSplit.Plan plan;
    private final SplitColumns columns;
    private final ColumnarFile file;
    private final Output out;
    private final List<Slot> slots = new ArrayList<>();

    ColumnarRows(
            TableConfig table,
            String stream,
            FileSplit.Plan plan,
            SplitColumns columns,
            ColumnarFile file,
            Output out) {
        this.table = table;
        this.stream = stream;
        this.plan = plan;
        this.columns = columns;
        this.file = file;
        this.out = out;
    }

    /** Sends every row, and returns how many there were. */
    long send(String key, FolderValues folders) throws IOException {
        columns.check(file, out);
        for (int position = 0; position < file.columns().size(); position++) {
            if (!columns.isExcluded(file.columns().get(position))) {
                addSlot(position);
            }
        }
        Schema schema = columns.schema();
        long sent = 0;
        for (Slice slice; (slice = file.nextSlice(Long.MAX_VALUE)) != null; ) {
            Batch batch = toBatch(slice, schema, key, folders);
            out.bytesRead(stream, slice.bytes());
            if (!batch.rows().isEmpty()) {
                out.rows(batch);
                sent += batch.rows().size();
            }
        }
        return sent;
    }

    private void addSlot(int position) {
        String name = file.columns().get(position);
        Optional<Type> stated = file.statedType(position);
        Type type = columns.find(name)
                .orElseGet(() -> columns.add(name, ColumnType.of(stated.orElse(Type.TEXT))))
                .type();
        Type own = stated.orElse(type);
        if (table.types().fixedType(name).isEmpty()) {
            Type wider = wider(type, own);
            if (!wider.equals(type)
                    && (wider.kind() == type.kind() || !wider.equals(Type.TEXT) || columns.mayBecomeText(name))) {
                columns.widen(name, wider, file, out);
                type = wider;
            }
        }
        Column column = Column.of(name, type);
        boolean asItIs =
                type.kind() == own.kind() && (type.widen(own).equals(type) || own.kind() == Type.Kind.TIMESTAMP);
        if (asItIs) {
            file.readAs(position, column);
        }
        slots.add(new Slot(position, column, !asItIs));
    }

    /** Numbers stay numbers, since some writers turn a column of integers into doubles in each file where it has a null. */
    private static Type wider(Type ofTable, Type ofFile) {
        Type wider = ofTable.widen(ofFile);
        if (wider.equals(Type.TEXT) && TableSample.NUMBERS.containsAll(List.of(ofTable.kind(), ofFile.kind()))) {
            return ofTable.kind() == Type.Kind.DOUBLE ? Type.DOUBLE : Type.DECIMAL;
        }
        return ofTable.equals(Type.JSON) ? ofTable : wider;
    }

    private Batch toBatch(Slice slice, Schema schema, String key, FolderValues folders) {
        int rows = slice.rows();
        Map<Integer, Fault> faults = new TreeMap<>(slice.faults());
        faults.values().removeIf(fault -> columns.isExcluded(file.columns().get(fault.position())));
        ColumnVector[] vectors = new ColumnVector[schema.columns().size()];
        for (Slot slot : slots) {
            ColumnVector read = requireNonNull(slice.vectors()[slot.position()]);
            vectors[schema.indexOf(slot.column().name())] = slot.converted() ? convert(slot, read, rows, faults) : read;
        }
        Arrays.setAll(
                vectors,
                i -> vectors[i] != null
                        ? vectors[i]
                        : new ColumnVector(schema.columns().get(i), rows));
        long[] lines = new long[rows];
        Arrays.setAll(lines, row -> slice.firstLine() + row);
        folders.fill(schema, vectors, rows);
        if (table.sourceColumns()) {
            SourceColumns.fill(table, key, schema, vectors, lines);
        }
        Batch batch = new Batch(schema, new Columns(schema, vectors, lines, new BitSet()), file.name(), plan.version());
        faults.forEach((row, fault) -> reject(slice, row, fault));
        return faults.isEmpty() ? batch : Columns.filter(batch, row -> !faults.containsKey(row));
    }

    private ColumnVector convert(Slot slot, ColumnVector read, int rows, Map<Integer, Fault> faults) {
        String name = slot.column().name();
        Type type = slot.column().type();
        boolean declared = table.types().declared().containsKey(name);
        Cells cells = columns.cells(name);
        Cells.Reader ofText =
                declared ? cells.declared(type, Notation.DECIMAL_POINT) : cells.inferred(type, Notation.PLAIN);
        ColumnVector converted = new ColumnVector(slot.column(), rows);
        for (int row = 0; row < rows; row++) {
            Object cell = read.get(row);
            Object value = null;
            if (cell instanceof byte[] bytes && type.kind() == Type.Kind.TEXT) {
                String text = new String(bytes, UTF_8);
                value = Arrays.equals(text.getBytes(UTF_8), bytes) ? Casts.to(type, text) : null;
            } else if (cell instanceof String text && type.kind() != Type.Kind.BINARY) {
                boolean isNull = declared && type.kind() != Type.Kind.TEXT && cells.isMissing(text);
                cell = isNull ? null : text;
                value = isNull ? null : ofText.read(text);
            } else if (cell instanceof String text) {
                value = text.getBytes(UTF_8);
            } else if (cell != null) {
                value = Casts.to(type, cell);
                value = declared || isExact(value, cell) ? value : null;
            }
            if (cell != null && (value == null || !type.fits(value))) {
                faults.putIfAbsent(row, new Fault(slot.position(), misfit(type, declared)));
            } else {
                converted.set(row, value);
            }
        }
        return converted;
    }

    private static boolean isExact(@Nullable Object value, Object cell) {
        return !(value instanceof Double real)
                || (Casts.to(Type.DECIMAL, cell) instanceof BigDecimal number
                        && BigDecimal.valueOf(real).compareTo(number) == 0);
    }

    private static String misfit(Type type, boolean declared) {
        return "the value is not a valid " + type + ", which the column "
                + (declared
                        ? "is declared to be. Correct the file, or change column_types."
                        : "has in other files. Correct the file, or declare the type in column_types.");
    }

    private void reject(Slice slice, int row, Fault fault) {
        Map<String, Json> cells = new LinkedHashMap<>();
        for (Slot slot : slots) {
            ColumnVector read = requireNonNull(slice.vectors()[slot.position()]);
            cells.put(slot.column().name(), Values.json(read.get(row)));
        }
        out.reject(new BadRecord(
                stream,
                file.name(),
                slice.firstLine() + row,
                file.columns().get(fault.position()),
                fault.reason(),
                plan.key(),
                new Json.Obj(cells)));
    }
}
