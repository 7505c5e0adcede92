package dev.tapline.spi.internal;

import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.Transform;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One transform after another. */
public record Chain(Transform first, Transform second) implements Transform {
    /** A step that says which of the source's columns are one. It goes first, so that every mask covers them all. */
    public interface Leading extends Transform {}

    /** Joins two transforms, with the leading steps of both moved to the front. */
    public static Transform of(Transform first, Transform second) {
        if (steps(second).noneMatch(Leading.class::isInstance)) {
            return new Chain(first, second);
        }
        return Stream.concat(steps(first), steps(second))
                .sorted(Comparator.comparing(step -> !(step instanceof Leading)))
                .reduce(Chain::new)
                .orElseThrow();
    }

    /** Returns the name that the leading steps give one of the source's columns. */
    public static String foldedName(Transform transform, String column) {
        if (transform instanceof Chain chain) {
            return foldedName(chain.second, foldedName(chain.first, column));
        }
        return transform instanceof Leading ? transform.fate(column).name() : column;
    }

    private static Stream<Transform> steps(Transform transform) {
        return transform instanceof Chain chain
                ? Stream.concat(steps(chain.first), steps(chain.second))
                : Stream.of(transform);
    }

    @Override
    public Bound bind(Schema input) {
        Bound before = first.bind(input);
        Bound after = second.bind(before.output());
        RowFunction both = row -> {
            Row between = before.function().apply(row);
            return between == null ? null : after.function().apply(row.isDelete() ? between.asDelete() : between);
        };
        // Once a step has added a value, a filter could no longer tell that a delete's nulls say nothing.
        return new Bound(
                after.output(),
                before.function() instanceof ColumnFunction a && after.function() instanceof ColumnFunction b
                        ? new ColumnFunction(
                                both,
                                batch -> b.onColumns().apply(a.onColumns().apply(batch)),
                                a.filters() || b.filters())
                        : row -> both.apply(Deletes.withoutFiller(row)));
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
