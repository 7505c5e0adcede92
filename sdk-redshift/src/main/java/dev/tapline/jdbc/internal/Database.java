package dev.tapline.jdbc.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.redshift.RedshiftConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to one database, from the caller's pool or from one opened when it is first needed. Thread-safe. */
public final class Database implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 64;
    // Clearing up may wait behind another pipeline's load, and must not hold up a run that has ended or been
    // interrupted.
    private static final Duration BRIEF = Duration.ofSeconds(10);

    /** Work on one connection. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private final RedshiftConnection connection;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, watch -> {
        Thread thread = new Thread(watch, "tapline-redshift-interrupts");
        thread.setDaemon(true);
        return thread;
    });
    private @Nullable HikariDataSource pool;
    private boolean closed;

    public Database(RedshiftConnection connection) {
        this.connection = connection;
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Runs each statement in a transaction of its own; {@code action} completes the sentence "Cannot ...". */
    public <T> T autocommit(String action, Work<T> work) {
        return run(action, Thread.currentThread().isInterrupted() ? brief() : connection.timeout(), work);
    }

    /** Runs the work in one transaction, which is rolled back unless the work returns. */
    public <T> T transaction(String action, Work<T> work) {
        return autocommit(action, session -> session.inTransaction(work));
    }

    /** Runs a transaction that a later run can make up for, under a short deadline. */
    public <T> T tidy(String action, Work<T> work) {
        return run(action, brief(), session -> session.inTransaction(work));
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.shutdownNow();
        if (pool != null) {
            pool.close();
        }
    }

    private <T> T run(String action, Duration timeout, Work<T> work) {
        List<Secret> secrets = new ArrayList<>(connection.secrets());
        try (Connection jdbc = pool().getConnection();
                Session session = new Session(jdbc, timeout, secrets);
                InterruptWatch watch = new InterruptWatch(session, timer);
                SessionSettings settings = connection.isBorrowed() ? new SessionSettings(jdbc, session) : null) {
            if (settings != null) {
                settings.apply();
            }
            return work.run(session);
        } catch (SQLException e) {
            throw SqlErrors.explain(action, connection, timeout, e, secrets);
        } catch (UnknownOutcomeException | ConfigException | IndexOutOfBoundsException e) {
            // The ring buffer of a caller's DataSource can pass a cut connection off as a result without rows.
            if (e.getSuppressed().length > 0
                    && e.getSuppressed()[0] instanceof SQLException cut
                    && connection.isBorrowed()) {
                throw SqlErrors.explain(action, connection, timeout, cut, secrets);
            }
            throw e;
        }
    }

    private Duration brief() {
        return Collections.min(List.of(BRIEF, connection.timeout()));
    }

    private synchronized DataSource pool() throws SQLException {
        if (closed) {
            throw new IllegalStateException("This Redshift connector has been closed");
        }
        if (connection.isBorrowed()) {
            return connection.dataSource();
        }
        if (pool == null) {
            HikariConfig config = new HikariConfig();
            // Without a name, HikariCP counts its pools in a system property.
            config.setPoolName("tapline-redshift");

            config.setDataSource(connection.dataSource());
            config.setConnectionInitSql(SessionSettings.sql());
            config.setMaximumPoolSize(MOST_CONNECTIONS);
            config.setMinimumIdle(1);
            try {
                pool = new HikariDataSource(config);
            } catch (HikariPool.PoolInitializationException e) {
                throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), "08001", e);
            }
        }
        return pool;
    }
}
