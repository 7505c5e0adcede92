package dev.tapline.singer.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Records of one schema, in columns. Set the cells of the next at {@link #size}, and then {@link #keep} or {@link #take} it. */
final class Page extends AbstractList<Row> {
    final Schema schema;
    final ColumnVector[] vectors;
    private final long[] lines;
    private final Consumer<Page> onSeal;
    private int size;

    /** Once a page has been shown to {@code onSeal}, no more may be added to it. */
    Page(Schema schema, int capacity, Consumer<Page> onSeal) {
        this.schema = schema;
        this.vectors = schema.columns().stream()
                .map(column -> new ColumnVector(column, capacity))
                .toArray(ColumnVector[]::new);
        this.lines = new long[capacity];
        this.onSeal = onSeal;
    }

    @Override
    public int size() {
        return size;
    }

    boolean isFull() {
        return size == lines.length;
    }

    void keep(long line) {
        lines[size++] = line;
    }

    /** Returns the next record, and makes its cells absent again. */
    Row take(long line) {
        lines[size] = line;
        Row row = get(size);
        for (ColumnVector vector : vectors) {
            vector.clear(size);
        }
        return row;
    }

    @Override
    public Row get(int index) {
        Row.Builder row = Row.builder(schema);
        for (int i = 0; i < vectors.length; i++) {
            if (!vectors[i].isAbsent(index)) {
                row.set(i, vectors[i].get(index));
            }
        }
        return row.build(lines[index]);
    }

    void seal() {
        onSeal.accept(this);
    }

    /** Returns some records of a sealed page, still in columns. */
    List<Row> columns(int from, int to) {
        Columns first = new Columns(schema, vectors, Arrays.copyOf(lines, to), new BitSet());
        return from == 0
                ? first
                : Columns.filter(Batch.of(schema, first), row -> row >= from).rows();
    }
}
