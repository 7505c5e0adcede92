package dev.tapline.jdbc.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.threads.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to one database, from the caller's pool or from one opened when it is first needed. Thread-safe. */
public final class Database implements AutoCloseable {
    public static final String NO_ADDRESS = "unknown";
    private static final Pattern ADDRESS = Pattern.compile("//(?:.*@)?([^/@]+)/([^/@]*)$");
    private static final int MOST_CONNECTIONS = 64;

    // Clearing up may wait behind another pipeline's load, and must not hold up a run that has ended or been
    // interrupted.
    private static final Duration BRIEF = Duration.ofSeconds(10);

    /** Work on one connection. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private final Endpoint endpoint;
    private final Dialect dialect;
    private final String name;
    private final ScheduledThreadPoolExecutor timer;
    private @Nullable HikariDataSource pool;
    private boolean closed;

    public Database(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.dialect = endpoint.dialect();
        this.name = "tapline-" + dialect.product().toLowerCase(Locale.ROOT);
        this.timer = new ScheduledThreadPoolExecutor(1, watch -> Threads.daemon(name + "-interrupts", watch));
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Runs each statement in a transaction of its own; {@code action} completes the sentence "Cannot ...". */
    public <T> T autocommit(String action, Work<T> work) {
        return run(action, Thread.currentThread().isInterrupted() ? brief() : endpoint.timeout(), work);
    }

    /** Runs the work in one transaction, which is rolled back unless the work returns. */
    public <T> T transaction(String action, Work<T> work) {
        return autocommit(action, session -> inTransaction(session, work));
    }

    /** Runs work like {@link #autocommit}, and cuts it off at the deadline, which a write to a socket does not have. */
    public <T> T sending(String action, Work<T> work) {
        return autocommit(action, session -> {
            Future<?> deadline = timer.schedule(
                    () -> {
                        session.abort();
                        return true;
                    },
                    endpoint.timeout().toMillis(),
                    TimeUnit.MILLISECONDS);
            try {
                return work.run(session);
            } finally {
                deadline.cancel(false);
            }
        });
    }

    /** Runs a transaction that a later run can make up for, under a short deadline. */
    public <T> T tidy(String action, Work<T> work) {
        return run(action, brief(), session -> inTransaction(session, work));
    }

    public Duration timeout() {
        return endpoint.timeout();
    }

    /** Names the server and the database, without the login, alike however they were given. A caller's DataSource is asked. */
    public String address() {
        String url = endpoint.url().orElseGet(() -> autocommit("find the database's address", Session::url));
        // The parameters go first, since a password among them may look like any other part.
        Matcher parts = ADDRESS.matcher(url.split("[?;]", 2)[0]);
        if (!parts.find()) {
            return NO_ADDRESS;
        }
        String server = parts.group(1).toLowerCase(Locale.ROOT);
        return (server.matches(".*:[\\w-]+")
                        ? server
                        : server + ":" + endpoint.dialect().defaultPort()) + "/" + parts.group(2);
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
        List<Secret> secrets = new ArrayList<>(endpoint.secrets());
        try (Connection jdbc = pool().getConnection();
                Session session = new Session(jdbc, dialect, timeout, secrets);
                InterruptWatch watch = new InterruptWatch(session, timer);
                SessionSettings settings = endpoint.isBorrowed() ? new SessionSettings(jdbc, session, dialect) : null) {
            if (settings != null) {
                settings.apply();
            }
            try (Dialect.Restoration restoration = dialect.prepare(jdbc, session)) {
                return work.run(session);
            }
        } catch (SQLException e) {
            throw SqlErrors.explain(action, endpoint, timeout, e, secrets);
        } catch (UnknownOutcomeException | ConfigException | IndexOutOfBoundsException e) {
            // A caller's driver that reads ahead can pass a cut connection off as a result without rows.
            if (e.getSuppressed().length > 0
                    && e.getSuppressed()[0] instanceof SQLException cut
                    && endpoint.isBorrowed()) {
                throw SqlErrors.explain(action, endpoint, timeout, cut, secrets);
            }
            throw e;
        }
    }

    private <T> T inTransaction(Session session, Work<T> work) throws SQLException {
        return session.inTransaction(() -> {
            T result = work.run(session);
            if (dialect.commitsByStatement()) {
                // Or it would hold its locks on the server after a deadline.
                session.execute("COMMIT");
            }
            return result;
        });
    }

    private Duration brief() {
        return Collections.min(List.of(BRIEF, endpoint.timeout()));
    }

    private synchronized DataSource pool() throws SQLException {
        if (closed) {
            throw new IllegalStateException("This " + dialect.product() + " connector has been closed");
        }
        if (endpoint.isBorrowed()) {
            return endpoint.dataSource();
        }
        if (pool == null) {
            HikariConfig config = new HikariConfig();
            // Without a name, HikariCP counts its pools in a system property.
            config.setPoolName(name);

            config.setDataSource(endpoint.dataSource());
            config.setConnectionInitSql(dialect.sessionSettings().isEmpty() ? null : SessionSettings.sql(dialect));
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
