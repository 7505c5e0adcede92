package dev.tapline.td.internal;

import dev.tapline.data.Schema;
import dev.tapline.td.TreasureDataConfig;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.client.Table;
import dev.tapline.td.internal.encode.Layout;
import dev.tapline.td.internal.encode.ValueOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says what loading some streams would do. It only reads. */
record Preview(Api api, LoadOptions options, ValueOptions values) {

    List<String> of(List<Schema> schemas) {
        // A load needs this call too, and unlike those below it cannot take a wrong endpoint's 404 for an answer.
        api.sessions();
        List<String> changes = new ArrayList<>();
        if (!schemas.isEmpty() && api.tableNames(options.database()).isEmpty()) {
            changes.add("Create database " + options.database());
        }
        schemas.forEach(schema -> addChanges(schema, changes));
        return changes;
    }

    private void addChanges(Schema schema, List<String> changes) {
        String name = Destination.tableFor(options, schema.stream());
        String table = options.database() + "." + name;
        Optional<Table> current = api.table(options.database(), name);
        List<String> added = NewColumns.listed(
                Layout.newColumns(List.of(schema), options.keptTypes(current), Table.typesOf(current), values));
        String columns = " (" + String.join(", ", added) + ")";
        if (current.isEmpty()) {
            options.requireCreatable(name);
            changes.add("Create table " + table + columns);
        } else if (options.mode() == TreasureDataConfig.Mode.REPLACE) {
            changes.add("Replace the rows and columns of " + table + columns);
        } else {
            if (options.replaces()) {
                changes.add("Replace the rows of " + table);
            }
            added.forEach(column -> changes.add("Add column " + column + " to " + table));
        }
    }
}
