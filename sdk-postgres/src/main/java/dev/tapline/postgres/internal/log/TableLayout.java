package dev.tapline.postgres.internal.log;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.spi.internal.LogTap.Form;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Enough of a table's catalog entries to notice a change of its rows that the log omits.
 *
 * @param membership changes if the table is dropped, or leaves the publication even for a moment, or that is altered
 * @param attributes the highest number that a column has had
 * @param columns the number and the catalog row's transaction of each column that is or was read, as {@code 3@812}
 * @param files the file of the table, or of each partition, by its oid
 * @param softDeletes whether the destination may have rows that are marked as deleted
 */
record TableLayout(
        String membership,
        List<String> key,
        int attributes,
        Map<String, String> columns,
        Map<String, String> files,
        boolean softDeletes) {
    private static final String UNKNOWN = "0@0";

    static TableLayout of(LoggedStream logged) {
        SourceTable table = logged.table();
        CatalogStream stream = logged.stream();
        Map<String, String> columns = new LinkedHashMap<>();
        table.columns().stream()
                .filter(column -> stream.isSelected(column.name()))
                .forEach(column -> columns.put(column.name(), column.number() + "@" + column.changedBy()));
        Map<String, String> files = new LinkedHashMap<>();
        table.parts().forEach(part -> files.put(part.oid(), part.file() + "@" + part.link()));
        return new TableLayout(
                table.membership(), stream.key(), table.attributes(), columns, files, logged.form() == Form.MARKED);
    }

    /** Remembers that columns which are no longer read were once, since the destination still has their values. */
    TableLayout after(TableLayout earlier) {
        Map<String, String> all = new LinkedHashMap<>();
        earlier.columns.keySet().forEach(name -> all.put(name, UNKNOWN));
        all.putAll(columns);
        return new TableLayout(membership, key, attributes, all, files, softDeletes);
    }

    /** Returns a layout that is outdated for as long as this column is read. */
    TableLayout lacking(String column) {
        Map<String, String> all = new LinkedHashMap<>(columns);
        all.put(column, UNKNOWN);
        return new TableLayout(membership, key, attributes, all, files, softDeletes);
    }

    /** Returns a layout that is outdated, since it has had rows of a partition that has gone. */
    TableLayout withLost(String partition) {
        Map<String, String> all = new LinkedHashMap<>(files);
        all.put(partition, UNKNOWN);
        return new TableLayout(membership, key, attributes, columns, all, softDeletes);
    }

    /** Says whether a later layout reads columns that this one does not. */
    boolean lacksColumnsOf(TableLayout later) {
        return !columns.keySet().containsAll(later.columns.keySet());
    }

    /** Says why a table that was loaded in this layout must be loaded again, if it must. */
    Optional<String> outdatedBy(LoggedStream stream) {
        SourceTable table = stream.table();
        TableLayout now = of(stream);
        boolean rewritten = !now.files.entrySet().containsAll(files.entrySet());
        if (!now.key.equals(key)) {
            return Optional.of("its key has changed");
        } else if (softDeletes && !now.softDeletes) {
            return Optional.of("it no longer keeps deleted rows");
        } else if (table.isPartitioned()
                && (rewritten
                        || table.parts().stream()
                                .anyMatch(part -> !part.isWhollyLogged() && !files.containsKey(part.oid())))) {
            return Optional.of("a partition has been attached, detached, truncated or rewritten");
        }
        return table.columns().stream()
                .filter(column -> now.columns.containsKey(column.name()))
                .filter(column -> !isInTheLog(column, now, rewritten)
                        || (!columns.containsKey(column.name()) && hasLostNewColumn(table)))
                .findFirst()
                .map(column -> "its column " + column.name() + " has values that are not in the log");
    }

    /** The log names columns, and one that came and went may have had the name of one that is there now. */
    private boolean hasLostNewColumn(SourceTable table) {
        return table.columns().stream()
                        .filter(column -> column.number() > attributes)
                        .count()
                < table.attributes() - attributes;
    }

    private boolean isInTheLog(SourceTable.Attribute column, TableLayout now, boolean rewritten) {
        String before = columns.get(column.name());
        if (before == null) {
            return column.number() > attributes && !column.filled() && !rewritten;
        }
        return before.startsWith(column.number() + "@")
                && (!rewritten || before.equals(now.columns.get(column.name())));
    }
}
