package dev.tapline.testkit.redshift;

import com.amazon.redshift.Driver;
import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.postgres.internal.TextQuery;
import dev.tapline.testkit.redshift.copy.CopyCommands;
import dev.tapline.testkit.redshift.dialect.Dialect;
import dev.tapline.testkit.redshift.postgres.Warehouse;
import dev.tapline.testkit.redshift.wire.WireProxy;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.server.StandIn;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for a Redshift cluster: a proxy on loopback, in front of PostgreSQL, that speaks Redshift's SQL and runs
 * COPY and UNLOAD on a {@link LocalS3}. Any client connects with {@code ssl=false}. Safe for use from several threads.
 *
 * <p>The system property {@code tapline.postgres} selects the PostgreSQL: {@code embedded} (the default),
 * {@code testcontainers}, or the {@code jdbc:postgresql://} URL of a superuser on a running server.
 *
 * <p>In a static {@code @RegisterExtension} field it closes after the class's last test. It also closes when the JVM
 * exits. {@code docs/local-redshift.md} lists what it enforces and where it differs from Redshift.
 */
public final class LocalRedshift extends StandIn {
    private static final String IAM_ROLE = "arn:aws:iam::123456789012:role/LocalRedshift";

    private final Warehouse warehouse;
    private final WireProxy proxy;
    private final Traffic traffic = new Traffic();
    private final AtomicBoolean serverless = new AtomicBoolean();

    private LocalRedshift(LocalS3 s3, Warehouse warehouse) throws IOException {
        this.warehouse = warehouse;
        var dialect = new Dialect(new CopyCommands(s3, IAM_ROLE, warehouse.login(), serverless::get), serverless::get);
        this.proxy = WireProxy.start(warehouse.login(), dialect::plan, traffic);
    }

    /** Starts an empty database on a free port. COPY reads from {@code s3}, which stays the caller's to close. */
    public static LocalRedshift start(LocalS3 s3) {
        return start(s3, System.getProperty("tapline.postgres", "embedded"));
    }

    static LocalRedshift start(LocalS3 s3, String postgres) {
        try {
            Warehouse warehouse = Warehouse.create(postgres);
            try {
                var redshift = new LocalRedshift(s3, warehouse);
                redshift.stopAtExit();
                return redshift;
            } catch (IOException | RuntimeException e) {
                try (warehouse) {
                    throw e;
                }
            }
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot start the local Redshift: " + e.getMessage(), e);
        }
    }

    /** Always {@code 127.0.0.1}. */
    public String host() {
        return WireProxy.HOST;
    }

    /** The port that clients connect to. */
    public int port() {
        return proxy.port();
    }

    /** The only database. */
    public String database() {
        return warehouse.login().database();
    }

    /** The superuser. Users made with CREATE USER can log in too. */
    public String user() {
        return warehouse.login().user();
    }

    /** The user's password; any other is refused with SQLSTATE 28000. */
    public String password() {
        return warehouse.login().password();
    }

    /** A URL for Redshift's driver, with {@code ssl=false} and without user or password. */
    public String jdbcUrl() {
        return "jdbc:redshift://" + host() + ":" + port() + "/" + database() + "?ssl=false";
    }

    /** The settings with which any Tapline connector reaches this server, in a map that may be added to. */
    public Map<String, Object> settings() {
        PostgresLogin login = warehouse.login();
        Map<String, Object> settings =
                new PostgresLogin(host(), port(), database(), login.user(), login.password()).settings();
        settings.put("ssl", false);
        return settings;
    }

    /** The one role that COPY and UNLOAD accept by ARN. */
    public String iamRole() {
        return IAM_ROLE;
    }

    /**
     * Opens a connection through Redshift's driver, for the caller to close. Its session is in the JVM's zone, as the
     * driver chooses. The driver's ring buffer is off, because it can take a cut connection for the end of a result.
     */
    public Connection connect() throws SQLException {
        var settings = new Properties();
        settings.setProperty("user", user());
        settings.setProperty("password", password());
        settings.setProperty("enableFetchRingBuffer", "false");
        return Objects.requireNonNull(new Driver().connect(jdbcUrl(), settings));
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
     * Runs a query like {@link #execute}, and returns each value as {@link ResultSet#getString} gives it. Of several
     * statements, the last one with a result counts.
     */
    public List<List<@Nullable String>> query(String sql) {
        return TextQuery.run(this::connect, sql);
    }

    /**
     * From now on behaves as a serverless workgroup, or again as a provisioned cluster. A workgroup refuses the STL and
     * STV views, and its failed COPY points to {@code sys_load_error_detail}.
     */
    public void serverless(boolean on) {
        serverless.set(on);
    }

    /** From now on refuses a fetch of more than 1,000 rows, as a cluster of one node does, or again allows it. */
    public void singleNode(boolean on) {
        traffic.singleNode(on);
    }

    /**
     * From now on agrees to TLS with clients that ask for it; by default it declines. Returns its self-signed
     * certificate in PEM, for a file that {@code sslrootcert} names. The certificate is for {@link #host} alone.
     *
     * @throws IllegalStateException if the JVM cannot make an elliptic-curve key
     */
    public String offerTls() {
        try {
            return proxy.offerTls();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a certificate for the local Redshift", e);
        }
    }

    /** Where a test stages failures. */
    public Faults faults() {
        return traffic.faults();
    }

    /**
     * The last 10,000 statements that clients ran or had refused, oldest first, each cut at 4,096 characters. They are
     * as the clients wrote them, with parameters as {@code $1}, and include those of the driver and of this class.
     */
    public List<String> statements() {
        return traffic.statements();
    }

    /** Forgets the statements so far. */
    public void clearStatements() {
        traffic.clearStatements();
    }

    @Override
    protected void stop() {
        try (warehouse) {
            proxy.close();
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot stop the local Redshift", e);
        }
    }
}
