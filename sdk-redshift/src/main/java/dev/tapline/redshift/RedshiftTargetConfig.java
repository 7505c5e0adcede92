package dev.tapline.redshift;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.routing.TargetOptions;
import dev.tapline.redshift.internal.copy.FileOptions;
import dev.tapline.redshift.internal.copy.Staging;
import dev.tapline.redshift.internal.dialect.Cluster;
import dev.tapline.redshift.internal.dialect.RedshiftExtras;
import dev.tapline.redshift.internal.dialect.RedshiftWriting;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of the Redshift target. Its JSON form takes the keys of pipelinewise-target-redshift. */
public final class RedshiftTargetConfig implements ConnectorFactory<RedshiftTarget>, Serializable {

    final Cluster connection;
    final S3Access s3;
    final S3Location staging;
    private final @Nullable String bucketRegion;
    private final @Nullable String copyRole;
    final TargetOptions options;
    private final FileOptions files;
    final List<String> warnings;

    private RedshiftTargetConfig(Settings settings, Borrowed borrowed, List<String> fromProperties) {
        connection = new Cluster(settings, borrowed.dataSource());
        s3 = S3Access.read(settings, borrowed.s3Client());
        staging = settings.parsed(
                        "s3_path", "a location such as s3://bucket/prefix", url -> S3Location.parse(url.asText()))
                .orElseGet(() -> new S3Location(
                        settings.requiredText("s3_bucket"),
                        settings.text("s3_key_prefix").orElse("")));
        settings.example("s3_bucket", "my-staging-bucket", "Where rows are staged for COPY");
        bucketRegion = S3Grant.region(settings, s3);
        copyRole = settings.text("aws_redshift_copy_role_arn").orElse(null);
        options = TargetOptions.read(settings, RedshiftWriting.IDENTIFIERS, RedshiftExtras.defaults(settings));
        files = FileOptions.read(settings);
        // These tune pipelinewise-target-redshift's own batching.
        settings.ignore("slices", "disable_table_cache");
        warnings = Stream.concat(fromProperties.stream(), settings.takeWarnings().stream())
                .toList();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new RedshiftTargetConfig(settings, Borrowed.NOTHING, List.of()));
    }

    /** Returns a builder with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** Reads the keys of the JSON form.
     *
     * @throws ConfigException if a setting is missing or wrong */
    public static RedshiftTargetConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), System.getenv(), Borrowed.NOTHING, List.of());
    }

    /** Reads a JSON file.
     *
     * @throws ConfigException if it cannot be read, or a setting is missing or wrong */
    public static RedshiftTargetConfig fromFile(Path file) {
        return of(Json.read(file), System.getenv(), Borrowed.NOTHING, List.of());
    }

    static RedshiftTargetConfig of(
            Json json, Map<String, String> environment, Borrowed borrowed, List<String> fromProperties) {
        return Settings.read(
                "Redshift target config",
                withCascadingKeys(json, environment),
                settings -> new RedshiftTargetConfig(settings, borrowed, fromProperties));
    }

    /** cascading-redshift reads keys from two variables that the AWS SDK does not know. Any other source comes first. */
    private static Json withCascadingKeys(Json json, Map<String, String> environment) {
        String accessKey = environment.get("AWS_ACCESS_KEY");
        String secretKey = environment.get("AWS_SECRET_KEY");
        if (!(json instanceof Json.Obj settings) || accessKey == null || secretKey == null) {
            return json;
        }
        boolean overruled = Stream.of("AWS_ACCESS_KEY_ID", "AWS_PROFILE").anyMatch(environment::containsKey)
                || Stream.of("aws_access_key_id", "aws_profile")
                        .anyMatch(key -> !settings.textAt(key).orElse("").isEmpty());
        return overruled
                ? json
                : settings.with("aws_access_key_id", accessKey).with("aws_secret_access_key", secretKey);
    }

    @Override
    public RedshiftTarget create() {
        return new RedshiftTarget(this);
    }

    /** Says whether this holds a pool or a client of the caller's, and so cannot leave its JVM. */
    boolean borrows() {
        return connection.isBorrowed() || s3.isBorrowed();
    }

    BulkLoader newLoader() {
        return new Staging(staging, new S3Grant(copyRole, bucketRegion, new S3Buckets(s3)), files);
    }

    @Override
    public String toString() {
        return "RedshiftTargetConfig[" + connection + ", " + options.routing() + ", staging at " + staging + "]";
    }

    /** Builds a {@link RedshiftTargetConfig}. */
    public static final class Builder extends RedshiftConnection.Builder<Builder> {
        private final List<String> propertyWarnings = new ArrayList<>();

        private Builder() {}

        /** Sets the schema of the tables, which is created if need be. The default is {@code public}. */
        public Builder schema(String schema) {
            return set("default_target_schema", schema);
        }

        /**
         * Keeps Tapline's own tables in this schema, to which the next load moves any that exist. By default they stay
         * where they are, which at first is beside the loaded tables.
         */
        public Builder taplineSchema(String schema) {
            return set("tapline_schema", schema);
        }

        /** Gives every table a column with the time of the load that last wrote each row. By default there is none. */
        public Builder loadedAtColumn(String column) {
            return set("loaded_at_column", column);
        }

        /** Sets where rows wait for COPY, as {@code s3://bucket/prefix}. */
        public Builder staging(String url) {
            return set("s3_path", url);
        }

        /** Has COPY use this role's ARN, or {@code default}, so that no AWS key is sent to Redshift. */
        public Builder copyRole(String arn) {
            return set("aws_redshift_copy_role_arn", arn);
        }

        /** Sets what each load does. By default a stream with a key is upserted, and any other is appended. */
        public Builder mode(LoadMode mode) {
            return set("mode", mode.name());
        }

        /** Sets the options of one stream's table, as in {@code table("orders", t -> t.sortKeys("placed_at"))}. */
        public Builder table(String stream, UnaryOperator<RedshiftTable> options) {
            return set("tables", stream, options.apply(new RedshiftTable()).toJson());
        }

        /** Deletes the row of a key whose last record has a value in {@code _sdc_deleted_at}. */
        public Builder hardDelete() {
            return set("hard_delete", true);
        }

        /** Refuses a load that needs a new or wider column in an existing table. */
        public Builder failOnSchemaChanges() {
            return set("schema_changes", "fail");
        }

        /** Loads NUL and lone surrogates as U+FFFD, in nested values too, where by default they make a bad record. */
        public Builder replaceInvalidCharacters() {
            return set("invalid_characters", "replace");
        }

        /** Cuts text at 65,535 bytes, in nested values too, where by default longer text makes a bad record. */
        public Builder cutLongText() {
            return set("long_text", "cut");
        }

        /** Stages files as zstd in place of gzip, which needs {@code com.github.luben:zstd-jni}. */
        public Builder zstd() {
            return set("compression", "zstd");
        }

        /** Takes the staging path, user, password, AWS keys and COPY timeout from cascading-redshift's protocol file. */
        public Builder cascadingProtocol(Path properties) {
            CascadingProperties.protocol(properties, propertyWarnings::add)
                    .members()
                    .forEach(this::set);
            return this;
        }

        /** Takes the options of one stream's table from cascading-redshift's format file. */
        public Builder cascadingFormat(String stream, Path properties) {
            return set("tables", stream, CascadingProperties.format(properties, propertyWarnings::add));
        }

        /** Returns the config, without connecting.
         *
         * @throws ConfigException if a setting is missing or wrong */
        public RedshiftTargetConfig build() {
            return of(toJson(), System.getenv(), borrowed(), propertyWarnings);
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
