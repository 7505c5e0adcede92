package dev.tapline.data;

import dev.tapline.data.internal.Columns;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one schema, in order, and immutable. A batch without rows announces its schema, so that the table is created.
 * Tapline's own connectors pass it on as typed columns, and {@link #rows} is a view of those.
 */
public final class Batch {
    private final Columns columns;
    private final String source;
    private final OptionalLong version;
    private final List<String> tags;

    /**
     * Makes a batch with {@linkplain #tags tags}.
     *
     * @throws DataException if a row has another schema
     */
    public Batch(Schema schema, List<Row> rows, String source, OptionalLong version, List<String> tags) {
        this.columns = rows instanceof Columns given && given.schema().equals(schema)
                ? given
                : new Columns(schema, requireSchema(schema, List.copyOf(rows)));
        this.source = source;
        this.version = version;
        this.tags = List.copyOf(tags);
    }

    /**
     * Makes a batch without tags, as a tap does.
     *
     * @throws DataException if a row has another schema
     */
    public Batch(Schema schema, List<Row> rows, String source, OptionalLong version) {
        this(schema, rows, source, version, List.of());
    }

    /**
     * Returns a batch without a source, version or tags.
     *
     * @throws DataException if a row has another schema
     */
    public static Batch of(Schema schema, List<Row> rows) {
        return new Batch(schema, rows, "", OptionalLong.empty());
    }

    /** Returns the schema of every row. */
    public Schema schema() {
        return columns.schema();
    }

    /** Returns the rows, unmodifiable. A row may be kept, and holds no more memory than its own values. */
    public List<Row> rows() {
        return columns;
    }

    /** Names where the rows came from, such as a file, for errors and the report. Empty by default. */
    public String source() {
        return source;
    }

    /** Returns the table version that the rows belong to, where the tap uses Singer's ACTIVATE_VERSION. */
    public OptionalLong version() {
        return version;
    }

    /** Returns a tag for each row, for a table to keep out of sight beside it; or none. The engine sets them. */
    public List<String> tags() {
        return tags;
    }

    /** Says whether any row {@linkplain Row#isDelete is a delete}. */
    public boolean hasDeletes() {
        return columns.hasDeletes();
    }

    /**
     * Returns other rows from the same source and version, without tags.
     *
     * @throws DataException if a row has another schema
     */
    public Batch with(Schema otherSchema, List<Row> otherRows) {
        return new Batch(otherSchema, otherRows, source, version);
    }

    /** Returns the same rows with other {@linkplain #tags tags}. */
    public Batch withTags(List<String> ofEachRow) {
        return new Batch(schema(), columns, source, version, ofEachRow);
    }

    /** Describes one of these rows as a bad record; {@code column} is empty if the fault is in the whole row. */
    public BadRecord bad(Row row, String column, String reason) {
        return new BadRecord(schema().stream(), source, row.line(), column, reason, schema().key(), row.toJson());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Batch that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return schema().stream() + rows();
    }

    private List<Object> parts() {
        return List.of(schema(), rows(), source, version, tags);
    }

    private static List<Row> requireSchema(Schema schema, List<Row> rows) {
        for (Row row : rows) {
            if (!row.schema().equals(schema)) {
                throw new DataException("A batch of " + schema.stream() + schema.columns() + " cannot hold a row of "
                        + row.schema().stream() + row.schema().columns());
            }
        }
        return rows;
    }
}
