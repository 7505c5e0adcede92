package dev.tapline.reconcile.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Digests rows' keys in 64 bits, alike on both sides. Thread-safe. */
final class KeyDigests {
    private final List<CellDigest> columns;

    KeyDigests(Schema schema, TwoPhaseTarget.Contents table) {
        TwoPhaseTarget.Contents.Form asRead = new TwoPhaseTarget.Contents.Form(Type.TEXT, Optional.empty());
        this.columns = schema.key().stream()
                .map(schema::column)
                .map(column -> new CellDigest(column, table.form(column).orElse(asRead)))
                .toList();
    }

    synchronized long[] of(Batch batch) {
        long[] keys = new long[batch.rows().size()];
        for (CellDigest cell : columns) {
            int position = batch.schema().indexOf(cell.name);
            if (position >= 0) {
                ColumnVector values = Columns.of(batch).vector(position);
                Arrays.setAll(keys, row -> keys[row] + (cell.take(values, row) ? cell.high : 0));
            }
        }
        return keys;
    }
}
