package dev.tapline.postgres.internal.log;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.jdbc.internal.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A replication slot as the server has it now.
 *
 * @param reader the server's process that holds it, or 0
 * @param confirmed below this, the server has forgotten the changes
 * @param restart from this on, the server keeps its log for the slot
 */
record Slot(String name, boolean suitable, boolean invalidated, int reader, long confirmed, long restart) {
    static final String START_OVER = " To load the tables again, call Sync.reset and then sync.";

    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 10;

    static Optional<Slot> find(Session session, String name) throws SQLException {
        return session
                .query(
                        "SELECT plugin = 'pgoutput' AND database = current_database() AND NOT temporary,"
                                + " wal_status = 'lost' OR to_json(s) ->> 'invalidation_reason' IS NOT NULL, active_pid,"
                                + " confirmed_flush_lsn - '0/0', restart_lsn - '0/0' FROM pg_replication_slots s WHERE slot_name = ?",
                        row -> new Slot(
                                name,
                                row.getBoolean(1),
                                row.getBoolean(2),
                                row.getInt(3),
                                row.getLong(4),
                                row.getLong(5)),
                        name)
                .stream()
                .findFirst();
    }

    /** Finds the slot once no one holds it. The server takes a moment to notice that a reader has gone. */
    static Optional<Slot> awaitIdle(Session session, String name) throws SQLException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Optional<Slot> slot = find(session, name);
        for (; slot.isPresent() && slot.get().reader != 0; slot = find(session, name)) {
            if (System.nanoTime() - deadline > 0) {
                throw new ConfigException("Replication slot " + name + " is in use by process " + slot.get().reader
                        + " of the server, which serves another run or pipeline. Stop that one, or give each pipeline its own"
                        + " state and replication_slot.");
            }
            Threads.await(() -> Thread.sleep(POLL_MILLIS));
        }
        return slot;
    }

    /** Lists the database's other slots of Tapline's naming that no one is reading. */
    static List<String> idleBeside(Session session, String name) throws SQLException {
        return session.query(
                "SELECT slot_name FROM pg_replication_slots WHERE starts_with(slot_name, 'tapline_') AND NOT active"
                        + " AND database = current_database() AND slot_name <> ? ORDER BY 1",
                row -> row.getString(1),
                name);
    }

    static String text(long position) {
        return LogSequenceNumber.valueOf(position).asString();
    }

    void drop(Session session) throws SQLException {
        session.query("SELECT pg_drop_replication_slot(?)", row -> true, name);
    }

    /** The server moves what it retains only as it reads the log up to a position that it knows to be confirmed. */
    void advance(Session session, long position) throws SQLException {
        session.query(
                "SELECT pg_replication_slot_advance(?, ?::pg_lsn)",
                row -> true,
                name,
                text(Math.max(position, confirmed)));
    }

    /** Refuses to go on from a position whose later changes the server may not have. */
    void requireChangesFrom(long position, String stream) {
        if (invalidated) {
            throw new ConfigException(
                    "The server has invalidated replication slot " + name + ", and dropped changes that"
                            + " were not read. Sync more often, or raise max_slot_wal_keep_size." + START_OVER);
        } else if (confirmed > position) {
            throw new ConfigException(
                    "Replication slot " + name + " is at " + text(confirmed) + ", ahead of stream " + stream
                            + " at " + text(position)
                            + ", so the changes between them are gone. The state is an old one, another"
                            + " pipeline reads the slot, the slot was made anew, or the stream was left out of a run. Restore the"
                            + " latest state, or load the stream again with Sync.fullRefresh or Sync.reset.");
        }
    }
}
