package dev.tapline.jdbc.internal.write;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.ledger.ColumnSources;
import dev.tapline.jdbc.internal.write.ledger.Ledger;
import dev.tapline.jdbc.internal.write.ledger.TableNotes;
import dev.tapline.jdbc.internal.write.ledger.TableOrigin;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.spi.Load;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TableSources;
import dev.tapline.spi.TwoPhaseTarget.Outcome;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;

/** One attempt to commit a load: a transaction that shapes the table, loads the rows and closes the ledger's row. */
final class LoadCommit {
    /** What the attempts at one load have done, kept across them, since one whose reply is lost may have landed. */
    static final class Effects {
        final Set<String> notes = new CopyOnWriteArraySet<>();
        volatile TableChanges rows = TableChanges.NONE;
    }

    private final Load load;
    private final Routing routing;
    private final TableName table;
    private final LoadPolicy policy;
    private final Ledger ledger;
    private final WriteDialect dialect;
    private final BulkLoader loader;
    private final Effects effects;
    private boolean keysAreLifted;

    LoadCommit(
            Load load, Routing routing, LoadPolicy policy, WriteDialect dialect, BulkLoader loader, Effects effects) {
        this.load = load;
        this.routing = routing;
        this.table = routing.table(load.stream());
        this.policy = policy;
        this.ledger = new Ledger(dialect, table.schema());
        this.dialect = dialect;
        this.loader = loader;
        this.effects = effects;
    }

    void run(Database database) {
        String action = "load " + table;
        try {
            List<TableChange> first = database.transaction(action, this::tryLoad);
            if (first.isEmpty()) {
                return;
            }
            database.autocommit(action, session -> {
                for (TableChange change : first) {
                    change.run(session);
                    change.note().ifPresent(effects.notes::add);
                }
                return true;
            });
            if (!database.transaction(action, this::tryLoad).isEmpty()) {
                throw new TransientException("Cannot " + action + ": something else is changing its columns");
            }
        } finally {
            if (keysAreLifted) {
                restoreKeys(database);
            }
        }
    }

    /** A key that stays lifted costs speed and no row, so it does not change the load's outcome. */
    private void restoreKeys(Database database) {
        String action = "put back a key of " + table;
        try {
            database.autocommit(action, session -> {
                StoredTable stored = StoredTable.read(session, dialect, table);
                for (Json.Obj key : stored.notes().liftedKeys()) {
                    if (stored.structure().isMissing(key)) {
                        session.execute(stored.structure().restoration(key));
                    }
                }
                return true;
            });
            database.transaction(action, session -> {
                ledger.lock(session);
                TableNotes.of(session, table).withLifted(List.of()).save(session, table);
                return true;
            });
        } catch (TaplineException e) {
            effects.notes.add(e.getMessage() + ". The table's next load tries again.");
        }
    }

    /** Loads the rows, or else returns the changes that must first be made outside a transaction. */
    private List<TableChange> tryLoad(Session session) throws SQLException {
        Ledger.Entry entry = ledger.lockAndGet(session, load);
        StoredTable stored = StoredTable.read(session, dialect, table);
        keysAreLifted |= !stored.notes().liftedKeys().isEmpty();
        if (entry.status() == Outcome.ABORTED) {
            throw new DataException("Cannot load " + table + ": the load was refused and dropped earlier");
        } else if (entry.status() == Outcome.COMMITTED) {
            return List.of();
        }
        Destination destination = Destination.of(
                routing,
                load.schema().orElseGet(() -> Schema.of(load.stream())),
                stored.keptColumns(entry.mode()).keySet());
        TableSources known = entry.mode().replaces() ? TableSources.NONE : stored.feeders(session, table);
        TableSources sources = known.admit(load.source(), known.isReplacedBy(load), destination.rules(policy));
        TableShape shape = TableShape.measured(
                dialect,
                destination,
                policy,
                loader,
                load,
                !sources.markOf(load.source()).isEmpty());
        List<TableChange> changes = shape.plan(session, stored, entry.mode());
        List<TableChange> first =
                changes.stream().filter(change -> !change.transactional()).toList();
        if (!first.isEmpty()) {
            noteLiftedKeys(session, stored.notes(), first);
            return first;
        }
        long replaced =
                entry.mode().replaces() && stored.exists() ? session.number("SELECT COUNT(*) FROM " + table.sql()) : 0;
        for (TableChange change : changes) {
            change.run(session);
        }
        boolean created = shape.creates(stored, entry.mode());
        if (created) {
            TableOrigin.save(session, table, load.stream());
        }
        (created ? ColumnSources.NONE : stored.sources()).save(session, destination);
        if (created || stored.exists()) {
            Map<String, SqlType> columns = dialect.columns(session, table);
            shape.requireRoom(columns);
            TableLoad rows = new TableLoad(session, dialect, load, destination, columns, policy, loader);
            TableNotes notes = (created ? TableNotes.NONE : stored.notes()).with(rows.apply(sources, created));
            if (created || !notes.equals(stored.notes())) {
                notes.save(session, table);
            }
            effects.rows = rows.changes().plus(TableChanges.deleted(replaced));
        }
        ledger.close(session, load, Outcome.COMMITTED);
        changes.forEach(change -> change.note().ifPresent(effects.notes::add));
        return List.of();
    }

    /** The note is committed before a key is lifted, so that the run after a killed one can put it back. */
    private void noteLiftedKeys(Session session, TableNotes notes, List<TableChange> changes) throws SQLException {
        List<Json.Obj> keys = Stream.concat(
                        notes.liftedKeys().stream(), changes.stream().flatMap(change -> change.lifted().stream()))
                .distinct()
                .toList();
        if (!keys.isEmpty()) {
            notes.withLifted(keys).save(session, table);
            keysAreLifted = true;
        }
    }
}
