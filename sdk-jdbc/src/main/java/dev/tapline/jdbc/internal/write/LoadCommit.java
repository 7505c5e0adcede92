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
import dev.tapline.jdbc.internal.write.routing.Hooks;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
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

    /** What a load makes of its table as that is now. */
    private record Plan(
            StoredTable stored,
            Destination destination,
            TableSources sources,
            TableShape shape,
            List<TableChange> changes) {
        List<TableChange> outsideTransaction() {
            return changes.stream().filter(change -> !change.transactional()).toList();
        }
    }

    private final TargetContext target;
    private final Load load;
    private final Ledger ledger;
    private final Effects effects;
    private final TableName table;
    private final Hooks hooks;
    private boolean keysAreLifted;

    LoadCommit(TargetContext target, Load load, Ledger ledger, Effects effects) {
        this.target = target;
        this.load = load;
        this.ledger = ledger;
        this.effects = effects;
        this.table = target.routing().table(load.stream());
        this.hooks = target.routing().options(load.stream()).hooks();
    }

    void run() {
        Database database = target.database();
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
                StoredTable stored = StoredTable.read(session, target.dialect(), table);
                for (Json.Obj key : stored.notes().liftedKeys()) {
                    if (stored.structure().isMissing(key)) {
                        session.execute(stored.structure().restoration(key));
                    }
                }
                return true;
            });
            database.transaction(action, session -> {
                ledger.lock(session);
                TableNotes.of(session, ledger.own(), table)
                        .withLifted(List.of())
                        .save(session, ledger.own(), table);
                return true;
            });
        } catch (TaplineException e) {
            effects.notes.add(e.getMessage() + ". The table's next load tries again.");
        }
    }

    /** Loads the rows, or else returns the changes that must first be made outside a transaction. */
    private List<TableChange> tryLoad(Session session) throws SQLException {
        Ledger.Entry entry = ledger.lockAndGet(session, load);
        StoredTable stored = StoredTable.read(session, target.dialect(), table);
        keysAreLifted |= !stored.notes().liftedKeys().isEmpty();
        if (entry.status() == Outcome.ABORTED) {
            throw new DataException("Cannot load " + table + ": the load was refused and dropped earlier");
        } else if (entry.status() == Outcome.COMMITTED) {
            return List.of();
        }
        Plan plan = plan(session, stored, entry.mode());
        if (!plan.outsideTransaction().isEmpty()) {
            noteLiftedKeys(session, stored.notes(), plan.outsideTransaction());
            return plan.outsideTransaction();
        }
        if (stored.exists() && runHook(session, Hooks.BEFORE, hooks.before())) {
            // It may have changed the table. This transaction must now either load the rows or be rolled back.
            plan = plan(session, StoredTable.read(session, target.dialect(), table), entry.mode());
            if (!plan.outsideTransaction().isEmpty()) {
                throw new DataException(
                        "Cannot load " + table + ": " + Hooks.BEFORE + " leaves it with a column that is too narrow");
            }
        }
        apply(session, plan, entry.mode(), !stored.exists());
        ledger.close(session, load, Outcome.COMMITTED);
        plan.changes().forEach(change -> change.note().ifPresent(effects.notes::add));
        return List.of();
    }

    private Plan plan(Session session, StoredTable stored, WriteMode mode) throws SQLException {
        Schema schema = load.schema().orElseGet(() -> Schema.of(load.stream()));
        Destination destination = Destination.of(
                target.routing(), schema, stored.keptColumns(mode).keySet());
        TableSources known = mode.replaces() ? TableSources.NONE : stored.feeders(session);
        TableSources sources = known.admit(load.source(), known.isReplacedBy(load), destination.rules(target.policy()));
        TableShape shape = new TableShape(target.dialect(), target.policy(), destination, stored, mode);
        shape.measure(target.loader(), load, !sources.markOf(load.source()).isEmpty());
        return new Plan(stored, destination, sources, shape, shape.plan(session));
    }

    private void apply(Session session, Plan plan, WriteMode mode, boolean hookIsDue) throws SQLException {
        StoredTable stored = plan.stored();
        long replaced = mode.replaces() && stored.exists() ? session.number("SELECT COUNT(*) FROM " + table.sql()) : 0;
        for (TableChange change : plan.changes()) {
            change.run(session);
        }
        boolean created = plan.shape().creates();
        if (!created && !stored.exists()) {
            return;
        } else if (created) {
            TableOrigin.save(session, ledger.own(), table, load.stream());
        }
        (created ? ColumnSources.NONE : stored.sources()).save(session, ledger.own(), plan.destination());
        boolean hooked = hookIsDue && runHook(session, Hooks.BEFORE, hooks.before());
        Map<String, SqlType> columns = target.dialect().columns(session, table);
        if (hooked && columns.isEmpty()) {
            throw new DataException("Cannot load " + table + ": " + Hooks.BEFORE
                    + " has dropped it. To make it anew in each run, use the mode recreate.");
        }
        plan.shape().requireRoom(columns);
        TableLoad rows = new TableLoad(target, session, load, plan.destination(), columns);
        TableNotes notes =
                (created ? TableNotes.NONE : stored.notes()).with(rows.apply(plan.sources(), created && !hooked));
        if (created || !notes.equals(stored.notes())) {
            notes.save(session, ledger.own(), table);
        }
        runHook(session, Hooks.AFTER, hooks.after());
        effects.rows = rows.changes().plus(TableChanges.deleted(replaced));
    }

    /** Says whether there was anything to run. */
    private boolean runHook(Session session, String name, List<String> statements) throws SQLException {
        for (String statement : statements) {
            try {
                session.execute(statement);
            } catch (SQLException e) {
                String said = String.valueOf(e.getMessage());
                String shown = hooks.hide(said);
                throw new SQLException(
                        "its " + name + " failed: " + shown, e.getSQLState(), shown.equals(said) ? e : null);
            }
        }
        return !statements.isEmpty();
    }

    /** The note is committed before a key is lifted, so that the run after a killed one can put it back. */
    private void noteLiftedKeys(Session session, TableNotes notes, List<TableChange> changes) throws SQLException {
        List<Json.Obj> keys = Stream.concat(
                        notes.liftedKeys().stream(), changes.stream().flatMap(change -> change.lifted().stream()))
                .distinct()
                .toList();
        if (!keys.isEmpty()) {
            notes.withLifted(keys).save(session, ledger.own(), table);
            keysAreLifted = true;
        }
    }
}
