package dev.tapline.memory.internal;

import com.fasterxml.jackson.core.TreeNode;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Users' objects as JSON, by the mapping of {@link ObjectsToRows}. */
public final class ObjectsToJson {
    private ObjectsToJson() {}

    /** Returns the items of an iterable, an array, or a JSON array in any form. */
    public static List<?> list(@Nullable Object objects) {
        if (objects instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (objects instanceof Iterable<?> items && !(objects instanceof TreeNode)) {
            return StreamSupport.stream(items.spliterator(), false).toList();
        } else if ((objects instanceof String text ? Json.parse(text) : value(objects)) instanceof Json.Arr array) {
            return array.items();
        }
        throw new DataException("A page's objects must be a list or a JSON array. If the reply wraps them, give"
                + " Page.of the member that holds them.");
    }

    /** Returns an item as JSON. Text is parsed, and stays text if it cannot be. */
    public static Json item(@Nullable Object item) {
        if (!(item instanceof String text)) {
            return value(item);
        }
        return Casts.to(Type.JSON, text) instanceof Json json ? json : Json.of(text);
    }

    public static Json value(@Nullable Object value) {
        if (value == null || value instanceof Json || value instanceof String) {
            return Json.of(value);
        }
        return ExactValues.toJson(ObjectsToRows.takeApart(value, value.getClass()));
    }

    /** Returns the columns that an item's class states, or none if only its values can tell. */
    public static List<Column> columns(@Nullable Object item) {
        if (item == null || item instanceof Json || item instanceof String || item instanceof Map) {
            return List.of();
        }
        return new ObjectsToRows(item.getClass(), List.of()).schema("").get().columns();
    }
}
