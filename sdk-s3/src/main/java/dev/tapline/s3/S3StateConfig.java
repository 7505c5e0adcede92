package dev.tapline.s3;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.spi.ConnectorFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** The settings of the state store in S3. */
public final class S3StateConfig implements ConnectorFactory<S3StateStore> {
    private final S3Access connection;
    private final S3Location object;
    private final List<String> warnings;

    private S3StateConfig(Settings settings, @Nullable S3Client borrowed) {
        this.connection = S3Access.read(settings, borrowed);
        this.object = settings.requiredText("path").isEmpty()
                ? new S3Location("", "")
                : settings.parsed("path", "an object such as s3://bucket/state/orders.json", S3StateConfig::object)
                        .orElse(new S3Location("", ""));
        this.warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(settings -> new S3StateConfig(settings, null));
    }

    /** Starts with every setting at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Takes {@code path}, which is {@code s3://bucket/key}, and the {@code aws_} settings. Throws {@code
     * ConfigException} that names every setting that is missing or wrong.
     */
    public static S3StateConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings), null);
    }

    /**
     * Reads the JSON form. Throws {@code TaplineException} if the file cannot be read, and otherwise as {@link
     * #fromMap}.
     */
    public static S3StateConfig fromFile(Path file) {
        return of(Json.read(file), null);
    }

    private static S3StateConfig of(Json json, @Nullable S3Client borrowed) {
        return Settings.read("S3 state config", json, settings -> new S3StateConfig(settings, borrowed));
    }

    private static @Nullable S3Location object(Json url) {
        S3Location location = S3Location.parse(url.asText().strip());
        return location.prefix().isEmpty() || location.prefix().endsWith("/") ? null : location;
    }

    @Override
    public S3StateStore create() {
        return new S3StateStore(connection, object, warnings);
    }

    @Override
    public String toString() {
        return "S3StateConfig[" + connection + ", " + object + "]";
    }

    /** Builds an {@link S3StateConfig}. */
    public static final class Builder extends S3Connection.Builder<Builder> {
        private Builder() {}

        /** Keeps the state in the object {@code s3://bucket/key}. Required. */
        public Builder location(String url) {
            return set("path", url);
        }

        /** Returns the config. Throws {@code ConfigException} that names every setting that is missing or wrong. */
        public S3StateConfig build() {
            return of(toJson(), borrowedClient());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
