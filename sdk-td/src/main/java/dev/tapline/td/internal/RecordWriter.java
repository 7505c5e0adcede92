package dev.tapline.td.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.PartWriter;
import dev.tapline.td.internal.encode.Field;
import dev.tapline.td.internal.encode.Layout;
import dev.tapline.td.internal.encode.PackedRow;
import dev.tapline.td.internal.encode.PartFile;
import dev.tapline.td.internal.encode.SentTypes;
import dev.tapline.td.internal.encode.TimeOptions;
import dev.tapline.td.internal.encode.TimeSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packs rows into parts, and uploads each part while the next is written. */
final class RecordWriter implements PartWriter {

    private final Uploads uploads;
    private final LoadOptions options;
    private final Layout layout;
    private final Preparation.Opened session;
    private final String attempt;
    private final Consumer<BadRecord> rejects;
    private final byte[][] keys;
    private final byte[] opening;
    private final PackedRow packed = new PackedRow();
    private final List<Future<?>> running = new ArrayList<>();
    private final List<Field> onlyNulls;
    private @Nullable PartFile file;
    private int parts;
    private long rows;

    RecordWriter(
            Uploads uploads,
            LoadOptions options,
            Layout layout,
            Preparation.Opened session,
            String attempt,
            Consumer<BadRecord> rejects) {

        this.uploads = uploads;
        this.options = options;
        this.layout = layout;
        this.session = session;
        this.attempt = attempt;
        this.onlyNulls = new ArrayList<>(layout.fields());
        this.rejects = rejects;
        this.keys = Stream.concat(layout.fields().stream().map(field -> field.key), Stream.of(TimeSource.KEY))
                .map(PackedRow::key)
                .toArray(byte[][]::new);
        this.opening = PackedRow.mapHeader(keys.length);
    }

    @Override
    public void write(Batch batch) {
        running.removeIf(upload -> upload.isDone() && await(upload));
        try {
            ColumnVector[] vectors = Columns.of(batch).vectors();
            onlyNulls.forEach(
                    field -> field.settle(vectors[field.position], batch.rows().size(), session.chosen()));
            for (int i = 0; i < batch.rows().size(); i++) {
                int row = i;
                if (packFields(batch, vectors, row) && packTime(batch, vectors, row)) {
                    append();
                    if (!onlyNulls.isEmpty()) {
                        onlyNulls.removeIf(field -> vectors[field.position].hasValue(row));
                    }
                }
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    @Override
    public Json finish() {
        try {
            if (file != null) {
                upload(file);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        running.removeIf(RecordWriter::await);
        List<Field> filled = new ArrayList<>(layout.fields());
        filled.removeAll(onlyNulls);
        return new Receipt(session.destination(), session.tableId(), attempt, parts, SentTypes.of(filled)).toJson();
    }

    @Override
    public void close() {
        running.forEach(upload -> upload.cancel(true));
        if (file != null) {
            file.close();
        }
    }

    private boolean packFields(Batch batch, ColumnVector[] vectors, int row) {
        packed.clear();
        packed.append(opening);
        int next = 0;
        for (Field field : layout.fields()) {
            ColumnVector vector = vectors[field.position];
            packed.append(keys[next++]);
            if (!vector.hasValue(row)) {
                packed.nil();
            } else if (!field.pack(vector, row, packed)) {
                rejects.accept(
                        batch.bad(batch.rows().get(row), field.column.name(), field.complaint(vector.value(row))));
                return false;
            }
        }
        return true;
    }

    private boolean packTime(Batch batch, ColumnVector[] vectors, int row) {
        Long time = layout.time().seconds(vectors, row, rows);
        if (options.stopOnInvalidRecord() && (time == null || time < 0 || time > TimeOptions.LATEST)) {
            rejects.accept(batch.bad(
                    batch.rows().get(row),
                    layout.time().columnName(),
                    "Treasure Data needs a time in the years 1970 to 9999 for every row. Check unix_timestamp_unit,"
                            + " or set another time_column or a time_value"));
            return false;
        }
        packed.append(keys[keys.length - 1]);
        if (time == null) {
            packed.nil();
        } else {
            packed.integer(time);
        }
        return true;
    }

    private void append() throws IOException {
        if (file == null) {
            file = new PartFile(options.tmpdir(), options.partBytes());
        }
        file.write(packed);
        rows++;
        if (file.isFull()) {
            upload(file);
        }
    }

    private void upload(PartFile full) throws IOException {
        long size = full.finish();
        file = null;
        running.add(uploads.start(session.destination().session(), Receipt.partName(attempt, parts++), full, size));
    }

    private static boolean await(Future<?> upload) {
        Threads.resultOf(upload);
        return true;
    }

    private TaplineException cannotWrite(IOException cause) {
        return new TaplineException(
                "Cannot write a part in " + options.tmpdir() + ": " + cause
                        + ". Set tmpdir to a folder with free space.",
                cause);
    }
}
