package dev.tapline.singer.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds one stream's rows under a schema that grows where a record needs it and nothing is lost by it: a field that it
 * does not declare, a null, or a number too large for its column. A bad record leaves the schema as it was.
 */
final class GrowingRow {
    // Pages start small, since there may be many streams with a few rows each.
    private static final int FIRST_PAGE = 16;
    private static final int LARGEST_PAGE = 1_000;

    private record Slot(Column column, CellReader reader, boolean sized) {}

    private final Set<String> undeclared = new HashSet<>();
    // Undeclared columns that have held only null. They are text until a value shows their type.
    private final Set<String> untyped = new HashSet<>();
    private final Map<String, Json> unplaced = new LinkedHashMap<>();
    private final List<Column> changes = new ArrayList<>();
    private Schema schema;
    private Slot[] slots;
    private @Nullable Page page;

    GrowingRow(Schema schema, List<String> undeclaredKeys) {
        this.schema = schema;
        this.slots = slots(schema);
        undeclared.addAll(undeclaredKeys);
        untyped.addAll(undeclaredKeys);
    }

    Schema schema() {
        return schema;
    }

    /** Returns the page of the current record. */
    Page page() {
        if (page == null || page.isFull()) {
            int capacity = page == null ? FIRST_PAGE : Math.min(4 * page.size(), LARGEST_PAGE);
            page = new Page(schema, capacity, this::forget);
        }
        return page;
    }

    /** Sets the scalar that the parser is at if it plainly fits its column, and says whether it did. */
    boolean setPlainly(int position, JsonParser parser, JsonToken token, Lines lines, Page into) throws IOException {
        Slot slot = slots[position];
        ColumnVector cells = into.vectors[position];
        int row = into.size();
        if (token == JsonToken.VALUE_NULL) {
            if (slot.column().nullable()) {
                cells.setNull(row);
            }
            return slot.column().nullable();
        } else if (token.isStructStart() || isGuess(slot.column(), token)) {
            return false;
        } else if (slot.reader().read(parser, token, lines, cells, row)
                && (!slot.sized() || slot.column().type().fits(cells.value(row)))) {
            return true;
        }
        cells.clear(row);
        Object value = Scalars.read(parser, slot.column().type());
        if (value != null) {
            cells.set(row, value);
        }
        return value != null;
    }

    void set(String name, Json value) {
        int position = schema.indexOf(name);
        Object typed = position < 0 || value instanceof Json.Null || undeclared.contains(name)
                ? null
                : Scalars.convert(value, schema.columns().get(position).type());
        if (typed != null) {
            set(position, typed);
        } else {
            unplaced.put(name, value);
            Limits.checkColumns(unplaced.size());
        }
    }

    /** Says whether the current record has a value for this field that its column, if any, does not hold yet. */
    boolean hasUnplaced(String name) {
        return unplaced.containsKey(name);
    }

    /** Finds the columns that the other values need. Follow it with {@link #complete} or {@link #abandon}. */
    Optional<RecordFault> check() {
        if (unplaced.isEmpty()) {
            return Optional.empty();
        }
        changes.clear();
        for (Map.Entry<String, Json> field : unplaced.entrySet()) {
            Column column = column(field.getKey());
            Column needed = holding(column, field.getValue());
            if (needed == null) {
                return Optional.of(RecordFault.notOfType(column));
            } else if (schema.indexOf(column.name()) < 0 || !needed.equals(column)) {
                changes.add(needed);
            }
        }
        return Optional.empty();
    }

    /** Sets the other values, which may take the record to a new page. */
    void complete() {
        if (!unplaced.isEmpty()) {
            place();
        }
    }

    private void place() {
        unplaced.forEach((name, value) -> {
            if (isNewAndUndeclared(name)) {
                undeclared.add(name);
                untyped.add(name);
            }
            if (!(value instanceof Json.Null)) {
                untyped.remove(name);
            }
        });
        if (!changes.isEmpty()) {
            Row plain = page().take(0);
            grow();
            // Columns keep their positions as the schema grows.
            for (int i = 0; i < plain.schema().columns().size(); i++) {
                if (!plain.isAbsent(i)
                        && !unplaced.containsKey(schema.columns().get(i).name())) {
                    set(i, plain.get(i));
                }
            }
        }
        unplaced.forEach((name, value) -> set(
                schema.indexOf(name),
                value instanceof Json.Null
                        ? null
                        : requireNonNull(
                                Scalars.convert(value, schema.column(name).type()))));
        unplaced.clear();
    }

    /** Returns all the values of a bad record. */
    Json.Obj abandon() {
        Map<String, Json> values = new LinkedHashMap<>(page().take(0).toJson().members());
        values.putAll(unplaced);
        unplaced.clear();
        return new Json.Obj(values);
    }

    private void set(int position, @Nullable Object value) {
        Page into = page();
        into.vectors[position].set(into.size(), value);
    }

    @SuppressWarnings("ReferenceEquality")
    private void forget(Page sealed) {
        page = page == sealed ? null : page;
    }

    private static Slot[] slots(Schema schema) {
        return schema.columns().stream()
                .map(column -> new Slot(
                        column,
                        CellReader.of(column.type().kind()),
                        !column.type().equals(Type.of(column.type().kind()))))
                .toArray(Slot[]::new);
    }

    // Text such as "007" is read as a number only where a schema says that it is one.
    private boolean isGuess(Column column, JsonToken token) {
        return !undeclared.isEmpty()
                && (untyped.contains(column.name())
                        || (token == JsonToken.VALUE_STRING
                                && column.type().kind() != Type.Kind.TEXT
                                && undeclared.contains(column.name())));
    }

    private boolean isNewAndUndeclared(String name) {
        return schema.indexOf(name) < 0 && !name.equals(DeletedAt.COLUMN.name());
    }

    private Column column(String name) {
        if (schema.indexOf(name) >= 0) {
            return schema.column(name);
        }
        return isNewAndUndeclared(name) ? Column.of(name, Type.TEXT) : DeletedAt.COLUMN;
    }

    private @Nullable Column holding(Column column, Json value) {
        String name = column.name();
        if (value instanceof Json.Null) {
            return Column.of(name, column.type());
        } else if (isNewAndUndeclared(name) || untyped.contains(name)) {
            return column.withType(Values.typeOf(value));
        } else if (undeclared.contains(name) && !column.type().equals(Type.JSON)) {
            return column.withType(column.type().widen(Values.typeOf(value)));
        }
        Type type = Scalars.holding(column.type(), value);
        return type == null ? null : column.withType(type);
    }

    private void grow() {
        List<Column> columns = new ArrayList<>(schema.columns());
        for (Column column : changes) {
            int position = schema.indexOf(column.name());
            if (position < 0) {
                columns.add(column);
            } else {
                columns.set(position, column);
            }
        }
        schema = new Schema(schema.stream(), columns, schema.key());
        slots = slots(schema);
        page = null;
    }
}
