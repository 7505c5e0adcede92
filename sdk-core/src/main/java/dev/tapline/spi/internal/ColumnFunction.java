package dev.tapline.spi.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Row;
import dev.tapline.spi.Transform;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A row function that runs no user's code, with its equal for a whole batch. That keeps the tags, and throws if any row
 * would, whereupon the engine goes row by row to find the bad records.
 *
 * @param filters whether it may leave rows out
 */
public record ColumnFunction(Transform.RowFunction onRow, UnaryOperator<Batch> onColumns, boolean filters)
        implements Transform.RowFunction {
    @Override
    public @Nullable Row apply(Row row) {
        return onRow.apply(row);
    }
}
