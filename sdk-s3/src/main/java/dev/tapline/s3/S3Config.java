package dev.tapline.s3;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.files.FileTable;
import dev.tapline.files.FileTap;
import dev.tapline.files.internal.StoreTap;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Tap;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** The settings of the S3 tap. Its JSON form is that of tap-s3, or that of tap-s3-csv. */
public final class S3Config implements ConnectorFactory<FileTap>, Serializable {
    private final S3Access connection;
    private final List<TableConfig> tables;
    private final List<String> warnings;

    private S3Config(Settings settings, @Nullable S3Client borrowed) {
        this.connection = S3Access.read(settings, borrowed);
        this.tables = TableConfig.readAll(settings, "bucket_name", settings.text("bucket"));
        settings.example("bucket", "my-bucket", "Credentials and the region come from AWS's usual places");
        settings.example(
                "tables",
                Map.of("orders", Map.of("search_prefix", "orders/")),
                "Each stream, and where its CSV files are");
        this.warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new S3Config(settings, null));
    }

    /** Starts with every setting at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Takes the keys of the JSON form. Throws {@code ConfigException} that names every setting that is missing or
     * wrong.
     */
    public static S3Config fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null);
    }

    /**
     * Reads the JSON form. Throws {@code TaplineException} if the file cannot be read, and otherwise as {@link
     * #fromMap}.
     */
    public static S3Config fromFile(Path file) {
        return of(Json.read(file), null);
    }

    private static S3Config of(Json json, @Nullable S3Client borrowed) {
        return Settings.read("S3 tap config", json, settings -> new S3Config(settings, borrowed));
    }

    @Override
    public FileTap create() {
        S3Buckets buckets = new S3Buckets(connection);
        Optional<Recipe<Tap>> recipe = connection.isBorrowed() ? Optional.empty() : Optional.of(this::create);
        return new StoreTap(tables, buckets::bucket, warnings, recipe, buckets::close);
    }

    @Override
    public String toString() {
        return "S3Config[" + connection + ", " + tables + "]";
    }

    /** Builds an {@link S3Config}. */
    public static final class Builder extends S3Connection.Builder<Builder> {
        private Builder() {}

        /**
         * Reads every object under {@code s3://bucket/prefix} as one stream. Throws {@code ConfigException} for a URL
         * that is not of S3.
         */
        public Builder table(String stream, String url) {
            return table(stream, url, UnaryOperator.identity());
        }

        /**
         * Reads as the shorter form does, with the table's options. Throws {@code ConfigException} for a URL that is
         * not of S3.
         */
        public Builder table(String stream, String url, UnaryOperator<FileTable.Builder> options) {
            S3Location location = S3Location.parse(url);
            FileTable.Builder table = options.apply(new FileTable.Builder().prefix(location.prefix()));
            return set("tables", stream, table.toJson().with("bucket_name", location.bucket()));
        }

        /** Never reads objects that were modified before this time. By default all are read. */
        public Builder startDate(Instant start) {
            return set("start_date", start.toString());
        }

        /** Returns the config. Throws {@code ConfigException} that names every setting that is missing or wrong. */
        public S3Config build() {
            return of(toJson(), borrowedClient());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
