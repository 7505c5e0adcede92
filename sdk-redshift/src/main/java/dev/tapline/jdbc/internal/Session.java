package dev.tapline.jdbc.internal;

import dev.tapline.config.Secret;
import dev.tapline.jdbc.internal.read.SourceColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Statements on one connection, each under the deadline. */
public final class Session implements AutoCloseable {
    /** Reads the row that a result is at. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private static final int FIRST_FETCH = 100;
    private static final int LARGEST_FETCH = 5_000;
    private static final int BYTES_A_FETCH = 4 << 20;
    private static final int BYTES_A_VALUE = 24;
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    private final Connection connection;
    private final Duration timeout;
    private final List<Secret> secrets;
    private final int foundSocketMillis;
    private volatile @Nullable Statement latest;

    public Session(Connection connection, Duration timeout, List<Secret> secrets) throws SQLException {
        this.connection = connection;
        this.timeout = timeout;
        this.secrets = secrets;
        this.foundSocketMillis = connection.getNetworkTimeout();
        limitSocket(timeout);
    }

    /** Returns a secret as a literal, and keeps it out of any error that this session's work ends in. */
    public String literal(Secret secret) {
        secrets.add(secret);
        return Sql.literal(secret.reveal());
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = plainStatement()) {
            statement.execute(sql);
        }
    }

    /** Runs a statement without parameters, and returns how many rows it changed. */
    public long change(String sql) throws SQLException {
        try (Statement statement = plainStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** Runs a statement under a deadline of its own, which the server keeps, so that it holds even if this process is gone. */
    public void execute(String sql, Duration limit) throws SQLException {
        execute("SET LOCAL statement_timeout TO " + limit.toMillis());
        limitSocket(limit);
        try (Statement statement = plainStatement()) {
            statement.setQueryTimeout(0);
            statement.execute(sql);
        }
        limitSocket(timeout);
        execute("SET LOCAL statement_timeout TO " + timeout.toMillis());
    }

    public int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
                result.add(reader.read(rows));
            }
            return result;
        }
    }

    /**
     * Passes on each row of a result, as its columns {@linkplain SourceColumn#fetch fetch} it, holding only one fetch at a time, and returns their number. It needs a
     * transaction, without which the driver loads the whole result.
     */
    public long stream(String sql, List<SourceColumn> columns, Consumer<@Nullable Object[]> consumer)
            throws SQLException {
        try (Statement statement = plainStatement()) {
            statement.setFetchSize(FIRST_FETCH);
            try (ResultSet rows = statement.executeQuery(sql)) {
                int width = columns.size();
                long count = 0;
                long fetchEnd = FIRST_FETCH;
                long widest = 1;
                while (rows.next()) {
                    @Nullable Object[] cells = new Object[width];
                    long size = (long) BYTES_A_VALUE * width;
                    for (int i = 0; i < width; i++) {
                        cells[i] = columns.get(i).fetch(rows, i + 1);
                        size += cells[i] instanceof String text ? text.length() : 0;
                    }
                    widest = Math.max(widest, size);
                    if (++count == fetchEnd) {
                        int next = (int) Math.max(1, Math.min(LARGEST_FETCH, BYTES_A_FETCH / widest));
                        rows.setFetchSize(next);
                        fetchEnd += next;
                        widest = 1;
                    }
                    consumer.accept(cells);
                }
                return count;
            }
        }
    }

    /** Runs a query and gives the reader its result before the first row. */
    public <T> T inspect(String sql, RowReader<T> reader) throws SQLException {
        try (Statement statement = plainStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return reader.read(rows);
        }
    }

    public long number(String sql, Object... parameters) throws SQLException {
        return query(sql, row -> row.getLong(1), parameters).get(0);
    }

    <T> T inTransaction(Database.Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try {
            T result = work.run(this);
            // As a statement it can be cancelled, so that it does not hold its locks on the server after a deadline.
            execute("COMMIT");
            connection.commit();
            return result;
        } catch (SQLException | RuntimeException e) {
            try {
                connection.rollback();
            } catch (SQLException broken) {
                // The server rolls back when the connection goes, and the first failure says more.
            }
            throw e;
        }
    }

    /** Returns the driver's URL, which may hold secrets. */
    public String url() throws SQLException {
        return Objects.requireNonNullElse(connection.getMetaData().getURL(), "");
    }

    public void rollback() throws SQLException {
        connection.rollback();
    }

    /** From any thread, cancels the statement that is running, if any. */
    void cancel() throws SQLException {
        Statement statement = latest;
        if (statement != null) {
            statement.cancel();
        }
    }

    /** From any thread, closes the socket. */
    void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    @Override
    public void close() throws SQLException {
        if (!connection.isClosed()) {
            connection.setNetworkTimeout(Runnable::run, foundSocketMillis);
        }
    }

    /** Ends the waits that a statement's timeout does not: for a fetch, or for a server that has fallen silent. */
    private void limitSocket(Duration limit) throws SQLException {
        Duration grace = Collections.min(List.of(limit, LONGEST_GRACE));
        connection.setNetworkTimeout(Runnable::run, (int) limit.plus(grace).toMillis());
    }

    private Statement plainStatement() throws SQLException {
        Statement statement = connection.createStatement();
        latest = statement;
        statement.setEscapeProcessing(false);
        statement.setQueryTimeout((int) timeout.toSeconds());
        return statement;
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        latest = statement;
        statement.setQueryTimeout((int) timeout.toSeconds());
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
