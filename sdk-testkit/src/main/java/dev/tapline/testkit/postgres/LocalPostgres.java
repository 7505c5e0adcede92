package dev.tapline.testkit.postgres;

import dev.tapline.testkit.postgres.internal.OwnDatabase;
import dev.tapline.testkit.postgres.internal.TextQuery;
import dev.tapline.testkit.server.StandIn;
import dev.tapline.testkit.td.LoopbackCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL on loopback, with an empty database and logical replication on. Safe for use from several threads.
 *
 * <p>The system property {@code tapline.postgres} selects the server: {@code embedded} (the default),
 * {@code testcontainers}, or the {@code jdbc:postgresql://} URL of a superuser on a running server.
 *
 * <p>In a static {@code @RegisterExtension} field it closes after the class's last test. It also closes when the JVM
 * exits.
 */
public final class LocalPostgres extends StandIn {
    private static final Map<String, String> SETTINGS = Map.of(
            "wal_level", "logical",
            "max_wal_senders", "32",
            "max_replication_slots", "64",
            "synchronous_commit", "on");

    private final OwnDatabase database;

    private LocalPostgres(OwnDatabase database) {
        this.database = database;
    }

    /**
     * Starts a server on a free port.
     *
     * @throws IllegalStateException if it does not start
     */
    public static LocalPostgres start() {
        return start(Map.of());
    }

    /**
     * Starts a server with these settings of {@code postgresql.conf}, which a server given by URL does not get.
     *
     * @throws IllegalStateException if it does not start
     */
    public static LocalPostgres start(Map<String, String> serverSettings) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.putAll(serverSettings);
        try {
            var postgres = new LocalPostgres(
                    OwnDatabase.create(System.getProperty("tapline.postgres", "embedded"), settings, "app"));
            postgres.stopAtExit();
            return postgres;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot start the local PostgreSQL: " + e.getMessage(), e);
        }
    }

    /** The server's address, which is {@code 127.0.0.1} for the embedded one. */
    public String host() {
        return database.login().host();
    }

    /** The port, which a restart keeps. */
    public int port() {
        return database.login().port();
    }

    /** The database's name. */
    public String database() {
        return database.login().database();
    }

    /** A superuser, who owns the database. Roles made with LOGIN and a password can log in too. */
    public String user() {
        return database.login().user();
    }

    /** The user's password; any other is refused. */
    public String password() {
        return database.login().password();
    }

    /** A URL for PostgreSQL's driver, with {@code sslmode=disable} and without user or password. */
    public String jdbcUrl() {
        return "jdbc:postgresql://" + host() + ":" + port() + "/" + database() + "?sslmode=disable";
    }

    /** The settings with which a Tapline connector reaches this server, in a map that may be added to. */
    public Map<String, Object> settings() {
        Map<String, Object> settings = database.login().settings();
        settings.put("sslmode", "disable");
        return settings;
    }

    /** Returns a DataSource without a pool. Its sessions are in the JVM's zone, as the driver chooses. */
    public DataSource dataSource() {
        return database.login().dataSource();
    }

    /** Opens a connection, for the caller to close. */
    public Connection connect() throws SQLException {
        return database.login().connect();
    }

    /**
     * Runs one or more statements on a new connection, in UTC, and commits.
     *
     * @throws IllegalStateException caused by the driver's {@link SQLException}, and with its message
     */
    public void execute(String sql) {
        query(sql);
    }

    /**
     * Runs a query like {@link #execute}, and returns each value as its text. Of several statements, the last one with
     * a result counts.
     */
    public List<List<@Nullable String>> query(String sql) {
        return TextQuery.run(this::connect, sql);
    }

    /**
     * Kills each of the server's processes, as {@code kill -9} does. What was committed is there after {@link #restart}.
     *
     * @throws UnsupportedOperationException unless the server is the embedded one
     */
    public void kill() {
        try {
            database.server().kill();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot kill the local PostgreSQL", e);
        }
    }

    /**
     * Stops the server, if it is running, and starts it with its data on the same port. Returns when it takes logins.
     *
     * @throws UnsupportedOperationException unless the server is the embedded one
     */
    public void restart() {
        try {
            database.server().restart();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot restart the local PostgreSQL", e);
        }
    }

    /**
     * Restarts the server with TLS on, and returns its self-signed certificate in PEM, for a file that {@code
     * sslrootcert} names. The certificate is for {@link #host} alone.
     *
     * @throws UnsupportedOperationException unless the server is the embedded one
     */
    public String offerTls() {
        LoopbackCertificate certificate = LoopbackCertificate.create();
        try {
            database.server().offerTls(certificate.pem(), certificate.keyPem());
            return certificate.pem();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot give the local PostgreSQL a certificate", e);
        }
    }

    @Override
    protected void stop() {
        try {
            database.close();
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot stop the local PostgreSQL", e);
        }
    }
}
