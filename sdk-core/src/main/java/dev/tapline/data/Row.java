package dev.tapline.data;

import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One immutable row, its values bound to a schema by position. A value is null or an instance of its column's {@link
 * Type.Kind#javaClass() class}. A value that the source left out is <em>absent</em>: it reads as null, and {@link
 * #isAbsent} tells the two apart. Byte arrays are shared, not copied, so do not change them.
 */
public final class Row {
    /** A slot that is itself null is absent, so that a new row's array needs no filling. */
    private enum Marker {
        NULL,
        /** The value is among those {@linkplain #leftOut left out}. */
        UNFIT
    }

    private static final Json.Obj NOTHING = Json.object();

    private final Schema schema;
    private final @Nullable Object[] values;
    private final long line;
    private final boolean delete;
    private final Json.Obj leftOut;

    private Row(Schema schema, @Nullable Object[] values, long line, boolean delete) {
        this(schema, values, line, delete, NOTHING);
    }

    private Row(Schema schema, @Nullable Object[] values, long line, boolean delete, Json.Obj leftOut) {
        this.leftOut = leftOut;
        this.schema = schema;
        this.values = values;
        this.line = line;
        this.delete = delete;
    }

    /** Returns a row with one value for each column, checked as by {@link Builder#set}. */
    public static Row of(Schema schema, @Nullable Object... values) {
        if (values.length != schema.columns().size()) {
            throw new DataException(values.length + " values cannot fill the columns " + schema.names());
        }
        Builder row = builder(schema);
        for (int i = 0; i < values.length; i++) {
            row.set(i, values[i]);
        }
        return row.build(0);
    }

    /**
     * Reads what {@link #toJson} wrote. A member that has no column, or no exact form in its column's type, is
     * {@linkplain #leftOut kept aside}. A tap's {@code Batcher} gives the first a column, and makes the second a bad
     * record. Anywhere else, reading such a value throws a {@link DataException}. {@code fromJson(schema,
     * json).as(schema)} drops the members that have no column, and throws at once for a value that does not fit.
     */
    public static Row fromJson(Schema schema, Json.Obj json) {
        Builder row = builder(schema);
        Map<String, Json> rest = new LinkedHashMap<>(json.members());
        for (int i = 0; i < schema.columns().size(); i++) {
            Column column = schema.columns().get(i);
            Json given = rest.get(column.name());
            Object value = given == null || given instanceof Json.Null ? given : Casts.to(column.type(), given);
            if (value != null && (column.nullable() || !(value instanceof Json.Null))) {
                row.set(i, value);
                rest.remove(column.name());
            } else if (given != null) {
                row.values[i] = Marker.UNFIT;
            }
        }
        return new Row(schema, row.values, 0, false, rest.isEmpty() ? NOTHING : new Json.Obj(rest));
    }

    /** Returns the members that {@link #fromJson} found no column for, or that did not fit theirs; none for any other row. */
    public Json.Obj leftOut() {
        return leftOut;
    }

    /** Returns a builder in which every value is absent. */
    public static Builder builder(Schema schema) {
        return new Builder(schema);
    }

    /** Returns the schema that the values are bound to. */
    public Schema schema() {
        return schema;
    }

    /** Returns the line at which this row starts in its source, or 0 where there are no lines. */
    public long line() {
        return line;
    }

    /** Returns the value at a position from 0, or null if it is null or absent. */
    public @Nullable Object get(int position) {
        Object value = values[position];
        if (value == Marker.UNFIT) {
            throw unfit(schema.columns().get(position));
        }
        return value == Marker.NULL ? null : value;
    }

    private DataException unfit(Column column) {
        return new DataException("Column \"" + column.name() + "\" of stream " + schema.stream()
                + (leftOut.find(column.name()).isPresent()
                        ? " has a value that is not of type " + column.type()
                        : " cannot be null")
                + ". Mend the record, or declare the column otherwise.");
    }

    /** Returns a value or null, and throws a {@link ConfigException} if there is no such column. */
    public @Nullable Object get(String column) {
        return get(schema.require(column));
    }

    /** Returns a value as the class of its column's type, such as {@code get("id", Long.class)}. */
    public <T> @Nullable T get(String column, Class<T> as) {
        return as.cast(get(column));
    }

    /** Says whether the source left a value out, so that an update leaves its column alone. */
    public boolean isAbsent(int position) {
        return values[position] == null;
    }

    /** Says whether this record removes the row of its key. False by default. */
    public boolean isDelete() {
        return delete;
    }

    /**
     * Returns this record as a delete, which needs no values but its key's. A table that upserts removes the key's row.
     * Any other target gets the record with the time in {@code _sdc_deleted_at}.
     */
    public Row asDelete() {
        return new Row(schema, values, line, true, leftOut);
    }

    /**
     * Returns a copy with one value changed.
     *
     * @throws ConfigException if there is no such column
     * @throws DataException if the value does not fit it
     */
    public Row with(String column, @Nullable Object value) {
        int position = schema.require(column);
        @Nullable Object[] changed = values.clone();
        changed[position] = checked(schema.columns().get(position), value);
        return new Row(schema, changed, line, delete, leftOut);
    }

    /**
     * Returns this row under another schema. Columns are matched by name and widened where their type is wider;
     * those that this row lacks are absent.
     */
    public Row as(Schema other) {
        Builder row = builder(other);
        for (int i = 0; i < other.columns().size(); i++) {
            Column column = other.columns().get(i);
            int position = schema.indexOf(column.name());
            if (position >= 0 && !isAbsent(position)) {
                Object value = get(position);
                row.set(i, value == null ? null : Values.widen(value, column.type()));
            }
        }
        return new Row(other, row.values, line, delete);
    }

    /** Returns the values that are not absent, by column name. */
    public Json.Obj toJson() {
        Map<String, Json> members = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            if (!isAbsent(i)) {
                String name = schema.columns().get(i).name();
                members.put(
                        name,
                        Values.json(
                                values[i] == Marker.UNFIT ? leftOut.members().get(name) : get(i)));
            }
        }
        return new Json.Obj(members);
    }

    /** Compares schemas, values and whether they are deletes, but not lines. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row that
                && schema.equals(that.schema)
                && delete == that.delete
                && Arrays.deepEquals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        return (delete ? "delete " : "") + toJson();
    }

    private static Object checked(Column column, @Nullable Object given) {
        return Objects.requireNonNullElse(Values.checked(column, given), Marker.NULL);
    }

    /** Builds one row after another under one schema. Not thread-safe. */
    public static final class Builder {
        private final Schema schema;

        private @Nullable Object[] values;

        private Builder(Schema schema) {
            this.schema = schema;
            this.values = new Object[schema.columns().size()];
        }

        /**
         * Sets a value. An {@code Integer} or {@code Short} is taken as a {@code Long}, and a {@code Float}, {@code UUID} or {@code LocalDateTime} as a value of the type that is meant for it.
         *
         * @throws DataException if the value does not fit the column
         */
        public Builder set(int position, @Nullable Object value) {
            values[position] = schema.takesAsItIs(position, value)
                    ? value
                    : checked(schema.columns().get(position), value);
            return this;
        }

        /** Returns the row, in which any value not set is absent, and starts the next one. */
        public Row build(long line) {
            Row row = new Row(schema, values, line, false);
            values = new Object[values.length];
            return row;
        }
    }
}
