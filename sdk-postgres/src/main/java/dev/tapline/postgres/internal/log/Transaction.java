package dev.tapline.postgres.internal.log;

import dev.tapline.internal.threads.Threads;
import dev.tapline.jdbc.internal.Session;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A source transaction, from its BEGIN message.
 *
 * @param position where its commit starts in the log
 */
record Transaction(long position, Instant committed, long id) {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    static Transaction read(ByteBuffer message) {
        return new Transaction(
                message.getLong(),
                EPOCH.plus(message.getLong(), ChronoUnit.MICROS),
                Integer.toUnsignedLong(message.getInt()));
    }

    /** A commit is in the log a moment before queries see it, or longer while it waits for a synchronous standby. */
    void awaitVisible(Session session) throws SQLException {
        while (session.number("SELECT count(*) FROM pg_locks WHERE transactionid::text = ?", Long.toString(id)) > 0) {
            Threads.await(() -> Thread.sleep(10));
        }
    }
}
