package dev.tapline.jdbc.internal.any;

import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.internal.sql.TransientErrors;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A database whose product is learnt from the first connection. Thread-safe. */
final class AnyEndpoint implements Endpoint, Dialect {
    private static final Pattern NO_DATABASE = Pattern.compile(
            "Unknown database|to database '|SQLITE_CANTOPEN|path to '.*' does not exist|Database .* not found");

    private final Access access;
    private volatile @Nullable Product product;

    AnyEndpoint(Access access) {
        this.access = access;
    }

    /** Connects if nothing has yet, which is never so within a session. */
    Product identified(Database database) {
        if (product == null) {
            database.autocommit("identify the database", session -> true);
        }
        return Objects.requireNonNull(product);
    }

    @Override
    public Restoration prepare(Connection connection, Session session) throws SQLException {
        Product known = product == null ? Product.of(connection) : product;
        product = known;
        int isolation = connection.getTransactionIsolation();
        int deadline;
        // H2 keeps a statement's deadline for its whole connection.
        try (Statement statement = connection.createStatement()) {
            deadline = statement.getQueryTimeout();
        }
        boolean raise = known.hasSnapshots() && isolation < Connection.TRANSACTION_REPEATABLE_READ;
        if (raise) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        }
        Restoration own = known.prepare(session, timeout());
        return () -> {
            own.close();
            if (raise) {
                connection.setTransactionIsolation(isolation);
            }
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(deadline);
            }
        };
    }

    @Override
    public int fetchSize(int rows) {
        return Objects.requireNonNull(product).fetchSize(rows);
    }

    /** Gives the failures of other drivers the states that PostgreSQL's have, and one line. */
    @Override
    public SQLException clarify(SQLException fault) {
        String state = product == null ? fault.getSQLState() : product.state(fault);
        if (TransientErrors.isCausedBy(fault, ConnectException.class)) {
            state = "08001";
        } else if (fault instanceof SQLTimeoutException && !TransientErrors.includes(fault)) {
            state = "57014";
        }
        String reason = String.valueOf(fault.getMessage()).strip().replaceAll("\\s*\\R\\s*", " ");
        return new SQLException(reason.replaceFirst("\\.$", ""), state, fault.getErrorCode(), fault);
    }

    @Override
    public Optional<String> loginAdvice(String reason) {
        return Optional.of("Check jdbc_url.")
                .filter(advice -> product == null && NO_DATABASE.matcher(reason).find());
    }

    @Override
    public String product() {
        return "JDBC";
    }

    @Override
    public int defaultPort() {
        return 0;
    }

    /** Databases differ on whether a backslash escapes, and this tap puts no user's text into SQL. */
    @Override
    public String literal(String text) {
        if (text.indexOf('\\') >= 0) {
            throw new ConfigException("Cannot put text with a backslash into the SQL of an unknown database");
        }
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    public Map<String, String> sessionSettings() {
        return Map.of();
    }

    @Override
    public boolean commitsByStatement() {
        return false;
    }

    @Override
    public Dialect dialect() {
        return this;
    }

    @Override
    public DataSource dataSource() {
        return access.dataSource();
    }

    @Override
    public Optional<String> url() {
        return access.url();
    }

    @Override
    public Duration timeout() {
        return access.timeout();
    }

    @Override
    public List<Secret> secrets() {
        return access.secrets();
    }

    @Override
    public String toString() {
        return access.toString();
    }
}
