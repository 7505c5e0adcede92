package dev.tapline.spi.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.spi.Output;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;

/**
 * Gathers the cells of one schema into batches, without making rows. Set the cells at {@link #row} of the {@link #vector
 * vectors}, then {@link #add} or {@link #discard} them. Call {@link #flush} before a mark and at the end.
 */
public final class ColumnBatcher {
    /** About how much a batch holds. */
    public static final long MOST_BYTES = 1 << 20;

    private static final int MOST_ROWS = 1_000;

    private static final int BYTES_A_VALUE = 24;

    private final ObjLongConsumer<Batch> out;
    private final Schema schema;
    private final String source;
    private final OptionalLong version;
    private final long[] lines;
    private ColumnVector[] vectors;
    private BitSet deletes = new BitSet();
    private ObjIntConsumer<ColumnVector[]> completer = (full, size) -> {};
    private int rows;
    private long sourceBytes;

    public ColumnBatcher(Output out, Schema schema, String source, OptionalLong version) {
        this(
                (batch, bytes) -> {
                    out.bytesRead(schema.stream(), bytes);
                    out.rows(batch);
                },
                schema,
                source,
                version);
    }

    /** Makes batches that go to no run. */
    public ColumnBatcher(Schema schema, Consumer<Batch> batches) {
        this((batch, bytes) -> batches.accept(batch), schema, "", OptionalLong.empty());
    }

    private ColumnBatcher(ObjLongConsumer<Batch> out, Schema schema, String source, OptionalLong version) {
        this.out = out;
        this.schema = schema;
        this.source = source;
        this.version = version;
        int capacity = capacity(schema.columns().size());
        this.lines = new long[capacity];
        this.vectors = schema.columns().stream()
                .map(column -> new ColumnVector(column, capacity))
                .toArray(ColumnVector[]::new);
    }

    /** Returns the most rows that a batch of so many columns has. */
    public static int capacity(int columns) {
        return (int) Math.min(MOST_ROWS, MOST_BYTES / Math.max(1, BYTES_A_VALUE * columns) + 1);
    }

    /** Has each batch's vectors and number of rows shown to a function, which may set cells, before it is sent. */
    public void completeWith(ObjIntConsumer<ColumnVector[]> function) {
        completer = function;
    }

    /** Says whether so many rows, read from so much text, fill a batch. */
    public static boolean isFull(Schema schema, int rows, long sourceBytes) {
        return rows == MOST_ROWS
                || sourceBytes + (long) rows * BYTES_A_VALUE * schema.columns().size() >= MOST_BYTES;
    }

    public Schema schema() {
        return schema;
    }

    /** Returns a column of the current batch. */
    public ColumnVector vector(int position) {
        return vectors[position];
    }

    public int row() {
        return rows;
    }

    /** Ends a row whose source text was about {@code size} bytes long. A cell that was not set is absent. */
    public void add(long line, long size) {
        endRow(line, size);
        flushIfFull();
    }

    /** Returns how many more rows the vectors can hold, which is at least one. */
    public int room() {
        return lines.length - rows;
    }

    /** As {@link #add}, for one of several rows whose cells are all set. Call {@link #flushIfFull} after the last. */
    public void endRow(long line, long size) {
        lines[rows++] = line;
        sourceBytes += size;
    }

    public void flushIfFull() {
        if (isFull(schema, rows, sourceBytes)) {
            flush();
        }
    }

    /** Makes the row that is about to be added a delete. */
    public void markDelete() {
        deletes.set(rows);
    }

    public void discard() {
        discard(rows, rows + 1);
    }

    /** Clears the last rows that have cells, which have not been ended. */
    public void discard(int from, int to) {
        for (ColumnVector vector : vectors) {
            for (int row = to - 1; row >= from; row--) {
                vector.clear(row);
            }
        }
    }

    public void flush() {
        if (rows > 0) {
            completer.accept(vectors, rows);
            Columns full = new Columns(schema, vectors, Arrays.copyOf(lines, rows), deletes);
            deletes = new BitSet();
            long read = sourceBytes;
            vectors = vectors.clone();
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = vectors[i].successor();
            }
            rows = 0;
            sourceBytes = 0;
            out.accept(new Batch(schema, full, source, version), read);
        }
    }
}
