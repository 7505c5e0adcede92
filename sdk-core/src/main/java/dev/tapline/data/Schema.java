package dev.tapline.data;

import dev.tapline.data.internal.Limits;
import dev.tapline.internal.text.Names;
import dev.tapline.internal.text.TextTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The immutable shape of a stream's rows: its name, its columns in order, and the columns of its key, if any. */
public final class Schema implements Serializable {
    private final String stream;
    private final List<Column> columns;
    private final List<String> key;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Class<?>[] unchecked;

    /**
     * Makes a schema.
     *
     * @throws DataException if two columns share a name, a key column is missing, or there are too many columns
     */
    public Schema(String stream, List<Column> columns, List<String> key) {
        this.stream = stream;
        this.columns = List.copyOf(columns);
        this.key = List.copyOf(key);
        this.unchecked = columns.stream()
                .map(column ->
                        !column.type().limitsValues() ? column.type().kind().javaClass() : Void.class)
                .toArray(Class<?>[]::new);
        if (columns.size() > Limits.COLUMNS) {
            throw new DataException("Stream " + stream + " is past the limit of " + Limits.COLUMNS + " columns");
        }
        for (Column column : columns) {
            if (positions.put(column.name(), positions.size()) != null) {
                throw new DataException("Stream " + stream + " has two columns named \"" + column.name() + "\"");
            }
        }
        for (String name : key) {
            if (!positions.containsKey(name)) {
                throw new DataException(
                        "Stream " + stream + " lacks its key column \"" + name + "\". " + Names.hint(name, names()));
            }
        }
    }

    /** Returns a schema without a key. */
    public static Schema of(String stream, Column... columns) {
        return new Schema(stream, List.of(columns), List.of());
    }

    /** Reads what {@link #toJson} wrote. */
    public static Schema fromJson(Json json) {
        Json.Obj schema = json.asObject();
        List<Column> columns = schema.listAt("columns").stream()
                .map(Json::asObject)
                .map(column -> new Column(
                        column.get("name").asText(),
                        Type.parse(column.get("type").asText()),
                        column.get("nullable").asBoolean(),
                        column.textAt("native").orElse("")))
                .toList();
        return new Schema(
                schema.get("stream").asText(), columns, schema.get("key").asTexts());
    }

    /** Returns the stream's name. */
    public String stream() {
        return stream;
    }

    /** Returns the columns, in order. */
    public List<Column> columns() {
        return columns;
    }

    /** Returns the columns' names, in order. */
    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** Returns the names of the key's columns, or an empty list. */
    public List<String> key() {
        return key;
    }

    /** Returns a column's position, or -1. */
    public int indexOf(String name) {
        return positions.getOrDefault(name, -1);
    }

    /** Returns a column's position, or throws a {@link ConfigException} that suggests the nearest name. */
    public int require(String name) {
        int position = indexOf(name);
        if (position < 0) {
            throw new ConfigException(
                    "Stream " + stream + " has no column \"" + name + "\". " + Names.hint(name, names()));
        }
        return position;
    }

    /**
     * Returns a column by its name.
     *
     * @throws ConfigException if there is none
     */
    public Column column(String name) {
        return columns.get(require(name));
    }

    /** Returns a copy for a stream of another name. */
    public Schema named(String newStream) {
        return new Schema(newStream, columns, key);
    }

    /**
     * Returns a copy with this key, or with none.
     *
     * @throws DataException if a name is not a column
     */
    public Schema withKey(String... names) {
        return new Schema(stream, columns, List.of(names));
    }

    /** Returns a copy in which the column replaces the one of its name, or else comes last. */
    public Schema with(Column column) {
        List<Column> changed = new ArrayList<>(columns);
        int position = indexOf(column.name());
        if (position < 0) {
            changed.add(column);
        } else {
            changed.set(position, column);
        }
        return new Schema(stream, changed, key);
    }

    /** Returns a copy with only the columns whose names pass the test. */
    public Schema keep(Predicate<String> names) {
        List<Column> kept = columns.stream().filter(c -> names.test(c.name())).toList();
        return kept.size() == columns.size() ? this : new Schema(stream, kept, key);
    }

    /** Returns a schema that holds the rows of both: all their columns, widened where they differ, and the later key. */
    public Schema merge(Schema later) {
        if (equals(later)) {
            return this;
        }
        Map<String, Column> merged = new LinkedHashMap<>();
        Stream.concat(columns.stream(), later.columns.stream())
                .forEach(column -> merged.merge(
                        column.name(),
                        column,
                        (a, b) -> new Column(
                                a.name(),
                                a.type().widen(b.type()),
                                a.nullable() || b.nullable(),
                                a.nativeType().equals(b.nativeType()) ? a.nativeType() : "")));
        return new Schema(stream, List.copyOf(merged.values()), later.key);
    }

    /** Returns Tapline's own exact form, for splits and pending commits. It is not JSON Schema. */
    public Json toJson() {
        List<Json.Obj> described = columns.stream().map(Schema::describe).toList();
        return Json.object().with("stream", stream).with("columns", described).with("key", key);
    }

    private static Json.Obj describe(Column column) {
        Json.Obj json = Json.object()
                .with("name", column.name())
                .with("type", column.type().toString())
                .with("nullable", column.nullable());
        return column.nativeType().isEmpty() ? json : json.with("native", column.nativeType());
    }

    /** Says, cheaply enough for every cell, whether a value's class alone shows that it fits its column. */
    boolean takesAsItIs(int position, @Nullable Object value) {
        return value != null && value.getClass() == unchecked[position];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Schema that
                        && stream.equals(that.stream)
                        && columns.equals(that.columns)
                        && key.equals(that.key));
    }

    @Override
    public int hashCode() {
        return Objects.hash(stream, columns, key);
    }

    /** Returns a table with a line for each column. */
    @Override
    public String toString() {
        return TextTable.format(
                List.of(stream, "type", "notes"),
                columns.stream()
                        .map(c -> List.of(
                                c.name(),
                                c.type().toString(),
                                key.contains(c.name()) ? "key" : c.nullable() ? "" : "not null"))
                        .toList());
    }
}
