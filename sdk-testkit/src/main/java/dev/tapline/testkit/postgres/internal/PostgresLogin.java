package dev.tapline.testkit.postgres.internal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Where and as whom to connect to PostgreSQL itself. */
public record PostgresLogin(String host, int port, String database, String user, String password) {
    private static final int LOGIN_SECONDS = 30;

    /** Opens a connection that bypasses the stand-in's rules. */
    public Connection connect() throws SQLException {
        return dataSource().getConnection();
    }

    /** Returns a connector's settings for this login, in a map that may be added to. */
    public Map<String, Object> settings() {
        return new LinkedHashMap<>(
                Map.of("host", host, "port", port, "dbname", database, "user", user, "password", password));
    }

    public DataSource dataSource() {
        var source = new PGSimpleDataSource();
        source.setServerNames(new String[] {host});
        source.setPortNumbers(new int[] {port});
        source.setDatabaseName(database);
        source.setLoginTimeout(LOGIN_SECONDS);
        source.setUser(user);
        source.setPassword(password);
        return source;
    }

    /** The MD5 verifier of another user's password, if that user can log in with one. */
    public Optional<String> verifierOf(String otherUser) throws SQLException {
        try (Connection connection = connect();
                PreparedStatement query = connection.prepareStatement("SELECT substr(rolpassword, 4) FROM pg_authid"
                        + " WHERE rolname = ? AND rolcanlogin AND rolpassword LIKE 'md5%'")) {
            query.setString(1, otherUser);
            try (ResultSet found = query.executeQuery()) {
                return found.next() ? Optional.of(found.getString(1)) : Optional.empty();
            }
        }
    }

    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public String toString() {
        return user + "@" + host + ":" + port + "/" + database;
    }
}
