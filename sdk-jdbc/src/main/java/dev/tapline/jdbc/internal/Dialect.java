package dev.tapline.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** How a database writes literals, and what its sessions need. */
public interface Dialect {
    /** Leaves a connection as it was found. */
    @FunctionalInterface
    interface Restoration extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Returns the database's name for a message, such as {@code PostgreSQL}. */
    String product();

    int defaultPort();

    /** Quotes text. Databases differ on whether a backslash escapes. */
    String literal(String text);

    /** Returns what each session must have {@code SET}. The database must also {@code SHOW} any that is named here. */
    Map<String, String> sessionSettings();

    /** Says whether COMMIT may be sent as a statement, which unlike the driver's commit can be cancelled. */
    boolean commitsByStatement();

    /** Readies a connection in ways that {@link #sessionSettings} cannot state, and returns what undoes that. */
    default Restoration prepare(Connection connection, Session session) throws SQLException {
        return () -> {};
    }

    /** Returns the fetch size by which the driver streams a result, given the rows that the first fetch may hold. */
    default int fetchSize(int rows) {
        return rows;
    }

    default int mostRowsAFetch() {
        return Integer.MAX_VALUE;
    }

    /** Returns a failure whose message and state tell its reason, where the driver's own does not. */
    default SQLException clarify(SQLException fault) {
        return fault;
    }

    /** Returns what to do about a refused login that only this database reports in such words. */
    Optional<String> loginAdvice(String reason);

    /** Returns what to change in the config, for any other error that only this database reports in such words. */
    default Optional<String> configAdvice(String reason) {
        return Optional.empty();
    }
}
