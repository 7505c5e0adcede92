package dev.tapline.export;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.export.internal.ExportOptions;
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
    private final ExportOptions options;
    private final List<String> warnings;

    private FilesTargetConfig(Settings settings) {
        this.path = settings.requiredText("path");
        settings.example("path", "out", "The folder that gets a subfolder for each stream");
        this.options = ExportOptions.read(settings);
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
        return new StoreTarget(new WritableFolder(Path.of(path)), options, warnings, Optional.of(this::create));
    }

    @Override
    public String toString() {
        return "FilesTargetConfig[" + path + ", " + options.format() + "]";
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
        public FilesTargetConfig build() {
            return of(toJson());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
