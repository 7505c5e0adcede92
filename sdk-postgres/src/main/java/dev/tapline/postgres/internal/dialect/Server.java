package dev.tapline.postgres.internal.dialect;

import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.DriverSource;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.lookup.ConnectorConfig;
import java.io.Serializable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOperation;

/** How to reach a database of PostgreSQL's. */
public final class Server implements Endpoint, Serializable {
    /** The settings that name files, which a pipeline file gives relative to itself. */
    public static final List<String> FILE_SETTINGS = List.of("sslrootcert", "sslcert", "sslkey");

    private final @Nullable DriverSettings driver;
    private final transient @Nullable DataSource borrowed;
    private final Duration timeout;

    /** With the caller's DataSource, no address or login is needed. */
    public Server(Settings settings, @Nullable DataSource borrowed) {
        this.timeout = Endpoint.timeout(settings);
        this.borrowed = borrowed;
        this.driver = borrowed == null ? DriverSettings.read(settings, timeout) : null;
        DriverSettings.ignore(settings);
    }

    /** Returns the settings with each file's path made to start at the config's folder. */
    public static Map<String, Json> resolvingFiles(ConnectorConfig config) {
        Json.Obj settings = config.settings();
        for (String key : FILE_SETTINGS) {
            settings = new ConnectorConfig(settings, config.folder()).resolving(key);
        }
        return settings.members();
    }

    /** Returns the COPY API of a session, whose {@code cancel} then ends a COPY. */
    public static CopyManager copyApi(Session session) throws SQLException {
        if (!session.isWrapperFor(PGConnection.class)) {
            throw new ConfigException(
                    "The DataSource's connections are not those of PostgreSQL's driver, org.postgresql");
        }
        PGConnection connection = session.unwrap(PGConnection.class);
        session.cancelBy(connection::cancelQuery);
        return connection.getCopyAPI();
    }

    /**
     * Call it however a COPY has ended. Within one, the driver makes the connection's next user wait for ever, even if the
     * server has gone.
     */
    public static void dropIfUnfinished(Session session, CopyOperation copy) throws SQLException {
        if (copy.isActive()) {
            session.abort();
        }
    }

    /** Returns the same database in the replication protocol, or throws if the caller's DataSource hides its address. */
    public Endpoint replication() {
        return new ReplicationEndpoint(this, driver == null ? ReplicationEndpoint.settingsOf(dataSource()) : driver);
    }

    @Override
    public Dialect dialect() {
        return PostgresSql.DIALECT;
    }

    @Override
    public Optional<String> url() {
        return Optional.ofNullable(driver).map(DriverSettings::address);
    }

    @Override
    public DataSource dataSource() {
        if (driver == null) {
            return Optional.ofNullable(borrowed)
                    .orElseThrow(() -> new ConfigException(
                            "A config with a DataSource cannot leave its JVM. Give a host or jdbc_url."));
        }
        return new DriverSource(new Driver(), driver.address(), driver.parametersHere());
    }

    @Override
    public Duration timeout() {
        return timeout;
    }

    @Override
    public List<Secret> secrets() {
        return driver == null ? List.of() : driver.secrets();
    }

    @Override
    public String toString() {
        return driver == null ? "the given DataSource" : driver.toString();
    }
}
