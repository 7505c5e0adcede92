package dev.tapline.postgres.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.internal.text.Digests;
import dev.tapline.internal.threads.Threads;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.SqlErrors;
import dev.tapline.postgres.internal.read.RangeReader;
import dev.tapline.postgres.internal.read.SharedSnapshot;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.LogTap.Form;
import dev.tapline.state.State;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** One run's use of a slot. Its replication connection stays open from one stretch of changes to the next. */
final class LogRun implements LogTap.Reading {
    static final String KEY = "changes";

    private static final String ACTION = "read the log";
    // The server writes out what was committed asynchronously within three times wal_writer_delay.
    private static final Duration LONGEST_FLUSH = Duration.ofMillis(700);

    /**
     * What a run needs of its tap.
     *
     * @param process the server's process that may still hold the slot for this run or an earlier one, or 0
     */
    record Connections(
            Database database, Endpoint usual, Endpoint replication, RangeReader ranges, AtomicInteger process) {}

    private record Stretch(List<LoggedStream> streams, State from, long end, long plannedAt) {}

    private record Snapshot(String id, long position) {}

    private final Connections connections;
    private final Database database;
    private final Claim claim;
    private final LogSource source;
    private final List<String> ids;
    private final long rowsAMark;
    private final Runnable onClose;
    private volatile State saved;
    private volatile @Nullable ChangeReader reader;
    private volatile @Nullable Stretch planned;
    private volatile long confirmed;
    private volatile boolean slotUsed;

    LogRun(
            Connections connections,
            Claim claim,
            LogSource source,
            List<String> ids,
            State saved,
            long rowsAMark,
            Runnable onClose) {
        this.connections = connections;
        this.database = connections.database();
        this.claim = claim;
        this.source = source;
        this.ids = ids;
        this.saved = saved;
        this.rowsAMark = rowsAMark;
        this.onClose = onClose;
    }

    @Override
    public List<Split> firstLoads(State from) {
        List<LoggedStream> unpublished = source.streams();
        Optional<Slot> slot = findSlot();
        source.requireChanges(from, unpublished, slot);
        database.transaction("publish the log-based tables", session -> {
            new Publication(claim).publish(session, unpublished);
            return true;
        });
        List<LoggedStream> streams = source.streams();
        List<LoggedStream> due =
                streams.stream().filter(each -> needsLoad(each, from)).toList();
        if (due.isEmpty()) {
            return List.of();
        }
        String warning = LogBookmark.anyIn(saved) ? "" : otherSlots();
        Snapshot snapshot = snapshot(slot);
        slotUsed |= LogBookmark.anyIn(saved);
        try {
            if (!source.isCurrent(streams)) {
                throw new TransientException("Cannot " + ACTION + ": a table was altered as its first load began");
            }
            return due.stream()
                    .flatMap(each -> ranges(each, from, snapshot, warning))
                    .toList();
        } catch (RuntimeException e) {
            SharedSnapshot.release(snapshot.id());
            throw e;
        }
    }

    @Override
    public Optional<Split> changes(State from, Set<String> passedOver) {
        ChangeReader open = reader;

        // The end comes first, so that the tables' description has each change of theirs before it.
        long plannedAt = System.nanoTime();
        long end = database.autocommit(ACTION, session -> end(session, planned == null));
        List<LoggedStream> streams = source.streams().stream()
                .filter(each -> !passedOver.contains(each.stream().name()))
                .toList();
        long lowest = LogBookmark.lowest(
                        from, streams.stream().map(each -> each.stream().id()).toList())
                .orElse(0);
        boolean goesOn = open != null && open.goesOnFrom(lowest);
        if (!goesOn) {
            disconnect();
        }
        source.requireChanges(from, streams, findSlot());
        if (lowest > end) {
            throw new ConfigException("The state is at " + Slot.text(lowest) + " in the log, and the server only at "
                    + Slot.text(end) + ". It is another server, or has been restored from a backup." + Slot.START_OVER);
        } else if (streams.stream().anyMatch(each -> needsLoad(each, from))) {
            return Optional.empty();
        } else if (!goesOn) {
            connect(from, streams, lowest);
        }
        planned = new Stretch(streams, from, end, plannedAt);
        return Optional.of(new Split("", Json.object().with(KEY, claim.slot())));
    }

