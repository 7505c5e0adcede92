package dev.tapline.jdbc.internal;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.config.Secret;
import dev.tapline.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/** How to reach one database. {@code toString} names it for a message, without any secret. */
public interface Endpoint {

    /** Reads the deadline of a statement, which is an hour by default and at most a week. */
    static Duration timeout(Settings settings) {
        return Duration.ofSeconds(settings.integer("timeout_seconds", 1, 7 * 24 * 3600, 3600));
    }

    Dialect dialect();

    /** Returns the caller's DataSource, or else one of the driver's that has no pool. */
    DataSource dataSource();

    /** Returns the JDBC URL without its parameters, or nothing if the connections are the caller's. */
    Optional<String> url();

    /** Returns the deadline of a statement. */
    Duration timeout();

    /** Returns what no error may show. */
    List<Secret> secrets();

    /** Says whether the caller's pool is known to have no second connection. */
    default boolean hasOneConnection() {
        return isBorrowed() && dataSource() instanceof HikariDataSource pool && pool.getMaximumPoolSize() == 1;
    }

    /** Says whether the connections are the caller's, in which case a connector has no recipe. */
    default boolean isBorrowed() {
        return url().isEmpty();
    }
}
