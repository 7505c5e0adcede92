package dev.tapline.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.export.FileFormat;
import dev.tapline.export.internal.OutputFormat;
import dev.tapline.export.internal.StagedLoad;
import dev.tapline.export.internal.WritableStore;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnNaming;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.table.LocalCopy;
import dev.tapline.internal.io.Expansion;
import dev.tapline.internal.stored.StoredFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.parquet.schema.MessageType;

/**
 * Gives the files of a load one schema, if some schema holds all their values. Each writer has seen only its own rows, and a
 * query over the folder goes by one of the files. Scales other than the usual are noted, so that later loads keep to them.
 */
final class OneSchema {
    private static final StoredFormat NOTES = new StoredFormat("note of a stream's decimals", 1);
    private static final String SCALES = "scales";

    private final StagedLoad load;
    private final Schema schema;

    OneSchema(StagedLoad load) {
        this.load = load;
        this.schema = load.schema();
    }

    void apply(FileFormat.Compression compression) throws IOException {
        Json.Obj noted = schema.columns().stream().anyMatch(FileColumn::hasFreeScale) ? notedScales() : Json.object();
        if (load.alike() && schema.names().stream().noneMatch(noted.members()::containsKey)) {
            return;
        }
        List<List<FileColumn>> ways =
                schema.columns().stream().map(column -> ways(column, noted)).toList();
        Map<String, MessageType> stored = new LinkedHashMap<>();
        try {
            for (String key : load.keys()) {
                open(key, file -> {
                    stored.put(key, file.schema());
                    read(file, batch -> keepThoseThatHold(ways, Columns.of(batch)));
                });
            }
        } catch (DataException | Expansion.TooGreat noCommonSchema) {
            // Each file is exact as it is.
            return;
        }
        List<FileColumn> chosen = ways.stream().map(way -> way.get(0)).toList();
        MessageType common = FileColumn.schema(chosen);
        for (String key : load.keys()) {
            if (!common.equals(stored.get(key))) {
                open(key, file -> rewrite(key, file, chosen, compression));
            }
        }
        note(noted, chosen);
    }

    private static List<FileColumn> ways(Column column, Json.Obj noted) {
        Json scale = noted.find(column.name()).orElse(Json.Null.INSTANCE);
        Stream<FileColumn> earlier = FileColumn.ways(column)
                .filter(way -> FileColumn.hasFreeScale(column) && scaleOf(way).equals(scale));
        return new ArrayList<>(
                Stream.concat(earlier, FileColumn.ways(column)).distinct().toList());
    }

    private static void keepThoseThatHold(List<List<FileColumn>> ways, Columns rows) {
        for (int i = 0; i < ways.size(); i++) {
            ColumnVector vector = rows.vector(i);
            ways.get(i).removeIf(way -> !way.holds(vector, rows.size()));
            if (ways.get(i).isEmpty()) {
                throw noCommonType();
            }
        }
    }

    private void rewrite(String key, ParquetFile file, List<FileColumn> columns, FileFormat.Compression compression)
            throws IOException {
        try (WritableStore.Draft draft = load.store().create(key)) {
            OutputStream out = new BufferedOutputStream(draft.out());
            OutputFormat.BatchWriter rows = ParquetRows.open(out, compression, columns);
            try {
                read(file, rows::write);
                rows.finish();
            } finally {
                rows.close();
            }
            out.flush();
            draft.finish();
        }
    }

    /** Works on a copy, so that the file can be replaced meanwhile. */
    private void open(String key, IOConsumer<ParquetFile> work) throws IOException {
        try (LocalCopy copy = new LocalCopy()) {
            ByteRanges bytes;
            try (InputStream staged = load.store().open(key)) {
                bytes = copy.of(staged);
            }
            try (ParquetFile file = ParquetFile.open(load.store().describe(key), bytes, ColumnNaming.KEEP)) {
                work.accept(file);
            }
        }
    }

    /** Gives a file's rows in the load's schema. */
    private void read(ParquetFile file, IOConsumer<Batch> batches) throws IOException {
        int[] indexes = file.schema().getFields().stream()
                .mapToInt(field -> schema.indexOf(field.getName()))
                .toArray();
        for (int position = 0; position < indexes.length; position++) {
            Column column = schema.columns().get(indexes[position]);
            Type.Kind own = file.statedType(position).orElseThrow().kind();
            if (own == column.type().kind()) {
                file.readAs(position, column);
            } else if (own == Type.Kind.TEXT || column.type().kind() == Type.Kind.TEXT) {
                throw noCommonType();
            }
        }
        for (ColumnarFile.Slice slice; (slice = file.nextSlice(Long.MAX_VALUE)) != null; ) {
            if (!slice.faults().isEmpty()) {
                throw noCommonType();
            }
            int rows = slice.rows();
            ColumnVector[] vectors = new ColumnVector[schema.columns().size()];
            for (int position = 0; position < indexes.length; position++) {
                vectors[indexes[position]] = widened(
                        requireNonNull(slice.vectors()[position]),
                        schema.columns().get(indexes[position]),
                        rows);
            }
            Arrays.setAll(
                    vectors,
                    i -> vectors[i] != null
                            ? vectors[i]
                            : new ColumnVector(schema.columns().get(i), rows));
            batches.accept(Batch.of(schema, new Columns(schema, vectors, new long[rows], new BitSet())));
        }
    }

    private static ColumnVector widened(ColumnVector vector, Column column, int rows) {
        if (vector.kind() == column.type().kind()) {
            return vector;
        }
        ColumnVector wider = new ColumnVector(column, rows);
        for (int row = 0; row < rows; row++) {
            wider.set(row, vector.hasValue(row) ? Values.widen(vector.value(row), column.type()) : null);
        }
        return wider;
    }

    /** The note only says which scale to try first, so a damaged one is as good as none. */
    private Json.Obj notedScales() {
        try {
            return load.store()
                    .read(load.notesKey())
                    .map(text -> NOTES.read(Json.parse(text), notes -> notes.objectAt(SCALES)))
                    .orElse(Json.object());
        } catch (DataException damaged) {
            return Json.object();
        }
    }

    private void note(Json.Obj noted, List<FileColumn> chosen) throws IOException {
        Json.Obj scales = noted;
        for (FileColumn way : chosen) {
            if (FileColumn.hasFreeScale(way.column())) {
                String name = way.column().name();
                scales = way.isUsual() ? scales.without(name) : scales.with(name, scaleOf(way));
            }
        }
        if (!scales.equals(noted)) {
            try (WritableStore.Draft draft = load.store().create(load.notesKey())) {
                draft.out().write(NOTES.stamp().with(SCALES, scales).toString().getBytes(UTF_8));
                draft.finish();
            }
        }
    }

    private static Json scaleOf(FileColumn way) {
        return Json.of(way.stored().scale());
    }

    private static DataException noCommonType() {
        return new DataException("No type holds the values of all the files");
    }
}
