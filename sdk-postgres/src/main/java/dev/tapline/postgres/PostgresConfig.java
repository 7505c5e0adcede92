package dev.tapline.postgres;

import dev.tapline.catalog.Replication;
import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.read.ReadOptions;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.postgres.internal.log.LogOptions;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The settings of the PostgreSQL tap. Its JSON form takes the keys of the common tap-postgres variants. */
public final class PostgresConfig implements ConnectorFactory<PostgresTap>, Serializable {
    private static final int MOST_SPLIT_MEGABYTES = 1 << 20;

    private final Server server;
    private final ReadOptions options;
    private final long splitBytes;
    private final LogOptions log;
    private final @Nullable Replication defaultMethod;
    private final List<String> warnings;

    private PostgresConfig(Settings settings, @Nullable DataSource borrowed) {
        server = new Server(settings, borrowed);
        options = ReadOptions.read(
                settings,
                "public",
                settings.texts("filter_schemas").stream()
                        .flatMap(names -> Stream.of(names.split(",", -1)))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList());
        splitBytes = (long) settings.integer("split_megabytes", 0, MOST_SPLIT_MEGABYTES, 32) << 20;
        defaultMethod =
                settings.choice("default_replication_method", Replication.class).orElse(null);
        log = LogOptions.read(settings);
        settings.ignore("itersize", "debug_lsn", "logical_poll_total_seconds", "break_at_end_lsn");
        warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new PostgresConfig(settings, null));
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
    public static PostgresConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null);
    }

    /**
     * Reads a JSON file.
     *
     * @throws ConfigException if it cannot be read, or a setting is missing or wrong
     */
    public static PostgresConfig fromFile(Path file) {
        return of(Json.read(file), null);
    }

    private static PostgresConfig of(Json json, @Nullable DataSource borrowed) {
        return Settings.read("PostgreSQL tap config", json, settings -> new PostgresConfig(settings, borrowed));
    }

    @Override
    public PostgresTap create() {
        return new PostgresTap(this);
    }

    Server server() {
        return server;
    }

    ReadOptions options() {
        return options;
    }

    LogOptions log() {
        return log;
    }

    long splitBytes() {
        return splitBytes;
    }

    Optional<Replication> defaultMethod() {
        return Optional.ofNullable(defaultMethod);
    }

    List<String> warnings() {
        return warnings;
    }

    @Override
    public String toString() {
        return "PostgresConfig[" + server + ", schemas " + options.schemas() + "]";
    }

    /** Builds a {@link PostgresConfig}. */
    public static final class Builder extends PostgresConnection.Builder<Builder> {
        private Builder() {}

        /**
         * Sets the schemas to discover, by default {@code public}. A stream of the first is named after its table, and
         * any other is named {@code schema__table}.
         */
        public Builder schemas(String... schemas) {
            return set("schemas", List.of(schemas));
        }

        /** Offers the result of a SELECT, which runs in a read-only transaction, as a stream with these key columns. */
        public Builder query(String stream, String sql, String... key) {
            return set("queries", stream, Json.object().with("sql", sql).with("key_properties", List.of(key)));
        }

        /** Starts a stream that is incremental on a date or timestamp here. By default it starts at its first row. */
        public Builder startDate(Instant start) {
            return set("start_date", start.toString());
        }

        /** Looks again this far below each date or timestamp bookmark, by default 15 minutes, for rows that commit late. */
        public Builder lookback(Duration lookback) {
            return set("lookback", lookback.toString());
        }

        /** Reads a table in parallel ranges of about this size, by default 32 MB. With 0, each table is one read. */
        public Builder splitMegabytes(int megabytes) {
            return set("split_megabytes", megabytes);
        }

        /** Names the replication slot of log-based streams, which is made if it is missing. By default each state has its own. */
        public Builder replicationSlot(String name) {
            return set("replication_slot", name);
        }

        /** Names their publication. One that exists is used as it is. By default each state has its own. */
        public Builder publication(String name) {
            return set("publication", name);
        }

        /**
         * Returns the config, without connecting.
         *
         * @throws ConfigException if a setting is missing or wrong
         */
        public PostgresConfig build() {
            return of(toJson(), borrowed());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
