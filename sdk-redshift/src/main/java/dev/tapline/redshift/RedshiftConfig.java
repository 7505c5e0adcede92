package dev.tapline.redshift;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.read.ReadOptions;
import dev.tapline.redshift.internal.dialect.Cluster;
import dev.tapline.redshift.internal.unload.Unloading;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings of the Redshift tap. Its JSON form takes tap-redshift's config file unchanged. */
public final class RedshiftConfig implements ConnectorFactory<RedshiftTap>, Serializable {

    final Cluster connection;
    final ReadOptions options;
    private final @Nullable Unloading unloading;
    final List<String> warnings;

    private RedshiftConfig(Settings settings, Borrowed borrowed) {
        connection = new Cluster(settings, borrowed.dataSource());
        options = ReadOptions.read(settings, "public");
        unloading = Unloading.read(settings, borrowed.s3Client()).orElse(null);
        warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new RedshiftConfig(settings, Borrowed.NOTHING));
    }

    /** Returns a builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** Reads the keys of the JSON form.
     *
     * @throws ConfigException if a setting is missing or wrong */
    public static RedshiftConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), Borrowed.NOTHING);
    }

    /** Reads a JSON file.
     *
     * @throws ConfigException if it cannot be read, or a setting is missing or wrong */
    public static RedshiftConfig fromFile(Path file) {
        return of(Json.read(file), Borrowed.NOTHING);
    }

    private static RedshiftConfig of(Json json, Borrowed borrowed) {
        return Settings.read("Redshift tap config", json, settings -> new RedshiftConfig(settings, borrowed));
    }

    @Override
    public RedshiftTap create() {
        return new RedshiftTap(this);
    }

    /** Says whether this holds a pool or a client of the caller's, and so cannot leave its JVM. */
    boolean borrows() {
        return connection.isBorrowed() || (unloading != null && unloading.s3().isBorrowed());
    }

    Optional<Unloading> unloading() {
        return Optional.ofNullable(unloading);
    }

    @Override
    public String toString() {
        return "RedshiftConfig[" + connection + ", schemas " + options.schemas()
                + unloading().map(to -> ", unloading to " + to.location()).orElse("") + "]";
    }

    /** Builds a {@link RedshiftConfig}. */
    public static final class Builder extends RedshiftConnection.Builder<Builder> {
        private Builder() {}

        /**
         * Sets the schemas to discover, by default {@code public}. A stream of the first is named after its table, and
         * any other is named {@code schema__table}.
         */
        public Builder schemas(String... schemas) {
            return set("schemas", List.of(schemas));
        }

        /** Offers the result of a SELECT, which is run as it is written, as a stream with these key columns. */
        public Builder query(String stream, String sql, String... key) {
            return set("queries", stream, Json.object().with("sql", sql).with("key_properties", List.of(key)));
        }

        /** Starts a stream that is incremental on a date or timestamp here, until it has a bookmark. */
        public Builder startDate(Instant start) {
            return set("start_date", start.toString());
        }

        /**
         * Looks again this far below each date or timestamp bookmark, for rows that commit late. The default is 15
         * minutes, and zero looks only at ties. A stream's {@code lookback} metadata overrides it.
         */
        public Builder lookback(Duration lookback) {
            return set("lookback", lookback.toString());
        }

        /** Reads large tables by UNLOAD, through files under {@code s3://bucket/prefix}. */
        public Builder unloadTo(String url) {
            S3Location location = S3Location.parse(url);
            return set("s3_bucket", location.bucket()).set("s3_key_prefix", location.prefix());
        }

        /** Has UNLOAD use this role's ARN, or {@code default}, so that no AWS key is sent to Redshift. */
        public Builder unloadRole(String arn) {
            return set("aws_redshift_unload_role_arn", arn);
        }

        /** Unloads a stream that has at least this many rows to read, by default a million. */
        public Builder unloadMinRows(int rows) {
            return set("unload_min_rows", rows);
        }

        /** Returns the config, without connecting.
         *
         * @throws ConfigException if a setting is missing or wrong */
        public RedshiftConfig build() {
            return of(toJson(), borrowed());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