    void read(Output out) {
        Stretch stretch = requireNonNull(planned);
        ChangeReader open = requireNonNull(reader);
        out.onCancel(open.stream()::abort);
        ChangeReader.Plan plan = transaction -> {
            database.autocommit(ACTION, session -> {
                transaction.awaitVisible(session);
                return true;
            });
            if (!source.isCurrent(stretch.streams())) {
                throw new TransientException("Cannot " + ACTION + ": a table was altered as the read began");
            }
        };
        try {
            open.read(stretch.streams(), stretch.from(), stretch.end(), plan, out);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** Lets the server drop the changes that every stream of a saved state has. */
    void acknowledge(State state) {
        saved = state;
        ChangeReader open = reader;
        long position = LogBookmark.lowest(state, ids).orElse(0);
        if (open != null && position > confirmed) {
            open.stream().acknowledge(position);
        }
    }

    @Override
    public boolean foundGap() {
        ChangeReader open = reader;
        return open != null && open.takeGap();
    }

    @Override
    public LogTap.Status status() {
        return database.autocommit("measure the log", session -> {
            long now = flushed(session);
            long behind = Math.max(0, now - LogBookmark.lowest(saved, ids).orElse(now));
            Stretch last = planned;
            return new LogTap.Status(
                    behind,
                    behind == 0 || last == null
                            ? Duration.ZERO
                            : Duration.ofNanos(System.nanoTime() - last.plannedAt()),
                    Slot.find(session, claim.slot())
                            .map(slot -> now - slot.restart())
                            .orElse(0L));
        });
    }

    /** Makes sure that the server has the last position, and lets go of the log below it. */
    @Override
    public void close() {
        onClose.run();
        disconnect();
        if (slotUsed) {
            database.tidy("advance the slot", session -> {
                Optional<Slot> slot = awaitSlot(session).filter(found -> !found.invalidated());
                if (slot.isPresent()) {
                    slot.get().advance(session, LogBookmark.lowest(saved, ids).orElse(0));
                }
                return true;
            });
        }
    }

    private static boolean needsLoad(LoggedStream stream, State from) {
        return LogBookmark.in(from, stream.stream().id()).isEmpty()
                || whyAgain(stream, from).isPresent();
    }

    private static Optional<String> whyAgain(LoggedStream stream, State from) {
        return LogBookmark.in(from, stream.stream().id())
                .flatMap(bookmark -> bookmark.layout().outdatedBy(stream));
    }

    private Stream<Split> ranges(LoggedStream stream, State from, Snapshot snapshot, String otherwise) {
        LoggedStream.Shape shape = stream.shape(snapshot.position() - 1);
        Optional<Long> earlier = LogBookmark.lastVersion(from, stream.stream().id());
        long version = LogBookmark.versionAfter(earlier.orElse(0L), Instant.now());
        LogBookmark bookmark = new LogBookmark(snapshot.position(), version, stream.layout());
        boolean replaces = stream.form() != Form.RECORDS || earlier.isPresent();
        String warning = whyAgain(stream, from)
                .map(reason -> "Stream " + stream.stream().name() + " is loaded again: " + reason)
                .orElse(otherwise);
        List<String> conditions = database.autocommit(
                "measure stream " + stream.stream().id(),
                session -> connections.ranges().wholeTable(session, stream.found()));
        return IntStream.range(0, conditions.size())
                .mapToObj(i -> new FirstLoad(
                                shape,
                                snapshot.id(),
                                conditions.get(i),
                                bookmark,
                                replaces && i == 0,
                                i == conditions.size() - 1,
                                warning)
                        .toSplit());
    }

    /** A pipeline that starts may be one that has lost its state, and with it the name of its slot. */
    private String otherSlots() {
        List<String> others = database.autocommit(ACTION, session -> Slot.idleBeside(session, claim.slot()));
        return others.isEmpty()
                ? ""
                : "This pipeline starts on replication slot " + claim.slot() + ", and the database also has "
                        + String.join(", ", others)
                        + ". If one is left from a state that was lost, drop it with pg_drop_replication_slot, and the"
                        + " publication of that name, or it will fill the server's disk.";
    }

    /** Only a new slot has a snapshot. If the pipeline has its own already, a temporary one gives it. */
    private Snapshot snapshot(Optional<Slot> slot) {
        if (slot.isPresent() && slot.get().invalidated()) {
            disconnect();
            database.autocommit("drop the invalidated slot", session -> {
                Optional<Slot> idle = awaitSlot(session);
                if (idle.isPresent()) {
                    idle.get().drop(session);
                }
                return true;
            });
        }
        boolean own = slot.isEmpty() || slot.get().invalidated();
        try (Database replication = new Database(connections.replication())) {
            return replication.autocommit("create a replication slot", session -> {
                String name = own
                        ? claim.slot()
                        : "tapline_snapshot_"
                                + Digests.hex(16, UUID.randomUUID().toString());
                Snapshot made = session.inspect(
                        "CREATE_REPLICATION_SLOT " + Sql.name(name) + (own ? "" : " TEMPORARY")
                                + " LOGICAL pgoutput EXPORT_SNAPSHOT",
                        row -> {
                            row.next();
                            return new Snapshot(
                                    row.getString("snapshot_name"),
                                    LogSequenceNumber.valueOf(row.getString("consistent_point"))
                                            .asLong());
                        });
                // The slot's own export ends with the next command on this connection.
                return new Snapshot(
                        SharedSnapshot.export(connections.usual(), Optional.of(made.id())), made.position());
            });
        }
    }

    /** Waits for the slot to be free, unless this run holds it. */
    private Optional<Slot> findSlot() {
        return database.autocommit(
                ACTION, session -> reader != null ? Slot.find(session, claim.slot()) : awaitSlot(session));
    }

    private void connect(State from, List<LoggedStream> streams, long lowest) {
        try {
            reader = new ChangeReader(
                    WalStream.start(connections.replication(), claim, lowest, connections.process()),
                    database,
                    lowest,
                    rowsAMark);
        } catch (SQLException e) {
            throw explain(e);
        }
        slotUsed = true;
        // The server skips ahead without a word if someone has moved the slot, which no one can from here on.
        Optional<Slot> slot = findSlot();
        source.requireChanges(from, streams, slot);
        confirmed = slot.orElseThrow().confirmed();
        acknowledge(saved);
    }

    private void disconnect() {
        ChangeReader open = reader;
        if (open != null) {
            open.close();
            reader = null;
        }
    }

    /** After a network fault the server may still think that an old connection is there, so its process is ended. */
    private Optional<Slot> awaitSlot(Session session) throws SQLException {
        if (connections.process().get() != 0) {
            session.query(
                    "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = ? AND active_pid = ?",
                    row -> true,
                    claim.slot(),
                    connections.process().get());
            connections.process().set(0);
        }
        return Slot.awaitIdle(session, claim.slot());
    }

    private TaplineException explain(SQLException e) {
        Endpoint replication = connections.replication();
        return SqlErrors.explain(ACTION, replication, replication.timeout(), e, replication.secrets());
    }

    /** A run waits for what was committed before it to reach the disk, where alone the log is read. */
    private static long end(Session session, boolean first) throws SQLException {
        long written = first ? session.number("SELECT pg_current_wal_insert_lsn() - '0/0'") : 0;
        long deadline = System.nanoTime() + LONGEST_FLUSH.toNanos();
        long flushed = flushed(session);
        for (; flushed < written && System.nanoTime() - deadline < 0; flushed = flushed(session)) {
            Threads.await(() -> Thread.sleep(10));
        }
        return flushed;
    }

    private static long flushed(Session session) throws SQLException {
        return session.number("SELECT pg_current_wal_flush_lsn() - '0/0'");
    }
}
