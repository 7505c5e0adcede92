package dev.tapline.postgres.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.internal.threads.Threads;
import dev.tapline.internal.threads.Worker;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.spi.Output;
import dev.tapline.state.State;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads pgoutput's messages, in stretches that each end between two transactions. It lasts as long as its connection. */
final class ChangeReader {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);
    private static final long NANOS_A_MARK = Duration.ofMillis(250).toNanos();
    private static final long NANOS_AN_IDLE_MARK = Duration.ofSeconds(10).toNanos();

    /** Is asked about a column or partition that the plan does not know, and throws if the table has changed since then. */
    interface Plan {
        void requireCurrent(Transaction transaction);
    }

    private final WalStream stream;
    private final Database database;
    private final long rowsAMark;
    private final Map<Long, List<String>> relations = new HashMap<>();
    private @Nullable Transaction current;
    private long position;
    private long marked;
    private long markedAt = System.nanoTime() - NANOS_AN_IDLE_MARK;
    private volatile boolean intact = true;
    private volatile boolean gap;
    private volatile Worker idleWatch;

    ChangeReader(WalStream stream, Database database, long from, long rowsAMark) {
        this.stream = stream;
        this.database = database;
        this.rowsAMark = rowsAMark;
        this.position = from;
        this.marked = from;
        this.idleWatch = watchIdleness();
    }

    WalStream stream() {
        return stream;
    }

    void close() {
        stopWatching();
        hangUp();
    }

    /** Says, once, whether a stretch has met values that it could not place, so that their table must be loaded again. */
    boolean takeGap() {
        boolean found = gap;
        gap = false;
        return found;
    }

    /** Says whether a state accounts for all that has been read, so that the connection can go on from it. */
    boolean goesOnFrom(long lowest) {
        return intact && lowest == marked;
    }

    /** Sends each transaction whose commit starts below {@code end}, unless its stream has it already. */
    void read(List<LoggedStream> streams, State from, long end, Plan plan, Output out) throws SQLException {
        stopWatching();
        boolean connected = intact;
        intact = false;
        new Stretch(streams, from, plan, out).readTo(end);
        intact = connected;
        idleWatch = watchIdleness();
    }

    /** A server cannot shut down while a reader that it has sent changes to is silent. */
    private Worker watchIdleness() {
        Worker watch = new Worker(
                "tapline-log-idle",
                () -> Threads.despiteInterrupt(() -> {
                    Thread.sleep(LONGEST_SILENCE.toMillis());
                    hangUp();
                }));
        watch.start(Optional.empty());
        return watch;
    }

    private void stopWatching() {
        idleWatch.stop();
        idleWatch.awaitUninterruptibly(LONGEST_SILENCE);
    }

    private void hangUp() {
        intact = false;
        stream.abort();
    }

    private final class Stretch {
        private final Map<Long, LoggedStream> streams = new LinkedHashMap<>();
        private final Map<Long, LogBookmark> bookmarks = new HashMap<>();
        private final Map<Long, ChangeSender> senders = new HashMap<>();
        private final Map<Long, TableLayout> layouts = new HashMap<>();
        private final Set<Long> toLoadAgain = new HashSet<>();
        private final Plan plan;
        private final Output out;
        private boolean reshaped;
        // The table of the last message, if that described one.
        private @Nullable LoggedStream described;
        private long unmarked;
        private long number;

        Stretch(List<LoggedStream> selected, State from, Plan plan, Output out) {
            this.plan = plan;
            this.out = out;
            for (LoggedStream each : selected) {
                LogBookmark saved = LogBookmark.in(from, each.stream().id()).orElseThrow();
                TableLayout layout = each.layout().after(saved.layout());
                streams.put(each.table().oid(), each);
                bookmarks.put(each.table().oid(), saved);
                layouts.put(each.table().oid(), layout);
                if (!layout.equals(saved.layout())) {
                    reshaped = true;
                    // A new column reaches the destination even before a row has it.
                    LoggedStream.Shape shape = each.shape(0);
                    shape.checkColumns(out);
                    out.rows(new Batch(shape.source().schema(), List.of(), "", shape.versionOfRows(saved.version())));
                }
            }
        }

        void readTo(long end) throws SQLException {
            while (position < end) {
                ByteBuffer message = stream.next();
                if (message.get() == 'w') {
                    handle(message.position(WalStream.PAYLOAD));
                } else if (current == null) {
                    position = Math.max(position, message.getLong());
                }
            }
            // An idle log is marked too, or the server would keep all that other tables write.
            if (unmarked > 0 || reshaped || (position > marked && System.nanoTime() - markedAt > NANOS_AN_IDLE_MARK)) {
                mark(true);
            }
        }

        private void handle(ByteBuffer message) {
            byte type = message.get();
            if (type != 'R' && type != 'Y') {
                described = null;
            }
            switch (type) {
                case 'B' -> {
                    current = Transaction.read(message);
                    position = Math.max(position, current.position());
                }
                case 'C' -> commit(message);
                case 'R' -> relation(message);
                case 'I', 'U', 'D' -> {
                    ChangeSender sender = senderOf(message);
                    if (sender != null) {
                        sender.change(type, message, requireNonNull(current), nextNumber());
                    }
                }
                case 'T' -> truncate(message);
                // Types and origins say nothing of a row.
                default -> {}
            }
        }

        private void commit(ByteBuffer message) {
            position = Math.max(position, message.getLong(message.position() + 1 + Long.BYTES));
            current = null;
            number = 0;
            if (unmarked >= rowsAMark || (unmarked > 0 && System.nanoTime() - markedAt > NANOS_A_MARK)) {
                mark(false);
            }
        }

        private void relation(ByteBuffer message) {
            long oid = Integer.toUnsignedLong(message.getInt());
            text(message);
            text(message);
            message.get();
            List<String> columns = new ArrayList<>();
            Set<String> identity = new HashSet<>();
            for (int i = message.getShort(); i > 0; i--) {
                boolean identifies = (message.get() & 1) != 0;
                String name = text(message);
                columns.add(name);
                if (identifies) {
                    identity.add(name);
                }
                message.position(message.position() + 2 * Integer.BYTES);
            }
            relations.put(oid, columns);
            if (streams.containsKey(oid)
                    && !streams.get(oid).table().columnNames().containsAll(columns)) {
                plan.requireCurrent(requireNonNull(current));
                noteStrangers(oid, columns);
            }
            LoggedStream own = streams.get(oid);
            if (own != null && isNewTo(own)) {
                noteMisplaced(own, columns);
                if (!own.table().isPartitioned()) {
                    noteIdentity(own, columns, identity);
                }
            } else if (own == null && described != null && described.table().isPartitioned() && isNewTo(described)) {
                noteIdentity(described, columns, identity);
                notePartition(described, Long.toString(oid));
            }
            described = own;
            Optional.ofNullable(senders.get(oid)).ifPresent(sender -> sender.expect(columns));
        }

        /** A column that is in neither layout may be a new one under an earlier name. Its table then counts as lacking it. */
        private void noteStrangers(long oid, List<String> columns) {
            TableLayout before = requireNonNull(bookmarks.get(oid)).layout();
            TableLayout now = requireNonNull(layouts.get(oid));
            List<String> present = requireNonNull(streams.get(oid)).table().columnNames();
            if (before.lacksColumnsOf(now)
                    && columns.stream()
                            .anyMatch(name ->
                                    !present.contains(name) && !before.columns().containsKey(name))) {
                giveUp(oid, before.after(now));
            }
        }

        /** A column that is there before and after, but not in its place here, had another name in between. */
        private void noteMisplaced(LoggedStream each, List<String> columns) {
            TableLayout layout = saved(each).layout();
            int last = -1;
            for (String name : each.selectedNames()) {
                if (layout.columns().containsKey(name)) {
                    if (columns.indexOf(name) <= last) {
                        giveUp(each.table().oid(), layout.lacking(name));
                        return;
                    }
                    last = columns.indexOf(name);
                }
            }
        }

        /** While a table had another replica identity, its changes did not say which row they were of. */
        private void noteIdentity(LoggedStream each, List<String> columns, Set<String> identity) {
            List<String> key = each.stream().key();
            (key.isEmpty() ? each.selectedNames() : key)
                    .stream()
                            .filter(name -> columns.contains(name) && !identity.contains(name))
                            .findFirst()
                            .ifPresent(name -> giveUp(
                                    each.table().oid(), saved(each).layout().lacking(name)));
        }

        /** A partition is described after its root. One that came and went since the last run took its rows along. */
        private void notePartition(LoggedStream root, String oid) {
            if (root.table().parts().stream().noneMatch(part -> part.oid().equals(oid))) {
                plan.requireCurrent(requireNonNull(current));
                giveUp(root.table().oid(), saved(root).layout().withLost(oid));
            }
        }

        private boolean isNewTo(LoggedStream each) {
            return requireNonNull(current).position() >= saved(each).lsn();
        }

        private LogBookmark saved(LoggedStream each) {
            return requireNonNull(bookmarks.get(each.table().oid()));
        }

        /** Passes over a table's changes from here on, and has every mark say that it must be loaded again. */
        private void giveUp(long oid, TableLayout outdated) {
            layouts.put(oid, outdated);
            toLoadAgain.add(oid);
            reshaped = true;
            gap = true;
        }

        private void truncate(ByteBuffer message) {
            int tables = message.getInt();
            message.get();
            for (int i = 0; i < tables; i++) {
                ChangeSender sender = senderOf(message);
                if (sender != null) {
                    sender.truncate(requireNonNull(current), nextNumber());
                }
            }
        }

        /** A change takes two numbers, since that of a key is a delete and a new row. */
        private long nextNumber() {
            unmarked++;
            number += 2;
            return number - 2;
        }

        /** Reads a table's oid, and returns null unless that table needs the current transaction. */
        private @Nullable ChangeSender senderOf(ByteBuffer message) {
            long oid = Integer.toUnsignedLong(message.getInt());
            ChangeSender sender = senders.get(oid);
            if (sender == null && streams.containsKey(oid)) {
                LoggedStream.Shape shape = streams.get(oid).shape(0);
                shape.checkColumns(out);
                sender = new ChangeSender(shape, requireNonNull(bookmarks.get(oid)), database, out);
                sender.expect(relations.getOrDefault(oid, List.of()));
                senders.put(oid, sender);
            }
            return sender == null || sender.has(requireNonNull(current)) || toLoadAgain.contains(oid) ? null : sender;
        }

        /** A new layout counts only at the end, when all that came before it has been seen. */
        private void mark(boolean last) {
            senders.values().forEach(ChangeSender::flush);
            Map<String, Json.Obj> next = new LinkedHashMap<>();
            streams.forEach((oid, each) -> {
                LogBookmark saved = saved(each);
                long version = senders.containsKey(oid) ? senders.get(oid).version() : saved.version();
                next.put(
                        each.stream().id(),
                        new LogBookmark(
                                        Math.max(position, saved.lsn()),
                                        version,
                                        last || toLoadAgain.contains(oid)
                                                ? requireNonNull(layouts.get(oid))
                                                : saved.layout())
                                .toJson());
            });
            out.mark(LogBookmark.mark(next));
            marked = Math.max(
                    position,
                    bookmarks.values().stream()
                            .mapToLong(LogBookmark::lsn)
                            .min()
                            .orElseThrow());
            markedAt = System.nanoTime();
            unmarked = 0;
        }
    }

    private static String text(ByteBuffer message) {
        int start = message.position();
        int end = start;
        while (message.get(end) != 0) {
            end++;
        }
        message.position(end + 1);
        return new String(message.array(), message.arrayOffset() + start, end - start, UTF_8);
    }
}
