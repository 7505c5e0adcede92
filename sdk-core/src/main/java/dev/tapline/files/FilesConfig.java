package dev.tapline.files;

import dev.tapline.config.ConfigBuilder;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.files.internal.StoreTap;
import dev.tapline.files.internal.store.FolderStore;
import dev.tapline.files.internal.store.LocalNames;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.spi.ConnectorFactory;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The settings of the tap that reads local folders. Relative paths start at the working directory. */
public final class FilesConfig implements ConnectorFactory<FileTap>, Serializable {
    private final List<TableConfig> tables;
    private final List<String> warnings;

    private FilesConfig(Settings settings) {
        this.tables = TableConfig.readAll(settings, "path");
        settings.example(
                "tables",
                Map.of("orders", Map.of("path", "data/orders")),
                "Each stream, and the folder of its CSV files");
        this.warnings = settings.takeWarnings();
    }

    private static FilesConfig of(Json json) {
        return Settings.read("files tap config", json, FilesConfig::new);
    }

    static Json.Obj settingsSchema() {
        return Settings.describe(FilesConfig::new);
    }

    /** Starts with every setting at its default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Takes the keys of the JSON form. Throws {@code ConfigException} that names every setting that is missing or
     * wrong.
     */
    public static FilesConfig fromMap(Map<String, ?> settings) {
        return of(Json.of(settings));
    }

    /**
     * Reads the JSON form. Throws {@code TaplineException} if the file cannot be read, and otherwise as {@link
     * #fromMap}.
     */
    public static FilesConfig fromFile(Path file) {
        return of(Json.read(file));
    }

    @Override
    public FileTap create() {
        return tap("");
    }

    /** Returns a tap whose relative paths start at this folder. */
    FileTap tap(String start) {
        return new StoreTap(
                tables,
                folder -> new FolderStore(LocalNames.resolve(LocalNames.resolve(Path.of(""), start), folder)),
                warnings,
                Optional.of(() -> tap(start)),
                () -> {});
    }

    @Override
    public String toString() {
        return "FilesConfig" + tables;
    }

    /** Builds a {@link FilesConfig}. */
    public static final class Builder extends ConfigBuilder<Builder> {
        private Builder() {}

        /** Reads every file in and below a folder, or one file, as one stream. */
        public Builder table(String stream, Path folder) {
            return table(stream, folder, UnaryOperator.identity());
        }

        /** Reads as the shorter form does, with the table's options. */
        public Builder table(String stream, Path folder, UnaryOperator<FileTable.Builder> options) {
            return set(
                    "tables",
                    stream,
                    options.apply(new FileTable.Builder()).toJson().with("path", folder));
        }

        /** Never reads files that were modified before this time. By default all are read. */
        public Builder startDate(Instant start) {
            return set("start_date", start.toString());
        }

        /** Returns the config. Throws {@code ConfigException} that names every setting that is missing or wrong. */
        public FilesConfig build() {
            return of(toJson());
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
