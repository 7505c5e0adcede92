package dev.tapline.data.internal;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Batch} holds: a vector for each column, which can be seen as a list of rows. It starts as one or the
 * other, and makes the second when that is first asked for, so a batch is converted at most once and only if its reader
 * and writer differ. A row has its own values, so keeping one does not keep the batch.
 */
public final class Columns extends AbstractList<Row> implements RandomAccess {
    private final Schema schema;
    private final @Nullable ColumnVector[] vectors;
    private final long[] lines;
    private final BitSet deletes;
    private final boolean deletedAtAdded;
    private volatile @Nullable List<Row> rows;

    /** Takes over its arguments. There is a line for each row. */
    public Columns(Schema schema, @Nullable ColumnVector[] vectors, long[] lines, BitSet deletes) {
        this(schema, vectors, lines, deletes, false);
    }

    private Columns(
            Schema schema, @Nullable ColumnVector[] vectors, long[] lines, BitSet deletes, boolean deletedAtAdded) {
        this.deletedAtAdded = deletedAtAdded;
        this.schema = schema;
        this.vectors = vectors;
        this.lines = lines;
        this.deletes = deletes;
    }

    /** Takes an immutable list of rows of this schema. */
    public Columns(Schema schema, List<Row> rows) {
        this(schema, new ColumnVector[schema.columns().size()], new long[rows.size()], new BitSet());
        this.rows = rows;
        for (int i = 0; i < lines.length; i++) {
            lines[i] = rows.get(i).line();
            if (rows.get(i).isDelete()) {
                deletes.set(i);
            }
        }
    }

    public static Columns of(Batch batch) {
        return (Columns) batch.rows();
    }

    /** Returns the rows whose positions pass a test, with their tags. */
    public static Batch filter(Batch batch, IntPredicate keep) {
        Columns all = of(batch);
        int[] kept = IntStream.range(0, all.size()).filter(keep).toArray();
        if (kept.length == all.size()) {
            return batch;
        }
        BitSet deletes = new BitSet();
        IntStream.range(0, kept.length).filter(i -> all.isDelete(kept[i])).forEach(deletes::set);
        Columns picked = new Columns(
                all.schema,
                IntStream.range(0, all.vectors.length)
                        .mapToObj(i -> all.vector(i).pick(kept))
                        .toArray(ColumnVector[]::new),
                IntStream.of(kept).mapToLong(row -> all.lines[row]).toArray(),
                deletes);
        List<String> tags = batch.tags();
        return batch.with(all.schema, picked)
                .withTags(
                        tags.isEmpty()
                                ? tags
                                : IntStream.of(kept).mapToObj(tags::get).toList());
    }

    public Schema schema() {
        return schema;
    }

    /** Returns the same records with other columns. */
    public Columns with(Schema other, ColumnVector[] otherVectors) {
        return new Columns(other, otherVectors, lines, deletes);
    }

    Columns withoutDeletes() {
        return new Columns(schema, vectors(), lines, new BitSet());
    }

    Columns withDeletedAtAdded(Schema other, ColumnVector[] otherVectors) {
        return new Columns(other, otherVectors, lines, deletes, true);
    }

    /** Says whether the column of {@link DeletedAt} is there only to spell deletes, and is not the source's own. */
    public boolean isDeletedAtAdded() {
        return deletedAtAdded;
    }

    public synchronized ColumnVector vector(int position) {
        ColumnVector vector = vectors[position];
        if (vector == null) {
            List<Row> given = requireNonNull(rows);
            vector = new ColumnVector(schema.columns().get(position), size());
            for (int i = 0; i < size(); i++) {
                Row row = given.get(i);
                if (!row.isAbsent(position)) {
                    vector.setChecked(i, row.get(position));
                }
            }
            vectors[position] = vector;
        }
        return vector;
    }

    public ColumnVector[] vectors() {
        return IntStream.range(0, vectors.length).mapToObj(this::vector).toArray(ColumnVector[]::new);
    }

    public boolean isDelete(int row) {
        return deletes.get(row);
    }

    public boolean hasDeletes() {
        return !deletes.isEmpty();
    }

    @Override
    public int size() {
        return lines.length;
    }

    @Override
    public Row get(int index) {
        List<Row> known = rows;
        if (known == null) {
            known = unpack();
            rows = known;
        }
        return known.get(index);
    }

    private List<Row> unpack() {
        ColumnVector[] all = vectors();
        Row.Builder builder = Row.builder(schema);
        Row[] unpacked = new Row[size()];
        for (int row = 0; row < unpacked.length; row++) {
            for (int i = 0; i < all.length; i++) {
                if (!all[i].isAbsent(row)) {
                    builder.set(i, all[i].get(row));
                }
            }
            Row built = builder.build(lines[row]);
            unpacked[row] = isDelete(row) ? built.asDelete() : built;
        }
        return List.of(unpacked);
    }
}
