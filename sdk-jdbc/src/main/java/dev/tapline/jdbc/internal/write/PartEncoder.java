package dev.tapline.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.encode.CellFormat;
import dev.tapline.jdbc.internal.write.encode.TextRules;
import dev.tapline.spi.Attempt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes the rows of one part with their trailers, measures their values, and rejects those that the table cannot hold. */
public final class PartEncoder {
    private static final byte[] DELETE_MASK = Upsert.DELETE_MASK.getBytes(UTF_8);
    private static final byte[] NO_MASK = {};

    /** Why a row cannot be stored; the column is empty if the row as a whole is at fault. */
    private record Refusal(String column, String reason) {}

    private final Attempt attempt;
    private final Receipt.Trailer trailer;
    private final StagedColumn[] columns;
    private final CellFormat format;
    private final TextRules text;
    private final Consumer<BadRecord> rejects;
    // The current row's lengths, and those of its values that did not go out as they were packed. They are measured
    // only once it is accepted, so that a bad record widens nothing.
    private final @Nullable Object[] values;
    private final int[] lengths;
    private final byte[] mask;
    private boolean hasAbsent;
    private boolean sparse;
    private long rows;

    public PartEncoder(BulkLoader.Part part, CellFormat format, TextRules text, Consumer<BadRecord> rejects) {
        this.attempt = part.attempt();
        this.trailer = part.trailer();
        this.columns = part.columns().toArray(StagedColumn[]::new);
        this.format = format;
        this.text = text;
        this.rejects = rejects;
        this.values = new Object[columns.length];
        this.lengths = new int[columns.length];
        this.mask = new byte[columns.length];
    }

    public void encode(Batch batch) {
        Columns cells = Columns.of(batch);
        ColumnVector[] vectors = cells.vectors();
        for (int row = 0; row < cells.size(); row++) {
            boolean delete = trailer.upsert() && cells.isDelete(row);
            int start = format.size();
            Refusal refusal = values(vectors, row, delete);
            if (refusal != null) {
                format.truncate(start);
                rejects.accept(batch.bad(cells.get(row), refusal.column(), refusal.reason()));
            } else {
                measure(vectors, row);
                endRow(batch, vectors, row, delete);
            }
        }
    }

    public Receipt receipt() {
        return new Receipt(
                trailer, Stream.of(columns).map(StagedColumn::measured).toList(), sparse);
    }

    private @Nullable Refusal values(ColumnVector[] vectors, int row, boolean delete) {
        if (columns.length == 0) {
            return new Refusal("", "the row has no columns, and a table needs one.");
        }
        int start = format.size();
        format.startRow();
        hasAbsent = false;
        for (int i = 0; i < columns.length; i++) {
            values[i] = null;
            if (!vectors[i].isPacked(row) || columns[i].converts() || !packed(vectors[i], row, i)) {
                boolean absent = vectors[i].isAbsent(row);
                hasAbsent |= absent;
                String problem = boxed(
                        columns[i].convert(vectors[i].get(row)), i, delete || (absent && columns[i].mayBeAbsent()));
                if (problem != null) {
                    return new Refusal(columns[i].name(), problem);
                }
            }
        }
        String problem = format.problemWithRow(format.size() - start);
        return problem == null ? null : new Refusal("", problem);
    }

    /** Appends a cell as it is, or appends nothing and returns false if it needs a closer look. */
    private boolean packed(ColumnVector vector, int row, int position) {
        int start = format.size();
        lengths[position] = format.packed(vector, row, position);
        if (lengths[position] >= 0 && columns[position].takes(vector, row, lengths[position])) {
            return true;
        }
        format.truncate(start);
        return false;
    }

    /** Appends any value, or returns why it cannot be stored. */
    private @Nullable String boxed(@Nullable Object given, int position, boolean mayLack) {
        if (given == null) {
            format.nothing(position);
            lengths[position] = -1;
            return mayLack ? null : columns[position].problem(null, 0);
        }
        Object value = given;
        String problem = text.problem(value);
        if (problem != null) {
            value = text.mend(given);
            problem = text.problem(value);
        }
        problem = problem == null ? format.problem(value) : problem;
        if (problem != null) {
            return problem;
        }
        values[position] = value;
        lengths[position] = format.boxed(value, position);
        return columns[position].problem(value, lengths[position]);
    }

    private void measure(ColumnVector[] vectors, int row) {
        for (int i = 0; i < columns.length; i++) {
            Object value = values[i];
            if (value != null) {
                columns[i].measure(value, lengths[i]);
            } else if (lengths[i] >= 0) {
                columns[i].measure(vectors[i], row, lengths[i]);
            }
        }
    }

    private void endRow(Batch batch, ColumnVector[] vectors, int row, boolean delete) {
        if (attempt.version().isPresent()) {
            format.constant(attempt.version().getAsLong());
        }
        if (trailer.tagged()) {
            format.word(batch.tags().get(row).getBytes(UTF_8));
        }
        if (trailer.upsert()) {
            format.constant(attempt.order());
            format.number(rows++);
        }
        if (trailer.masked()) {
            for (int i = 0; hasAbsent && i < columns.length; i++) {
                mask[i] = (byte) (vectors[i].isAbsent(row) ? '1' : '0');
            }
            format.word(delete ? DELETE_MASK : hasAbsent ? mask : NO_MASK);
            sparse |= delete || hasAbsent;
        }
        format.endRow();
    }
}
