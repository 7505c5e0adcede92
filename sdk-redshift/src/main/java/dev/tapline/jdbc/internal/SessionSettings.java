package dev.tapline.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The session settings that Tapline relies on, set on a caller's connection until it is given back. */
public final class SessionSettings implements AutoCloseable {
    private static final Map<String, String> NEEDED = Map.of("timezone", "UTC", "extra_float_digits", "2");

    private final Connection connection;
    private final Session session;
    private final boolean autoCommit;
    private final Map<String, String> found = new HashMap<>();

    SessionSettings(Connection connection, Session session) throws SQLException {
        this.connection = connection;
        this.session = session;
        this.autoCommit = connection.getAutoCommit();
    }

    /** Returns the statements for a connection of Tapline's own. */
    public static String sql() {
        return sql(NEEDED);
    }

    void apply() throws SQLException {
        connection.setAutoCommit(true);
        for (String name : NEEDED.keySet()) {
            session.query("SHOW " + name, row -> row.getString(1)).forEach(value -> found.put(name, value));
        }
        session.execute(sql());
    }

    /** This also fails on a connection that was cut, so that a result which the driver ended early is never used. */
    @Override
    public void close() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
        session.execute(sql(found));
        connection.setAutoCommit(autoCommit);
    }

    private static String sql(Map<String, String> values) {
        return values.entrySet().stream()
                .map(setting -> "SET " + setting.getKey() + " TO " + Sql.literal(setting.getValue()))
                .collect(Collectors.joining("; "));
    }
}
