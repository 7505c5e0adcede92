package dev.tapline.spi;

import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.internal.ColumnFunction;
import java.util.Collections;
import java.util.List;

/** One transform after another. */
record Chain(Transform first, Transform second) implements Transform {
    @Override
    public Bound bind(Schema input) {
        Bound before = first.bind(input);
        Bound after = second.bind(before.output());
        RowFunction both = row -> {
            Row between = before.function().apply(row);
            return between == null ? null : after.function().apply(row.isDelete() ? between.asDelete() : between);
        };
        return new Bound(
                after.output(),
                before.function() instanceof ColumnFunction a && after.function() instanceof ColumnFunction b
                        ? new ColumnFunction(
                                both, batch -> b.onColumns().apply(a.onColumns().apply(batch)))
                        : both);
    }

    @Override
    public Json.Obj conceal(Json.Obj values) {
        return second.conceal(first.conceal(values));
    }

    @Override
    public Fate fate(String column) {
        Fate between = first.fate(column);
        Fate after = second.fate(between.name());
        return new Fate(after.name(), Collections.max(List.of(between.kind(), after.kind())));
    }
}
