package dev.tapline.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The session settings that Tapline relies on, set on a caller's connection until it is given back. */
public final class SessionSettings implements AutoCloseable {

    private final Connection connection;
    private final Session session;

    private final Dialect dialect;
    private final boolean autoCommit;
    private final Map<String, String> found = new HashMap<>();

    SessionSettings(Connection connection, Session session, Dialect dialect) throws SQLException {
        this.dialect = dialect;

        this.connection = connection;
        this.session = session;
        this.autoCommit = connection.getAutoCommit();
    }

    /** Returns the statements for a connection of Tapline's own. */
    public static String sql(Dialect dialect) {
        return sql(dialect, dialect.sessionSettings());
    }

    void apply() throws SQLException {
        connection.setAutoCommit(true);
        for (String name : dialect.sessionSettings().keySet()) {
            session.query("SHOW " + name, row -> row.getString(1)).forEach(value -> found.put(name, value));
        }
        set(dialect.sessionSettings());
    }

    /** This also fails on a connection that was cut, so that a result which the driver ended early is never used. */
    @Override
    public void close() throws SQLException {
        set(found);
        connection.setAutoCommit(autoCommit);
    }

    private void set(Map<String, String> values) throws SQLException {
        if (!values.isEmpty()) {
            session.execute(sql(dialect, values));
        }
    }

    private static String sql(Dialect dialect, Map<String, String> values) {
        return values.entrySet().stream()
                .map(setting -> "SET " + setting.getKey() + " TO " + dialect.literal(setting.getValue()))
                .collect(Collectors.joining("; "));
    }
}
