package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.sql.TransientErrors;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TwoPhaseTarget.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A schema's table {@code tapline_loads}, which says of each load in progress whether it is open, committed or aborted.
 * A database may enforce no key, so whoever reads a status in order to act on it locks the table first. That lock also makes
 * the loads of one schema take turns.
 */
public record Ledger(LedgerDialect dialect, OwnTables own) {

    private static final StoredFormat FORMAT = new StoredFormat("ledger " + OwnNames.LOADS, 1);
    private static final Map<Outcome, String> STATUS =
            Map.of(Outcome.STILL_OPEN, "open", Outcome.COMMITTED, "committed", Outcome.ABORTED, "aborted");
    private static final String NO_SUCH_TABLE = "42P01";
    private static final String OF_RUN = " WHERE pipeline = ? AND run = ?";
    private static final String OF_LOAD = OF_RUN + " AND load_id = ?";

    /** A load's row. Its mode is kept, so that a changed config cannot turn a pending append into a replacement. */
    public record Entry(Outcome status, WriteMode mode) {}

    /**
     * Returns the statements that create what is missing of the two schemas, and of Tapline's own tables.
     *
     * @param earlier another ledger of the same schema, whose place this one takes, with the loads that are pending in it
     */
    public List<String> definitions(Session session, Optional<Ledger> earlier) throws SQLException {
        List<String> statements = new ArrayList<>();
        for (String schema : own.schemas()) {
            // Even with IF NOT EXISTS, creating a schema needs a privilege that most loading users lack.
            if (!dialect.hasSchema(session, schema)) {
                statements.add("CREATE SCHEMA IF NOT EXISTS " + Sql.name(schema));
            }
        }
        Map<String, String> tables = new LinkedHashMap<>();
        Stream.of(TableOrigin.TABLE, ColumnSources.TABLE, TableNotes.TABLE)
                .forEach(side -> tables.put(side.name(), side.columns()));
        tables.put(
                OwnNames.LOADS,
                "format_version SMALLINT NOT NULL,"
                        + " pipeline VARCHAR(32) NOT NULL, run VARCHAR(32) NOT NULL, load_id VARCHAR(64) NOT NULL,"
                        + " load_mode VARCHAR(16) NOT NULL, status VARCHAR(16) NOT NULL, opened_at TIMESTAMP NOT NULL");
        own.existing(session).forEach(tables::remove);
        tables.forEach((name, columns) -> {
            statements.add("CREATE TABLE IF NOT EXISTS " + own.table(name).sql() + " (" + columns + ")");
            statements.addAll(dialect.afterCreatingWithoutKey(own.table(name)));
        });
        if (earlier.isPresent()) {
            OwnTables from = earlier.get().own;
            for (String name : from.existing(session)) {
                String old = from.table(name).sql();
                statements.add("INSERT INTO " + own.table(name).sql() + " SELECT * FROM " + old);
                statements.add("DROP TABLE " + old);
            }
        }
        return statements;
    }

    /** Runs the {@link #definitions}. */
    public boolean create(Session session, Optional<Ledger> earlier) throws SQLException {
        if (earlier.isPresent()) {
            earlier.get().lock(session);
        }
        try {
            session.executeAll(definitions(session, earlier));
            return true;
        } catch (SQLException e) {
            if (TransientErrors.lostARaceToCreate(e)) {
                throw new TransientException("Another run is creating " + table());
            }
            throw e;
        }
    }

    /** Adds an open row for the load, unless it has one. */
    public int open(Session session, Load load, WriteMode mode) throws SQLException {
        if (lockAndFind(session, load).isPresent()) {
            return 0;
        }
        return session.update(
                "INSERT INTO " + table().sql()
                        + " (format_version, pipeline, run, load_id, load_mode, status, opened_at)"
                        + " VALUES (?, ?, ?, ?, ?, 'open', " + dialect.now() + ")",
                FORMAT.version(),
                load.run().pipeline(),
                load.run().run(),
                load.id(),
                mode.name());
    }

    /** Must come first in its transaction, so that the snapshot is taken after the last holder has committed. */
    public Entry lockAndGet(Session session, Load load) throws SQLException {
        return lockAndFind(session, load).orElseThrow(this::noTrace);
    }

    public UnknownOutcomeException noTrace() {
        return new UnknownOutcomeException("the ledger " + table() + " has no row for it. If the target's database or"
                + " schema has been changed since, change it back for one run.");
    }

    public void close(Session session, Load load, Outcome outcome) throws SQLException {
        session.update("UPDATE " + table().sql() + " SET status = '" + STATUS.get(outcome) + "'" + OF_LOAD, key(load));
    }

    public int forget(Session session, Load load) throws SQLException {
        lock(session);
        return session.update("DELETE FROM " + table().sql() + OF_LOAD, key(load));
    }

    /** Also forgets the old rows of killed runs that had no state store, which no later run would come back for. */
    public int forget(Session session, RunId run) throws SQLException {
        lock(session);
        return session.update(
                "DELETE FROM " + table().sql() + OF_RUN + " OR (pipeline = ? AND opened_at < " + dialect.daysAgo(7)
                        + ")",
                run.pipeline(),
                run.run(),
                RunId.NO_PIPELINE);
    }

    public List<RunId> runs(Database database, String pipeline) {
        String query = "SELECT DISTINCT run FROM " + table().sql() + " WHERE pipeline = ?";
        return database.autocommit(
                "read the ledger",
                session -> session.query(query, row -> new RunId(pipeline, row.getString(1)), pipeline));
    }

    private Optional<Entry> lockAndFind(Session session, Load load) throws SQLException {
        lock(session);
        String query = "SELECT * FROM " + table().sql() + OF_LOAD;
        return session.query(query, this::entry, key(load)).stream().findFirst();
    }

    private Entry entry(ResultSet row) throws SQLException {
        FORMAT.check(row.getInt("format_version"));
        String name = row.getString("status");
        Outcome status = STATUS.keySet().stream()
                .filter(outcome -> name.equals(STATUS.get(outcome)))
                .findFirst()
                .orElseThrow(() -> new UnknownOutcomeException("its status in " + table() + " is " + name));
        return new Entry(status, WriteMode.valueOf(row.getString("load_mode")));
    }

    public void lock(Session session) throws SQLException {
        try {
            session.execute(dialect.lock(table()));
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.equals(e.getSQLState())) {
                throw new TransientException("Another run has just moved or dropped " + table());
            }
            throw e;
        }
    }

    private TableName table() {
        return own.table(OwnNames.LOADS);
    }

    private static Object[] key(Load load) {
        return new Object[] {load.run().pipeline(), load.run().run(), load.id()};
    }
}
