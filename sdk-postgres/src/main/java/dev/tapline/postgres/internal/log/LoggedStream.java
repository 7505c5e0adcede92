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

    TableLayout layout() {
        return TableLayout.of(table, stream);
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
        if (form == Form.RECORDS || form == Form.SINGER) {
            columns.add(constant(LogTap.POSITION, SourceType.INT8, Long.toString(position)));
            columns.add(constant(LogTap.CHANGE, SourceType.INT8, "1"));
        }
        if (form != Form.APPLIED) {
            columns.add(constant(DeletedAt.COLUMN, SourceType.TIMESTAMPTZ, "NULL"));
        }
        return new Shape(
                new Source(found.id(), found.stream(), found.from(), found.setUp(), columns, found.key()),
                form,
                own,
                table.columnNames(),
                List.of(stream.schema().names()));
    }

    private static SourceColumn constant(Column column, SourceType type, String sql) {
        return new SourceColumn(column.name(), type, type.toString(), 0, 0, true, sql, sql, false);
    }
}
