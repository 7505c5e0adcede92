package dev.tapline.spi;

import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import java.util.Collections;
import java.util.List;

/** One transform after another. */
record Chain(Transform first, Transform second) implements Transform {
    @Override
    public Bound bind(Schema input) {
        Bound before = first.bind(input);
        Bound after = second.bind(before.output());
        return new Bound(after.output(), row -> {
            Row between = before.function().apply(row);
            return between == null ? null : after.function().apply(between);
        });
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
