package dev.tapline.data.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** Singer's spelling of a delete, for a process boundary and for a target that cannot delete. */
public final class DeletedAt {
    public static final Column COLUMN = Column.of("_sdc_deleted_at", Type.TIMESTAMP);

    private DeletedAt() {}

    /** Spells each delete, and makes it an ordinary record, which no table will remove a row for. */
    public static Batch mark(Batch batch) {
        Batch spelled = spell(batch);
        return spelled.with(spelled.schema(), Columns.of(spelled).withoutDeletes())
                .withTags(spelled.tags());
    }

    /** Adds the column if the batch lacks it, and gives each delete the present time unless it has one of its own. */
    public static Batch spell(Batch batch) {
        Columns given = Columns.of(batch);
        int own = batch.schema().indexOf(COLUMN.name());
        Schema schema = own < 0 ? batch.schema().with(COLUMN) : batch.schema();
        Column column = schema.column(COLUMN.name());
        // Warehouses keep microseconds, and more digits would make a bad record.
        Object now = Casts.to(column.type(), Instant.now().truncatedTo(ChronoUnit.MICROS));
        if (now == null) {
            throw new DataException("Cannot mark a delete in stream " + schema.stream() + ": its column " + column
                    + " cannot hold a time. Rename or drop that column.");
        }
        ColumnVector times = new ColumnVector(column, given.size());
        for (int row = 0; row < given.size(); row++) {
            Object time = own < 0 ? null : given.vector(own).get(row);
            if (given.isDelete(row) && (time == null || time.equals(""))) {
                times.set(row, now);
            } else if (own < 0 || !given.vector(own).isAbsent(row)) {
                times.set(row, time);
            }
        }
        ColumnVector[] vectors = Arrays.copyOf(given.vectors(), schema.columns().size());
        vectors[schema.indexOf(COLUMN.name())] = times;
        Columns spelled = own < 0 ? given.withDeletedAtAdded(schema, vectors) : given.with(schema, vectors);
        return batch.with(schema, spelled).withTags(batch.tags());
    }
}
