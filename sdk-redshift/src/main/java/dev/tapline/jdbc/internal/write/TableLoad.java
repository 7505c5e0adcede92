package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.redshift.internal.copy.Copier;
import dev.tapline.spi.Load;
import dev.tapline.spi.Scope;
import dev.tapline.spi.SourceStream;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies one load's steps to a table that can hold them, inside the caller's transaction. */
public final class TableLoad {
    /** What parts must share to be loaded together. */
    private record Group(List<String> key, List<String> columns) {}

    private final Session session;
    private final Destination destination;
    private final TableName table;
    private final Map<String, SqlType> types;
    private final LoadPolicy policy;
    private final Copier copier;
    private final List<Load.Part> waiting = new ArrayList<>();
    private TableChanges changes = TableChanges.NONE;

    TableLoad(Session session, Destination destination, Map<String, SqlType> types, LoadPolicy policy, Copier copier) {
        this.session = session;
        this.destination = destination;
        this.table = destination.table();
        this.types = types;
        this.policy = policy;
        this.copier = copier;
    }

    public static boolean wouldReplace(Session session, TableName table, long version) throws SQLException {
        StoredTable stored = StoredTable.read(session, table);
        String others = stored.columns().containsKey(Identifiers.VERSION)
                ? " WHERE " + Identifiers.VERSION + " IS NULL OR " + Identifiers.VERSION + " <> " + version
                : "";
        return stored.exists() && !stored.feeders(session, table).isActive(version) && table.hasRows(session, others);
    }

    /** Takes the table's sources with the load's own among them, and returns them as the load leaves them. */
    TableSources apply(Load load, TableSources admitted) throws SQLException {
        TableSources sources = admitted;
        String mark = sources.markOf(load.source());
        for (Load.Step step : load.steps()) {
            if (step instanceof Load.Part part && part.rows() > 0) {
                if (!waiting.isEmpty() && !group(part).equals(group(waiting.get(0)))) {
                    flush(load.source(), mark);
                }
                waiting.add(part);
            } else if (step instanceof Scope scope) {
                flush(load.source(), mark);
                if (!(scope instanceof Load.Activate activation)) {
                    remove(scope, mark);
                } else if (sources.isNew(load.source(), activation.version())) {
                    remove(scope, mark);
                    sources = sources.activated(load.source(), activation.version());
                }
            }
        }
        flush(load.source(), mark);
        return sources;
    }

    TableChanges changes() {
        return changes;
    }

    /** An upsert leaves alone the columns that its part lacks, so parts with other columns must take turns. */
    private Group group(Load.Part part) {
        return Receipt.of(part).upsert()
                ? new Group(destination.names(part.schema().key()), destination.stagedColumns(part))
                : new Group(List.of(), List.of());
    }

    private void flush(SourceStream source, String mark) throws SQLException {
        if (waiting.isEmpty()) {
            return;
        }
        List<String> key = group(waiting.get(0)).key();
        Set<String> staged = new HashSet<>();
        waiting.forEach(part -> staged.addAll(destination.stagedColumns(part)));
        Map<String, SqlType> columns = new LinkedHashMap<>(types);
        // A record that comes without the mark of deletion says that its row is not deleted.
        columns.keySet().removeIf(name -> !staged.contains(name) && (key.isEmpty() || !name.equals(Upsert.DELETED_AT)));
        StagingTable staging = new StagingTable(
                table,
                columns,
                Optional.of(mark.isEmpty() ? "NULL" : Sql.literal(mark))
                        .filter(sql -> types.containsKey(Identifiers.SOURCE)));
        boolean once = source.mayRepeat() && staged.contains(Identifiers.TAG);
        if (!key.isEmpty()) {
            boolean sparse = waiting.stream().anyMatch(part -> Receipt.of(part).sparse());
            List<String> masked =
                    sparse ? destination.names(waiting.get(0).schema().names()) : List.of();
            changes = changes.plus(new Upsert(staging, key, policy, masked).run(session, copier, waiting));
        } else if (once || !mark.isEmpty()) {
            changes = changes.plus(staging.append(session, copier, waiting, once));
        } else {
            copier.copy(table.sql(), types, waiting);
            changes = changes.plus(
                    new TableChanges(waiting.stream().mapToLong(Load.Part::rows).sum(), 0, 0, 0));
        }
        waiting.clear();
    }

    /** The one place where a scope becomes a DELETE. A column that the table lacks is null in every row. */
    private void remove(Scope scope, String mark) throws SQLException {
        String own = column(Identifiers.SOURCE, "VARCHAR") + (mark.isEmpty() ? " IS NULL" : " = " + Sql.literal(mark));
        String condition = own;
        if (scope instanceof Scope.Tagged tagged) {
            condition = column(Identifiers.TAG, "VARCHAR") + " = " + Sql.literal(tagged.tag());
        } else if (scope instanceof Load.Activate activation) {
            String version = column(Identifiers.VERSION, "BIGINT");
            condition = own + " AND (" + version + " <> " + activation.version()
                    + (activation.wholeTable() ? " OR " + version + " IS NULL)" : ")");
        }
        changes = changes.plus(
                TableChanges.deleted(session.change("DELETE FROM " + table.sql() + " WHERE " + condition)));
    }

    private String column(String name, String type) {
        return types.containsKey(name) ? name : "CAST(NULL AS " + type + ")";
    }
}
