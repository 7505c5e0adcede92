package dev.tapline.singer;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.singer.internal.FlatShape;
import dev.tapline.singer.internal.Scalars;
import dev.tapline.spi.Transform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Transforms that turn the fields of JSON columns into columns named {@code parent__child}, for any tap. The parent
 * column stays, and holds whatever has no column of its own. A field of the wrong type makes a bad record. For an
 * outside tap, {@link SingerOptions#withFlattening} does this from its SCHEMA messages.
 */
public final class Flattening {
    private Flattening() {}

    /** Flattens, to this many levels, the objects whose fields the catalog's schemas describe. */
    public static Transform toDepth(int depth, Catalog catalog) {
        SingerOptions options = SingerOptions.defaults().withFlattening(depth);
        Map<String, Json.Obj> schemas = new HashMap<>();
        for (CatalogStream entry : catalog.streams()) {
            schemas.put(entry.name(), entry.toJson().objectAt("schema"));
            schemas.put(entry.id(), entry.toJson().objectAt("schema"));
        }
        return input -> bind(input, schemas.getOrDefault(input.stream(), Json.object()), options);
    }

    /** Flattens these fields of a JSON column, in every stream that has it, where no catalog describes them. */
    public static Transform of(String column, Column... fields) {
        Json.Obj schema = Json.object().with("properties", Map.of(column, JsonSchema.of(Schema.of(column, fields))));
        return input -> bind(input, schema, SingerOptions.defaults().withFlattening(1));
    }

    private static Transform.Bound bind(Schema input, Json.Obj jsonSchema, SingerOptions options) {
        FlatShape flat = FlatShape.of(input, jsonSchema, options.flatteningDepth(), options.flattenedNameLimit());
        if (flat.nests().isEmpty()) {
            return new Transform.Bound(input, row -> row);
        }
        List<Column> columns = new ArrayList<>(flat.schema().columns());
        flat.nests().keySet().forEach(parent -> columns.add(Column.of(parent, Type.JSON)));
        Schema output = new Schema(input.stream(), columns, input.key());
        return new Transform.Bound(output, row -> flatten(row, flat, output));
    }

    private static Row flatten(Row row, FlatShape flat, Schema output) {
        Row.Builder result = Row.builder(output);
        for (int i = 0; i < row.schema().columns().size(); i++) {
            String name = row.schema().columns().get(i).name();
            FlatShape.Nest nest = flat.nests().get(name);
            if (!row.isAbsent(i) && nest == null) {
                result.set(output.indexOf(name), row.get(i));
            } else if (!row.isAbsent(i) && nest != null) {
                nest.spread(
                                Json.of(row.get(i)),
                                (leaf, value) -> result.set(output.indexOf(leaf), typed(value, output.column(leaf))))
                        .ifPresent(rest -> result.set(output.indexOf(name), rest));
            }
        }
        return result.build(row.line());
    }

    private static @Nullable Object typed(Json value, Column column) {
        if (value instanceof Json.Null) {
            return null;
        }
        Object typed = Scalars.convert(value, column.type());
        if (typed == null) {
            throw new DataException("the value for " + column.name() + " is not a valid " + column.type() + ".");
        }
        return typed;
    }
}
