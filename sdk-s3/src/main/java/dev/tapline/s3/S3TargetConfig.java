package dev.tapline.s3;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.export.FileFormat;
import dev.tapline.export.FileTarget;
import dev.tapline.export.internal.ExportOptions;
import dev.tapline.export.internal.OutputFormats;
import dev.tapline.export.internal.StoreTarget;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.s3.internal.WritableBucket;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Target;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** The settings of the target that writes JSON Lines or CSV files to S3. */
public final class S3TargetConfig implements ConnectorFactory<FileTarget>, Serializable {
    private final S3Access connection;
    private final S3Location location;
    private final ExportOptions options;
    private final List<String> warnings;

    private S3TargetConfig(Settings settings, @Nullable S3Client borrowed) {
        this.connection = S3Access.read(settings, borrowed);
        this.location = new S3Location(
                settings.requiredText("s3_bucket"),
                settings.text("s3_key_prefix").orElse(""));
        settings.example("s3_bucket", "my-bucket", "Credentials and the region come from AWS's usual places");
        settings.example("s3_key_prefix", "exports", "Each stream gets a prefix below this one");
        this.options = ExportOptions.read(settings);
        if (location.bucket().contains("/")) {
            settings.problem("s3_bucket", "must be only the bucket's name. Put the rest in s3_key_prefix");
        }
        this.warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new S3TargetConfig(settings, null));
    }

    /** Starts with every setting at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Takes the keys of the JSON form. Throws {@code ConfigException} that names every setting that is missing or
     * wrong.
     */
    public static S3TargetConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null);
    }

    /**
     * Reads the JSON form. Throws {@code TaplineException} if the file cannot be read, and otherwise as {@link
     * #fromMap}.
     */
    public static S3TargetConfig fromFile(Path file) {
        return of(Json.read(file), null);
    }

    private static S3TargetConfig of(Json json, @Nullable S3Client borrowed) {
        return Settings.read("S3 target config", json, settings -> new S3TargetConfig(settings, borrowed));
    }

    @Override
    public FileTarget create() {
        Optional<Recipe<Target>> recipe = connection.isBorrowed() ? Optional.empty() : Optional.of(this::create);
        return new StoreTarget(new WritableBucket(connection, location), options, warnings, recipe);
    }

    @Override
    public String toString() {
        return "S3TargetConfig[" + connection + ", " + location + ", " + options.format() + "]";
    }

    /** Builds an {@link S3TargetConfig}. */
    public static final class Builder extends S3Connection.Builder<Builder> {
        private Builder() {}

        /**
         * Writes each stream under {@code s3://bucket/prefix/STREAM/}. Required. Throws {@code ConfigException} for a
         * URL that is not of S3.
         */
        public Builder location(String url) {
            S3Location location = S3Location.parse(url);
            set("s3_bucket", location.bucket());
            return set("s3_key_prefix", location.prefix());
        }

        /** Replaces {@link FileFormat#jsonLines()}. */
        public Builder format(FileFormat format) {
            OutputFormats.settings(format).members().forEach(this::set);
            return this;
        }

        /**
         * Puts every stream's rows in folders {@code name=value/}, a level for each term: a column, {@code day(COLUMN)} or
         * {@code month(COLUMN)}. A run is refused if a stream lacks the column. By default there are no such folders.
         */
        public Builder partitionBy(String... terms) {
            return set("partition_by", List.of(terms));
        }

        /** Partitions one stream, by the name under which it is written. Use it in place of {@link #partitionBy}. */
        public Builder partitionStreamBy(String stream, String... terms) {
            return set("partition_by", stream, List.of(terms));
        }

        /**
         * Has each whole read take the place of the files that its source wrote earlier. A stream that resumes from a
         * bookmark is then refused. By default files are only added.
         */
        public Builder replaceEarlierFiles() {
            return set("mode", "REPLACE");
        }

        /**
         * Says that several sources write each stream, and {@linkplain #replaceEarlierFiles replace} only their own files. By
         * default a source that finds only another's files is refused, since that may be itself in an earlier place.
         */
        public Builder shared() {
            return set("shared", true);
        }

        /** Returns the config. Throws {@code ConfigException} that names every setting that is missing or wrong. */
        public S3TargetConfig build() {
            return of(toJson(), borrowedClient());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
