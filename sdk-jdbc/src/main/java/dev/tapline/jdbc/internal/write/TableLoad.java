package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.spi.Load;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Applies one load's steps to a table that can hold them, inside the caller's transaction. */
final class TableLoad {
    /** What parts must share to be loaded together. */
    private record Group(List<String> key, List<String> columns) {}

    private final TargetContext target;
    private final Session session;
    private final Destination destination;
    private final TableName table;
    private final Map<String, SqlType> types;

    private final Load load;
    private final BulkLoader loader;
    private final BulkLoader.Transfer transfer;
    private final List<Load.Part> waiting = new ArrayList<>();
    private TableChanges changes = TableChanges.NONE;
    private boolean isNew;
    private String mark = "";
    private String loadedAt = "";

    TableLoad(TargetContext target, Session session, Load load, Destination destination, Map<String, SqlType> types) {
        this.target = target;
        this.session = session;
        this.destination = destination;
        this.table = destination.table();
        this.types = types;

        this.load = load;
        this.loader = target.loader();
        this.transfer = loader.transfer(session, load, destination);
    }

    /** Takes the table's sources with the load's own among them, and returns them as the load leaves them. */
    TableSources apply(TableSources admitted, boolean created) throws SQLException {
        isNew = created;
        mark = admitted.markOf(load.source());
        if (types.containsKey(destination.options().loadedAt())) {
            // Taken under the ledger's lock, so a later commit of the table never has an earlier time.
            loadedAt = session.inspect(
                    "SELECT TO_CHAR(" + target.dialect().now() + ", 'YYYY-MM-DD HH24:MI:SS.US')",
                    row -> row.next() ? "CAST(" + session.literal(row.getString(1) + "+00") + " AS TIMESTAMPTZ)" : "");
        }
        try {
            TableSources sources = applySteps(admitted);
            transfer.finish();
            return sources;
        } catch (SQLException e) {
            throw transfer.withRow(e);
        }
    }

    private TableSources applySteps(TableSources admitted) throws SQLException {
        TableSources sources = admitted;
        boolean hadNoRows = isNew;

        for (Load.Step step : load.steps()) {
            if (step instanceof Load.Part part && part.rows() > 0) {
                if (!waiting.isEmpty() && !group(part).equals(group(waiting.get(0)))) {
                    flush(Optional.empty());
                }
                waiting.add(part);
            } else if (step instanceof Load.Activate activation) {
                boolean takesOver = sources.isNew(load.source(), activation.version());
                flush(takesOver ? Optional.of(otherVersions(activation)) : Optional.empty());
                if (takesOver) {
                    OptionalLong version = OptionalLong.of(activation.version());
                    // A first load is spared a pass over the rows that it has just added.
                    if (!hadNoRows
                            || !load.parts().stream().map(Load.Part::version).allMatch(version::equals)) {
                        delete(otherVersions(activation));
                    }
                    sources = sources.activated(load.source(), activation.version());
                }
            } else if (step instanceof Scope scope) {
                flush(Optional.empty());
                remove(scope);
            }
        }
        flush(Optional.empty());
        return sources;
    }

    TableChanges changes() {
        return changes;
    }

    /** An upsert leaves alone the columns that its part lacks, so parts with other columns must take turns. */
    private Group group(Load.Part part) {
        return loader.receipt(part).trailer().upsert()
                ? new Group(
                        destination.names(part.schema().key()),
                        loader.receipt(part).stagedColumns(part, destination))
                : new Group(List.of(), List.of());
    }

