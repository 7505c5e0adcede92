package dev.tapline.postgres.internal.dialect;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.config.Secret;
import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.DriverSource;
import dev.tapline.jdbc.internal.Endpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.common.BaseDataSource;

/** Opens connections in the replication protocol, which no pool may hold. */
record ReplicationEndpoint(Server server, DriverSettings driver) implements Endpoint {
    /** Takes the address and the login from the caller's DataSource, if it is of a kind that shows them. */
    static DriverSettings settingsOf(DataSource borrowed) {
        try {
            Map<String, String> login = new HashMap<>();
            DataSource source = borrowed;
            String url = null;
            if (source.isWrapperFor(HikariDataSource.class)) {
                HikariDataSource pool = source.unwrap(HikariDataSource.class);
                pool.getDataSourceProperties().forEach((key, value) -> login.put(key.toString(), value.toString()));
                putLogin(login, pool.getUsername(), pool.getPassword());
                url = pool.getJdbcUrl();
                source = Objects.requireNonNullElse(pool.getDataSource(), source);
            }
            if (source.isWrapperFor(BaseDataSource.class)) {
                BaseDataSource plain = source.unwrap(BaseDataSource.class);
                putLogin(login, plain.getUser(), plain.getPassword());
                url = plain.getUrl();
            }
            DriverSettings parsed = url == null ? null : DriverSettings.parse(url);
            if (parsed != null) {
                login.putAll(parsed.parameters());
                return new DriverSettings(parsed.hosts(), parsed.database(), login);
            }
        } catch (SQLException e) {
            // It hides what it wraps.
        }
        throw new ConfigException("The log is read on a connection of its own, and this DataSource does not show how to"
                + " open one. Give the tap a host or jdbc_url and a login in its place.");
    }

    private static void putLogin(Map<String, String> login, @Nullable String user, @Nullable String password) {
        Optional.ofNullable(user).ifPresent(name -> login.putIfAbsent("user", name));
        Optional.ofNullable(password).ifPresent(secret -> login.putIfAbsent("password", secret));
    }

    @Override
    public Dialect dialect() {
        return server.dialect();
    }

    @Override
    public DataSource dataSource() {
        Map<String, String> parameters =
                new HashMap<>(server.isBorrowed() ? driver.parameters() : driver.parametersHere());
        parameters.putAll(
                Map.of("replication", "database", "preferQueryMode", "simple", "assumeMinServerVersion", "10"));
        return new DriverSource(new Driver(), driver.address(), parameters);
    }

    /** Without a URL, connections are opened and closed as they are needed. */
    @Override
    public Optional<String> url() {
        return Optional.empty();
    }

    @Override
    public Duration timeout() {
        return server.timeout();
    }

    @Override
    public List<Secret> secrets() {
        return driver.secrets();
    }

    @Override
    public String toString() {
        return driver.toString();
    }
}
