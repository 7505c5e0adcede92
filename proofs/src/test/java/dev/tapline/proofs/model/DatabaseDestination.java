package dev.tapline.proofs.model;

import dev.tapline.data.Json;
import dev.tapline.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A database's table in a schema of its own. */
public final class DatabaseDestination extends Destination {
    private final Function<String, List<List<String>>> sql;
    private final String schema;
    private final boolean shared;
    private final Target target;

    public DatabaseDestination(Function<String, List<List<String>>> sql, Target target, String schema, boolean shared) {
        this.sql = sql;
        this.target = target;
        this.schema = schema;
        this.shared = shared;
    }

    /** Returns the target's setting {@code tables}. */
    public static Json.Obj tables(boolean shared) {
        return Json.object().with(Item.STREAM, Map.of("shared", shared));
    }

    @Override
    Target target() {
        return target;
    }

    @Override
    boolean isShared() {
        return shared;
    }

    @Override
    List<Item> rows() {
        List<String> columns = sql
                .apply("SELECT column_name FROM information_schema.columns WHERE table_schema = '" + schema
                        + "' AND table_name = '" + Item.STREAM + "' AND column_name IN ('id', 'tick', 'note')")
                .stream()
                .map(row -> row.get(0))
                .toList();
        if (columns.isEmpty()) {
            return List.of();
        }
        return sql.apply("SELECT " + String.join(", ", columns) + " FROM " + schema + "." + Item.STREAM).stream()
                .map(row -> Item.of(column -> columns.contains(column) ? row.get(columns.indexOf(column)) : null))
                .toList();
    }

    @Override
    public void close() {
        target.close();
        var unused = sql.apply("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }
}
