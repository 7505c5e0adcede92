package dev.tapline.postgres.internal.log;

import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.SessionSettings;
import dev.tapline.jdbc.internal.Sql;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * A slot's messages on a replication connection. It reads the driver's copy stream itself, since the driver's own
 * reader hides the keepalives that say how far an idle log has got.
 */
final class WalStream {
    /** Where the plug-in's message starts in one of type {@code w}. */
    static final int PAYLOAD = 25;

    private static final int STATUS_SIZE = 34;
    // No status is sent during a long commit, so it is TCP that finds a reader which has gone.
    private static final String SETTINGS = "; SET wal_sender_timeout TO 0; SET tcp_keepalives_idle TO 30;"
            + " SET tcp_keepalives_interval TO 10; SET tcp_keepalives_count TO 3";

    private final Connection connection;
    private final CopyDual copy;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile long acknowledged;
    private long reported;

    private WalStream(Connection connection, Claim claim, long from, AtomicInteger process) throws SQLException {
        this.connection = connection;
        PGConnection driver = connection.unwrap(PGConnection.class);
        process.set(driver.getBackendPID());
        this.copy = driver.getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + Sql.name(claim.slot()) + " LOGICAL " + Slot.text(from)
                        + " (proto_version '1', publication_names '"
                        + Sql.name(claim.publication()).replace("'", "''") + "')");
    }

    /** Notes the server's process before that takes the slot. */
    static WalStream start(Endpoint replication, Claim claim, long from, AtomicInteger process) throws SQLException {
        Connection connection = replication.dataSource().getConnection();
        try {
            try (Statement statement = connection.createStatement()) {
                statement.execute(SessionSettings.sql(replication.dialect()) + SETTINGS);
            }
            connection.setNetworkTimeout(
                    Runnable::run, (int) replication.timeout().toMillis());
            return new WalStream(connection, claim, from, process);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Waits for a message: {@code w} from the plug-in, or a keepalive, {@code k}. */
    ByteBuffer next() throws SQLException {
        lock.lock();
        try {
            report();
            byte[] message = copy.readFromCopy();
            if (message == null) {
                throw new SQLException("the server has ended the replication stream", "08006");
            }
            return ByteBuffer.wrap(message);
        } finally {
            lock.unlock();
        }
    }

    /** From any thread, lets the server drop what is below a position: at once, or when a read under way ends. */
    void acknowledge(long position) {
        acknowledged = position;
        if (lock.tryLock()) {
            try {
                report();
            } catch (SQLException broken) {
                // The next read fails likewise, and the next connection is told again.
            } finally {
                lock.unlock();
            }
        }
    }

    /** From any thread. An orderly end would first receive the rest of a transaction, of any size. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException gone) {
            // That is what was wanted.
        }
    }

    private void report() throws SQLException {
        long position = acknowledged;
        if (position > reported) {
            ByteBuffer status = ByteBuffer.allocate(STATUS_SIZE);
            status.put((byte) 'r').putLong(position).putLong(position).putLong(position);
            copy.writeToCopy(status.array(), 0, STATUS_SIZE);
            copy.flushCopy();
            reported = position;
        }
    }
}
