package dev.tapline.postgres.internal.read;

import dev.tapline.internal.threads.Threads;
import dev.tapline.internal.threads.Worker;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.postgres.internal.dialect.PostgresSql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A snapshot that any connection can adopt, for as long as a thread here keeps its transaction open. It can outlive
 * the tap that planned with it, because Spark plans with one tap, reads with others and releases with yet another.
 */
public final class SharedSnapshot {
    private static final Map<String, SharedSnapshot> HELD = new ConcurrentHashMap<>();
    private static final Duration CLOSING = Duration.ofSeconds(10);

    private final CompletableFuture<String> id = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final Worker holder;

    private SharedSnapshot(Endpoint endpoint, String start) {
        this.holder = new Worker("tapline-snapshot", () -> {
            try (Database database = new Database(endpoint)) {
                database.transaction("share a snapshot", session -> hold(session, start));
            } catch (RuntimeException | Error e) {
                // Once it has been exported, the readers find that it has gone.
                id.completeExceptionally(e);
            }
        });
    }

    /** Takes a new snapshot, or keeps one that another connection has exported. Returns its id. */
    public static String export(Endpoint endpoint, Optional<String> adopted) {
        var snapshot = new SharedSnapshot(
                endpoint,
                adopted.map(SharedSnapshot::adoption).orElse("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
        snapshot.holder.start(Optional.empty());
        try {
            return Threads.resultOf(snapshot.id);
        } catch (RuntimeException e) {
            snapshot.released.complete(true);
            throw e;
        }
    }

    /** Returns the statement that starts a transaction on a snapshot. */
    public static String adoption(String id) {
        return "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT "
                + PostgresSql.DIALECT.literal(id.substring(0, (id + "/").indexOf('/')));
    }

    /** Ends a snapshot that this JVM holds, and does nothing for any other. */
    public static void release(String id) {
        Optional.ofNullable(HELD.get(id)).ifPresent(snapshot -> {
            snapshot.released.complete(true);
            snapshot.holder.awaitUninterruptibly(CLOSING);
        });
    }

    /** Ends a snapshot after a time unless it is released before, since it keeps the server from vacuuming. */
    static void expire(String id, Duration after) {
        Optional.ofNullable(HELD.get(id))
                .ifPresent(
                        snapshot -> snapshot.released.completeOnTimeout(true, after.toMillis(), TimeUnit.MILLISECONDS));
    }

    private boolean hold(Session session, String start) throws SQLException {
        session.execute(start + "; SET LOCAL idle_in_transaction_session_timeout TO 0");
        String exported = session.query("SELECT pg_export_snapshot()", row -> row.getString(1))
                .get(0);
        // Two servers can give the same name.
        String unique = exported + "/" + UUID.randomUUID();
        HELD.put(unique, this);
        try {
            id.complete(unique);
            return released.join();
        } finally {
            HELD.remove(unique);
        }
    }
}
