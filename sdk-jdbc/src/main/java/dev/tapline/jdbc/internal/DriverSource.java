package dev.tapline.jdbc.internal;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections with a driver. HikariCP's own adapter would set the login timeout of the whole JVM, and log
 * the parameters that hold secrets.
 */
public final class DriverSource implements DataSource {
    private final Driver driver;
    private final String url;
    private final Map<String, String> parameters;

    public DriverSource(Driver driver, String url, Map<String, String> parameters) {
        this.driver = driver;
        this.url = url;
        this.parameters = parameters;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(parameters);
        return requireNonNull(driver.connect(url, properties));
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The login comes from the config");
    }

    /** The timeout is among the URL's parameters. */
    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