    /** {@code outgoing} is the condition of the rows that the next step removes, unless these records keep them. */
    private void flush(Optional<String> outgoing) throws SQLException {
        if (waiting.isEmpty()) {
            return;
        }
        List<String> key = group(waiting.get(0)).key();
        Set<String> staged = new HashSet<>();
        waiting.forEach(part -> staged.addAll(loader.receipt(part).stagedColumns(part, destination)));
        Map<String, SqlType> columns = new LinkedHashMap<>(types);
        // A record that comes without the mark of deletion says that its row is not deleted.
        columns.keySet().removeIf(name -> !staged.contains(name) && (key.isEmpty() || !name.equals(Upsert.DELETED_AT)));
        Map<String, String> stamps = new LinkedHashMap<>();
        if (types.containsKey(OwnNames.SOURCE)) {
            stamps.put(OwnNames.SOURCE, mark.isEmpty() ? "NULL" : session.literal(mark));
        }
        if (!loadedAt.isEmpty()) {
            stamps.put(destination.options().loadedAt(), loadedAt);
        }
        StagingTable staging = new StagingTable(session, transfer, table, columns, stamps);
        boolean once = load.source().mayRepeat() && staged.contains(OwnNames.TAG);
        if (key.isEmpty() && !once && outgoing.isPresent() && transfer.needsRoomFirst(key)) {
            delete(outgoing.get());
        }
        if (!key.isEmpty()) {
            boolean sparse =
                    waiting.stream().anyMatch(part -> loader.receipt(part).sparse());
            List<String> masked =
                    sparse ? destination.names(waiting.get(0).schema().names()) : List.of();
            Upsert upsert = new Upsert(staging, key, target.policy(), masked, destination.newestBy());
            changes = changes.plus(upsert.run(waiting, isNew, outgoing));
        } else if (once || !mark.isEmpty() || !loadedAt.isEmpty()) {
            changes = changes.plus(staging.append(waiting, once));
        } else {
            transfer.copy(table.sql(), types, waiting);
            changes = changes.plus(new TableChanges(StagingTable.rows(waiting), 0, 0, 0));
        }
        waiting.clear();
        isNew = false;
    }

    /** Takes any scope but an activation. */
    private void remove(Scope scope) throws SQLException {
        if (scope instanceof Scope.MarkedDeleted marked) {
            String at = session.literal(marked.at().toString().replace('T', ' ').replace("Z", "+00"));
            String stamp = loadedAt.isEmpty()
                    ? ""
                    : ", " + Sql.name(destination.options().loadedAt()) + " = " + loadedAt;
            long rows = session.change("UPDATE " + table.sql() + " SET " + Upsert.DELETED_AT + " = " + at + stamp
                    + " WHERE " + own() + " AND " + Upsert.DELETED_AT + " IS NULL");
            changes = changes.plus(new TableChanges(0, rows, 0, 0));
        } else if (scope instanceof Scope.Tagged tagged) {
            delete(column(OwnNames.TAG, "VARCHAR") + " = " + session.literal(tagged.tag()));
        } else if (scope instanceof Scope.Range range) {
            delete(own() + " AND " + TableContents.condition(range, destination, types));
        } else if (scope instanceof Scope.Located located) {
            String locator = TableContents.locator(target.dialect(), types);
            located.require(delete(own() + " AND " + locator + session.in(located.locators())), table.toString());
        } else {
            delete(own());
        }
    }

    private long delete(String condition) throws SQLException {
        long removed = session.change("DELETE FROM " + table.sql() + " WHERE " + condition);
        changes = changes.plus(TableChanges.deleted(removed));
        return removed;
    }

    private String own() {
        return column(OwnNames.SOURCE, "VARCHAR") + (mark.isEmpty() ? " IS NULL" : " = " + session.literal(mark));
    }

    private String otherVersions(Load.Activate activation) {
        String version = column(OwnNames.VERSION, "BIGINT");
        return own() + " AND (" + version + " <> " + activation.version()
                + (activation.wholeTable() ? " OR " + version + " IS NULL)" : ")");
    }

    /** A column that the table lacks is null in every row. */
    private String column(String name, String type) {
        return types.containsKey(name) ? name : "CAST(NULL AS " + type + ")";
    }
}
