package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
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

    private final Session session;
    private final WriteDialect dialect;
    private final Destination destination;
    private final TableName table;
    private final Map<String, SqlType> types;
    private final LoadPolicy policy;
    private final Load load;
    private final BulkLoader loader;
    private final BulkLoader.Transfer transfer;
    private final List<Load.Part> waiting = new ArrayList<>();
    private TableChanges changes = TableChanges.NONE;
    private boolean isNew;
    private String loadedAt = "";

    TableLoad(
            Session session,
            WriteDialect dialect,
            Load load,
            Destination destination,
            Map<String, SqlType> types,
            LoadPolicy policy,
            BulkLoader loader) {
        this.session = session;
        this.dialect = dialect;
        this.destination = destination;
        this.table = destination.table();
        this.types = types;
        this.policy = policy;
        this.load = load;
        this.loader = loader;
        this.transfer = loader.transfer(session, load, destination);
    }

    static boolean wouldReplace(Session session, WriteDialect dialect, TableName table, long version)
            throws SQLException {
        StoredTable stored = StoredTable.read(session, dialect, table);
        String others = stored.columns().containsKey(OwnNames.VERSION)
                ? " WHERE " + OwnNames.VERSION + " IS NULL OR " + OwnNames.VERSION + " <> " + version
                : "";
        return stored.exists() && !stored.feeders(session, table).isActive(version) && table.hasRows(session, others);
    }

    /** Takes the table's sources with the load's own among them, and returns them as the load leaves them. */
    TableSources apply(TableSources admitted, boolean created) throws SQLException {
        isNew = created;
        if (types.containsKey(destination.options().loadedAt())) {
            // Taken under the ledger's lock, so a later commit of the table never has an earlier time.
            loadedAt = session.inspect(
                    "SELECT TO_CHAR(" + dialect.now() + ", 'YYYY-MM-DD HH24:MI:SS.US')",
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
        String mark = sources.markOf(load.source());
        for (Load.Step step : load.steps()) {
            if (step instanceof Load.Part part && part.rows() > 0) {
                if (!waiting.isEmpty() && !group(part).equals(group(waiting.get(0)))) {
                    flush(mark, Optional.empty());
                }
                waiting.add(part);
            } else if (step instanceof Scope scope) {
                flush(
                        mark,
                        scope instanceof Load.Activate next && sources.isNew(load.source(), next.version())
                                ? Optional.of(otherVersions(next, mark))
                                : Optional.empty());
                if (!(scope instanceof Load.Activate activation)) {
                    remove(scope, mark);
                } else if (sources.isNew(load.source(), activation.version())) {
                    OptionalLong version = OptionalLong.of(activation.version());
                    // A first load is spared a pass over the rows that it has just added.
                    if (!hadNoRows
                            || !load.parts().stream()
                                    .allMatch(part -> part.version().equals(version))) {
                        remove(scope, mark);
                    }
                    sources = sources.activated(load.source(), activation.version());
                }
            }
        }
        flush(mark, Optional.empty());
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
    private void flush(String mark, Optional<String> outgoing) throws SQLException {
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
            changes = changes.plus(
                    TableChanges.deleted(session.change("DELETE FROM " + table.sql() + " WHERE " + outgoing.get())));
        }
        if (!key.isEmpty()) {
            boolean sparse =
                    waiting.stream().anyMatch(part -> loader.receipt(part).sparse());
            List<String> masked =
                    sparse ? destination.names(waiting.get(0).schema().names()) : List.of();
            changes = changes.plus(
                    new Upsert(staging, key, policy, masked, destination.newestBy()).run(waiting, isNew, outgoing));
        } else if (once || !mark.isEmpty() || !loadedAt.isEmpty()) {
            changes = changes.plus(staging.append(waiting, once));
        } else {
            transfer.copy(table.sql(), types, waiting);
            changes = changes.plus(new TableChanges(StagingTable.rows(waiting), 0, 0, 0));
        }
        waiting.clear();
        isNew = false;
    }

    /** The one place where a scope becomes a DELETE. A column that the table lacks is null in every row. */
    private void remove(Scope scope, String mark) throws SQLException {
        String own = own(mark);
        String condition = own;
        if (scope instanceof Scope.MarkedDeleted marked) {
            long rows = session.change("UPDATE " + table.sql() + " SET " + Upsert.DELETED_AT + " = "
                    + session.literal(marked.at().toString().replace('T', ' ').replace("Z", "+00"))
                    + (loadedAt.isEmpty()
                            ? ""
                            : ", " + Sql.name(destination.options().loadedAt()) + " = " + loadedAt) + " WHERE " + own
                    + " AND " + Upsert.DELETED_AT + " IS NULL");
            changes = changes.plus(new TableChanges(0, rows, 0, 0));
            return;
        } else if (scope instanceof Scope.Tagged tagged) {
            condition = column(OwnNames.TAG, "VARCHAR") + " = " + session.literal(tagged.tag());
        } else if (scope instanceof Scope.Range range) {
            condition = own + " AND " + TableContents.condition(range, destination, types);
        } else if (scope instanceof Scope.Located located) {
            condition = own + " AND " + TableContents.condition(located, session, dialect, types);
        } else if (scope instanceof Load.Activate activation) {
            condition = otherVersions(activation, mark);
        }
        long removed = session.change("DELETE FROM " + table.sql() + " WHERE " + condition);
        if (scope instanceof Scope.Located located) {
            located.require(removed, table.toString());
        }
        changes = changes.plus(TableChanges.deleted(removed));
    }

    private String own(String mark) {
        return column(OwnNames.SOURCE, "VARCHAR") + (mark.isEmpty() ? " IS NULL" : " = " + session.literal(mark));
    }

    private String otherVersions(Load.Activate activation, String mark) {
        String version = column(OwnNames.VERSION, "BIGINT");
        return own(mark) + " AND (" + version + " <> " + activation.version()
                + (activation.wholeTable() ? " OR " + version + " IS NULL)" : ")");
    }

    private String column(String name, String type) {
        return types.containsKey(name) ? name : "CAST(NULL AS " + type + ")";
    }
}
