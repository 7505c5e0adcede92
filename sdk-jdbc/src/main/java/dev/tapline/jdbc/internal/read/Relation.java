package dev.tapline.jdbc.internal.read;

import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.TableName;
import java.util.List;
import java.util.Set;

/** A table, view or external table, with all its columns. */
public record Relation(TableName name, boolean isView, List<SourceColumn> columns, List<String> key) {

    /** Leaves out the columns by which the target knows a row again, which mean nothing elsewhere. */
    Relation withoutBookkeeping() {
        Set<String> own = Set.of(OwnNames.SOURCE, OwnNames.TAG);
        return new Relation(
                name,
                isView,
                columns.stream().filter(column -> !own.contains(column.name())).toList(),
                key);
    }
}
