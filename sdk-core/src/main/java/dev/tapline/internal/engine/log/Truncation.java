package dev.tapline.internal.engine.log;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.spi.internal.LogTap;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** How a target that only adds records learns that a table has been emptied. */
public final class Truncation {
    private Truncation() {}

    /** Returns a delete without a key, in the columns that the stream's other records arrive in. */
    public static Batch asRecord(Schema output, Instant at, long position, long change) {
        Schema loose = new Schema(
                output.stream(),
                output.columns().stream()
                        .map(column -> Column.of(column.name(), column.type()))
                        .toList(),
                List.of());
        Map<Column, Object> values = Map.of(DeletedAt.COLUMN, at, LogTap.POSITION, position, LogTap.CHANGE, change);
        Row row = Row.of(loose, loose.columns().stream().map(values::get).toArray());
        return DeletedAt.spell(Batch.of(loose, List.of(row.asDelete())));
    }
}
