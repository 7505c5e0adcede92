package dev.tapline.export.internal;

import dev.tapline.config.Settings;
import dev.tapline.export.FileFormat;
import java.io.Serializable;

/**
 * What every file target is told, wherever it writes.
 *
 * @param replaces whether a load takes the place of its source's earlier files
 * @param shared whether a source that has no files may replace beside those of other sources
 */
public record ExportOptions(FileFormat format, Partitioning partitioning, boolean replaces, boolean shared)
        implements Serializable {
    private enum Mode {
        APPEND,
        REPLACE
    }

    public static ExportOptions read(Settings settings) {
        return new ExportOptions(
                OutputFormats.read(settings),
                Partitioning.read(settings),
                settings.choice("mode", Mode.class).orElse(Mode.APPEND) == Mode.REPLACE,
                settings.flag("shared").orElse(false));
    }

    ExportOptions unpartitioned() {
        return new ExportOptions(format, Partitioning.NONE, replaces, shared);
    }
}
