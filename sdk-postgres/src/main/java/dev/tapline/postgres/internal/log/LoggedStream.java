package dev.tapline.postgres.internal.log;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.LogTap.Form;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** A log-based stream, with its table as it is now. */
record LoggedStream(CatalogStream stream, Form form, SourceTable table, Source found) {
    /** What a split needs to send a stream's rows, perhaps in another JVM. */
    record Shape(Source source, Form form, int own, List<String> present, List<List<String>> seenTogether) {
        /** Stops the run before a column that may be a hidden one under a new name goes anywhere. */
        void checkColumns(Output out) {
            out.checkColumns(
                    source.stream(),
                    "its table",
                    new LinkedHashSet<>(present),
                    seenTogether.stream().<Set<String>>map(LinkedHashSet::new).toList());
        }

        OptionalLong versionOfRows(long version) {
            return form == Form.SINGER ? OptionalLong.of(version) : OptionalLong.empty();
        }
    }

    List<String> selectedNames() {
        return table.columnNames().stream().filter(stream::isSelected).toList();
    }

    /** Excluding a column that clashes is no way out, since the one that is added would be left out with it. */
    Optional<String> obstacle(boolean publishesGenerated) {
        return table.obstacle(stream, publishesGenerated)
                .or(
                        () -> added(0).stream()
                                .map(SourceColumn::name)
                                .filter(table.columnNames()::contains)
                                .findFirst()
                                .map(
                                        name -> table.name() + " has a column " + name
                                                + ", which is the name of one that its"
                                                + " changes need. Rename it, or load into a table that upserts, without soft deletes."));
    }

    TableLayout layout() {
        return TableLayout.of(this);
    }

    /**
     * Returns the selected columns, whether or not the catalog lists them, and then those that describe a change.
     *
     * @param position what a row of a first load has as its position
     */
    Shape shape(long position) {
        List<String> selected = selectedNames();
        // An old change may have a null where the table no longer allows one.
        List<SourceColumn> columns = found.columns().stream()
                .filter(column -> selected.contains(column.name()))
                .map(column -> found.key().contains(column.name()) ? column : column.asNullable())
                .collect(Collectors.toCollection(ArrayList::new));
        int own = columns.size();
        columns.addAll(added(position));
        return new Shape(
                new Source(found.id(), found.stream(), found.from(), found.setUp(), columns, found.key()),
                form,
                own,
                table.columnNames(),
                List.of(stream.schema().names()));
    }

    private List<SourceColumn> added(long position) {
        SourceColumn deletedAt = constant(DeletedAt.COLUMN, SourceType.TIMESTAMPTZ, "NULL");
        return switch (form) {
            case APPLIED -> List.of();
            case MARKED -> List.of(deletedAt);
            case RECORDS, SINGER ->
                List.of(
                        constant(LogTap.POSITION, SourceType.INT8, Long.toString(position)),
                        constant(LogTap.CHANGE, SourceType.INT8, "1"),
                        deletedAt);
        };
    }

    private static SourceColumn constant(Column column, SourceType type, String sql) {
        return new SourceColumn(column.name(), type, type.toString(), 0, 0, true, sql, sql, false);
    }
}
