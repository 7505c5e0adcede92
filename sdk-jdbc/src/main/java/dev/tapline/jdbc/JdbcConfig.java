package dev.tapline.jdbc;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.any.Access;
import dev.tapline.jdbc.internal.any.AnyTap;
import dev.tapline.jdbc.internal.read.ReadOptions;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.Previewing;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The settings of the tap for any JDBC database. Give them to {@code Taps.jdbc}. */
public final class JdbcConfig implements ConnectorFactory<Previewing>, Serializable {
    private final Access access;
    private final ReadOptions options;
    private final List<String> warnings;

    private JdbcConfig(Settings settings, @Nullable DataSource borrowed, Path folder) {
        access = new Access(settings, borrowed, folder);
        options = ReadOptions.read(settings, AnyTap.DEFAULT_SCHEMA);
        warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new JdbcConfig(settings, null, Path.of("")))
                .with("required", List.of("jdbc_url"));
    }

    /** Returns a builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Reads the keys of the JSON form.
     *
     * @throws ConfigException if a setting is missing or wrong
     */
    public static JdbcConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null, Path.of(""));
    }

    /**
     * Reads a JSON file.
     *
     * @throws ConfigException if it cannot be read, or a setting is missing or wrong
     */
    public static JdbcConfig fromFile(Path file) {
        return of(Json.read(file), null, Path.of(""));
    }

    static JdbcConfig of(Json json, @Nullable DataSource borrowed, Path folder) {
        return Settings.read("JDBC tap config", json, settings -> new JdbcConfig(settings, borrowed, folder));
    }

    @Override
    public Previewing create() {
        return AnyTap.of(access, options, warnings);
    }

    @Override
    public String toString() {
        return "JdbcConfig[" + access + "]";
    }

    /** Builds a {@link JdbcConfig}. It needs a DataSource or a URL. */
    public static final class Builder extends ConfigBuilder<Builder> {
        private @Nullable DataSource borrowed;

        private Builder() {}

        /**
         * Takes connections from the caller's pool, which is never closed. Each goes back as it came, and must not be
         * part of a transaction of the caller's. Such a tap cannot move to another JVM.
         */
        public Builder dataSource(DataSource dataSource) {
            borrowed = dataSource;
            return this;
        }

        /** Connects with whichever driver on the class path takes this URL. TLS is as that driver and the URL have it. */
        public Builder jdbcUrl(String url) {
            return set("jdbc_url", url);
        }

        /** Sets the login that goes with a URL. By default none is given. */
        public Builder user(String user) {
            return set("user", user);
        }

        /** Sets the user's password. By default none is given. */
        public Builder password(String password) {
            return set("password", password);
        }

        /**
         * Sets the schemas to discover, which on MySQL are databases; by default the connection's own. A stream of the
         * first is named after its table, and any other is named {@code schema__table}.
         */
        public Builder schemas(String... schemas) {
            return set("schemas", List.of(schemas));
        }

        /** Offers the result of a SELECT, which is run as a subquery, as a stream with these key columns. */
        public Builder query(String stream, String sql, String... key) {
            return set("queries", stream, Json.object().with("sql", sql).with("key_properties", List.of(key)));
        }

        /** Starts a stream that is incremental on a date or timestamp here. By default it starts at its first row. */
        public Builder startDate(Instant start) {
            return set("start_date", start.toString());
        }

        /** Looks again this far below each date or timestamp bookmark, for rows that commit late; by default 15 minutes. */
        public Builder lookback(Duration lookback) {
            return set("lookback", lookback.toString());
        }

        /** Cancels a statement that takes longer than this, by default an hour. */
        public Builder timeout(Duration timeout) {
            return set("timeout_seconds", timeout.toSeconds());
        }

        /**
         * Returns the config, without connecting.
         *
         * @throws ConfigException if a setting is missing or wrong
         */
        public JdbcConfig build() {
            return of(toJson(), borrowed, Path.of(""));
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
