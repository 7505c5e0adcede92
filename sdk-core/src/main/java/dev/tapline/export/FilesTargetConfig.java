package dev.tapline.export;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.export.internal.OutputFormats;
import dev.tapline.export.internal.StoreTarget;
import dev.tapline.export.internal.WritableFolder;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings of the target that writes to a local folder. A relative path starts at the working directory. */
public final class FilesTargetConfig implements ConnectorFactory<FileTarget>, Serializable {
    private final String path;
    private final FileFormat format;
    private final List<String> warnings;

    private FilesTargetConfig(Settings settings) {
        this.path = settings.requiredText("path");
        this.format = OutputFormats.read(settings);
        try {
            if (Files.isRegularFile(Path.of(path))) {
                settings.problem("path", "must be a folder, and is a file");
            }
        } catch (InvalidPathException e) {
            settings.problem("path", "is not a valid path: " + e.getReason());
        }
        this.warnings = settings.takeWarnings();
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(FilesTargetConfig::new);
    }

    /** Starts with every setting at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Takes the keys of the JSON form. Throws {@code ConfigException} that names every setting that is missing or
     * wrong.
     */
    public static FilesTargetConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings));
    }

    /**
     * Reads the JSON form. Throws {@code TaplineException} if the file cannot be read, and otherwise as {@link
     * #fromMap}.
     */
    public static FilesTargetConfig fromFile(Path file) {
        return of(Json.read(file));
    }

    private static FilesTargetConfig of(Json json) {
        return Settings.read("files target config", json, FilesTargetConfig::new);
    }

    @Override
    public FileTarget create() {
        return new StoreTarget(new WritableFolder(Path.of(path)), format, warnings, Optional.of(this::create));
    }

    @Override
    public String toString() {
        return "FilesTargetConfig[" + path + ", " + format + "]";
    }

    /** Builds a {@link FilesTargetConfig}. */
    public static final class Builder extends ConfigBuilder<Builder> {
        private Builder() {}

        /** Sets the folder that gets a subfolder for each stream. It is made if it is missing. Required. */
        public Builder path(Path folder) {
            return set("path", folder);
        }

        /** Replaces {@link FileFormat#jsonLines()}. */
        public Builder format(FileFormat format) {
            OutputFormats.settings(format).members().forEach(this::set);
            return this;
        }

        /** Returns the config. Throws {@code ConfigException} that names every setting that is missing or wrong. */
        public FilesTargetConfig build() {
            return of(toJson());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
