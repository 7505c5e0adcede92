package dev.tapline.spi.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.spi.Transform;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills each column of the output from one of the input, or with a constant. A column that is not changed is not copied. */
public final class Projection {
    private final Schema output;
    private final int[] sources;
    private final @Nullable UnaryOperator<Object>[] changes;
    private @Nullable Object constant;

    @SuppressWarnings("unchecked") // An array cannot be made with its type's argument.
    private Projection(Schema output, IntStream sources) {
        this.output = output;
        this.sources = sources.toArray();
        this.changes = (UnaryOperator<Object>[]) new UnaryOperator<?>[this.sources.length];
    }

    public static Projection byPosition(Schema output) {
        return new Projection(output, IntStream.range(0, output.columns().size()));
    }

    public static Projection byName(Schema input, Schema output) {
        return new Projection(output, output.names().stream().mapToInt(input::indexOf));
    }

    /** Passes the values, but not the nulls, of an output column through a function. */
    public Projection changing(String column, UnaryOperator<Object> change) {
        changes[output.require(column)] = change;
        return this;
    }

    /** Sets the value of the columns that the input lacks, which is null by default. */
    public Projection adding(@Nullable Object value) {
        constant = value;
        return this;
    }

    public Transform.Bound bound() {
        return new Transform.Bound(output, new ColumnFunction(row -> build(fill(row), row), this::apply, false));
    }

    /** Returns a builder that has the output's values. */
    public Row.Builder fill(Row row) {
        Row.Builder into = Row.builder(output);
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] < 0) {
                into.set(i, constant);
            } else if (!row.isAbsent(sources[i])) {
                try {
                    into.set(i, changed(i, row.get(sources[i])));
                } catch (DataException e) {
                    throwUnlessSpare(e, row.isDelete(), i);
                }
            }
        }
        return into;
    }

    /** Builds the row that takes another's place. */
    public static Row build(Row.Builder values, Row from) {
        Row row = values.build(from.line());
        return from.isDelete() ? row.asDelete() : row;
    }

    public Batch apply(Batch batch) {
        Columns input = Columns.of(batch);
        ColumnVector[] vectors = new ColumnVector[sources.length];
        Arrays.setAll(vectors, position -> vector(input, position));
        return batch.with(output, input.with(output, vectors)).withTags(batch.tags());
    }

    private ColumnVector vector(Columns input, int position) {
        ColumnVector source = sources[position] < 0 ? null : input.vector(sources[position]);
        if (source != null && changes[position] == null) {
            return source;
        }
        ColumnVector filled = new ColumnVector(output.columns().get(position), input.size());
        for (int row = 0; row < input.size(); row++) {
            if (source == null) {
                filled.set(row, constant);
            } else if (!source.isAbsent(row)) {
                try {
                    filled.set(row, changed(position, source.get(row)));
                } catch (DataException e) {
                    throwUnlessSpare(e, input.isDelete(row), position);
                }
            }
        }
        return filled;
    }

    /** A delete goes on without a value that cannot be changed, unless that is of its key. */
    private void throwUnlessSpare(DataException failure, boolean delete, int position) {
        if (!delete || output.key().contains(output.columns().get(position).name())) {
            throw failure;
        }
    }

    private @Nullable Object changed(int position, @Nullable Object value) {
        UnaryOperator<Object> change = changes[position];
        return value == null || change == null ? value : change.apply(value);
    }
}
