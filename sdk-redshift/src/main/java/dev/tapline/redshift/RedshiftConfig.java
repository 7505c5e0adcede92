package dev.tapline.redshift;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.incremental.Lookback;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of the Redshift tap. Its JSON form takes tap-redshift's config file unchanged. */
public final class RedshiftConfig implements ConnectorFactory<RedshiftTap>, Serializable {
    private static final int DEFAULT_UNLOAD_ROWS = 1_000_000;

    /** A stream that is defined by the user's own SELECT. */
    public record Query(String name, String sql, List<String> key) implements Serializable {}

    /** Where and when tables are unloaded. */
    public record Unloading(
            S3Access s3,
            S3Location location,
            @Nullable String region,
            @Nullable String role,
            @Nullable String kmsKey,
            int leastRows)
            implements Serializable {}

    private final RedshiftConnection connection;
    private final List<String> schemas;
    private final List<Query> queries;
    private final @Nullable Instant startDate;
    private final @Nullable Duration lookback;
    private final @Nullable Unloading unloading;
    private final List<String> warnings;

    private RedshiftConfig(Settings settings, Borrowed borrowed) {
        connection = new RedshiftConnection(settings, borrowed.dataSource());
        List<String> named = Stream.of("schema", "schemas")
                .flatMap(key -> settings.texts(key).stream())
                .distinct()
                .toList();
        schemas = named.isEmpty() ? List.of("public") : named;
        Settings defined = settings.section("queries");
        queries = defined.keys().stream()
                .map(name -> query(name, defined.section(name)))
                .toList();
        startDate = settings.parsed(
                        "start_date",
                        "a time like 2024-01-31T00:00:00Z",
                        text -> Times.timestamp(text.asText().strip()))
                .orElse(null);
        lookback = settings.parsed("lookback", "a number of seconds, or a duration like PT2H", Lookback::duration)
                .orElse(null);
        unloading = unloading(settings, borrowed).orElse(null);
        settings.expectBelow("to a query under queries", query -> query("", query));
        warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new RedshiftConfig(settings, Borrowed.NOTHING));
    }

    public static Builder builder() {
        return new Builder();
    }

    public static RedshiftConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), Borrowed.NOTHING);
    }

    public static RedshiftConfig fromFile(Path file) {
        return of(Json.read(file), Borrowed.NOTHING);
    }

    private static RedshiftConfig of(Json json, Borrowed borrowed) {
        return Settings.read("Redshift tap config", json, settings -> new RedshiftConfig(settings, borrowed));
    }

    private static Query query(String name, Settings query) {
        String sql = query.requiredText("sql").strip();
        return new Query(
                name, sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql, query.texts("key_properties"));
    }

    private static Optional<Unloading> unloading(Settings settings, Borrowed borrowed) {
        S3Access s3 = S3Access.read(settings, borrowed.s3Client());
        String prefix = settings.text("s3_key_prefix").orElse("");
        String region = S3Grant.region(settings, s3).orElse(null);
        String role = settings.text("aws_redshift_unload_role_arn").orElse(null);
        String kmsKey = settings.text("s3_kms_key_id").orElse(null);
        int leastRows = settings.integer("unload_min_rows", 0, Integer.MAX_VALUE, DEFAULT_UNLOAD_ROWS);
        return settings.text("s3_bucket")
                .map(bucket -> new Unloading(s3, new S3Location(bucket, prefix), region, role, kmsKey, leastRows));
    }

    @Override
    public RedshiftTap create() {
        return new RedshiftTap(this);
    }

    RedshiftConnection connection() {
        return connection;
    }

    /** Says whether this holds a pool or a client of the caller's, and so cannot leave its JVM. */
    boolean borrows() {
        return connection.isBorrowed() || (unloading != null && unloading.s3().isBorrowed());
    }

    List<String> warnings() {
        return warnings;
    }

    public List<String> schemas() {
        return schemas;
    }

    public List<Query> queries() {
        return queries;
    }

    public Optional<Instant> startDate() {
        return Optional.ofNullable(startDate);
    }

    public Optional<Duration> lookback() {
        return Optional.ofNullable(lookback);
    }

    Optional<Unloading> unloading() {
        return Optional.ofNullable(unloading);
    }

    @Override
    public String toString() {
        return "RedshiftConfig[" + connection + ", schemas " + schemas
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

        public RedshiftConfig build() {
            return of(toJson(), borrowed());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
