package dev.tapline.data;

import java.util.List;
import java.util.OptionalLong;

/**
 * Rows of one schema, in order. A batch without rows announces its schema, so that the table is created.
 *
 * @param source names where the rows came from, such as a file, for errors and the report; may be empty
 * @param version the table version that the rows belong to, where the tap uses Singer's ACTIVATE_VERSION
 * @param tags one for each row, for a table to keep out of sight beside it; or none. The engine sets them.
 */
public record Batch(Schema schema, List<Row> rows, String source, OptionalLong version, List<String> tags) {
    public Batch {
        rows = List.copyOf(rows);
        tags = List.copyOf(tags);
        for (Row row : rows) {
            if (!row.schema().equals(schema)) {
                throw new DataException("A batch of " + schema.stream() + schema.columns() + " cannot hold a row of "
                        + row.schema().stream() + row.schema().columns());
            }
        }
    }

    /** Makes a batch without tags, as a tap does. */
    public Batch(Schema schema, List<Row> rows, String source, OptionalLong version) {
        this(schema, rows, source, version, List.of());
    }

    public static Batch of(Schema schema, List<Row> rows) {
        return new Batch(schema, rows, "", OptionalLong.empty());
    }

    /** Returns other rows from the same source and version. */
    public Batch with(Schema otherSchema, List<Row> otherRows) {
        return new Batch(otherSchema, otherRows, source, version);
    }

    public Batch withTags(List<String> ofEachRow) {
        return new Batch(schema, rows, source, version, ofEachRow);
    }

    /** Describes one of these rows as a bad record; {@code column} is empty if the fault is in the whole row. */
    public BadRecord bad(Row row, String column, String reason) {
        return new BadRecord(schema.stream(), source, row.line(), column, reason, schema.key(), row.toJson());
    }
}
