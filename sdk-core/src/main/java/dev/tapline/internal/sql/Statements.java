package dev.tapline.internal.sql;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Statements and transactions on one connection, each under a deadline. Closing leaves the connection open, as it was found. */
public class Statements implements AutoCloseable {
    /** Reads the row that a result is at. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** The statements of one transaction. */
    @FunctionalInterface
    public interface Transaction<T> {
        T run() throws SQLException;
    }

    /** Ends what is running on the connection, from another thread. */
    @FunctionalInterface
    public interface Cancellation {
        void cancel() throws SQLException;
    }

    private static final int NO_SOCKET = -1;
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    private final Connection connection;
    private final Duration timeout;
    private final int foundSocketMillis;
    private volatile Cancellation latest = () -> {};

    public Statements(Connection connection, Duration timeout) throws SQLException {
        this.connection = connection;
        this.timeout = timeout;
        this.foundSocketMillis = socketMillis(connection);
        limitSocket(timeout);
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

    /** Returns what the reader makes of each row, in order, by the text in the row's first column. */
    public <T> Map<String, T> map(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        Map<String, T> result = new LinkedHashMap<>();
        query(sql, row -> Map.entry(row.getString(1), reader.read(row)), parameters)
                .forEach(entry -> result.put(entry.getKey(), entry.getValue()));
        return result;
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

    /** Returns the driver's URL, which may hold secrets. */
    public String url() throws SQLException {
        return Objects.requireNonNullElse(metaData().getURL(), "");
    }

    public DatabaseMetaData metaData() throws SQLException {
        return connection.getMetaData();
    }

    public void rollback() throws SQLException {
        connection.rollback();
    }

    /** From any thread, cancels the statement that is running, if any. */
    public void cancel() throws SQLException {
        latest.cancel();
    }

    /** Says how to cancel work that is about to start on the driver's own API. It holds until the next statement. */
    public void cancelBy(Cancellation cancellation) {
        latest = cancellation;
    }

    public boolean isWrapperFor(Class<?> driverApi) throws SQLException {
        return connection.isWrapperFor(driverApi);
    }

    public <T> T unwrap(Class<T> driverApi) throws SQLException {
        return connection.unwrap(driverApi);
    }

    /** From any thread, closes the socket. */
    public void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    /** Commits if the work returns, and otherwise rolls back. */
    public <T> T inTransaction(Transaction<T> work) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        try {
            T result = work.run();
            connection.commit();
            connection.setAutoCommit(autoCommit);
            return result;
        } catch (SQLException | RuntimeException | Error e) {
            try {
                connection.rollback();
                connection.setAutoCommit(autoCommit);
            } catch (SQLException broken) {
                // The server rolls back when the connection goes, and the first failure says more.
            }
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        if (foundSocketMillis != NO_SOCKET && !connection.isClosed()) {
            connection.setNetworkTimeout(Runnable::run, foundSocketMillis);
        }
    }

    /** Ends the waits that a statement's timeout does not: for a fetch, or for a server that has fallen silent. */
    private void limitSocket(Duration limit) throws SQLException {
        Duration grace = Collections.min(List.of(limit, LONGEST_GRACE));
        if (foundSocketMillis != NO_SOCKET) {
            connection.setNetworkTimeout(Runnable::run, (int) limit.plus(grace).toMillis());
        }
    }

    private static int socketMillis(Connection connection) throws SQLException {
        try {
            return connection.getNetworkTimeout();
        } catch (SQLFeatureNotSupportedException e) {
            return NO_SOCKET;
        }
    }

    protected Statement plainStatement() throws SQLException {
        Statement statement = connection.createStatement();
        latest = statement::cancel;
        statement.setEscapeProcessing(false);
        statement.setQueryTimeout((int) timeout.toSeconds());
        return statement;
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        latest = statement::cancel;
        statement.setQueryTimeout((int) timeout.toSeconds());
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
