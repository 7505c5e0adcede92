package dev.tapline.export;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.Locale;

/**
 * How rows are written as files.
 *
 * @param defuseFormulas whether CSV text that a spreadsheet would run as a formula gets an apostrophe in front
 */
public record FileFormat(Syntax syntax, Compression compression, boolean defuseFormulas) implements Serializable {
    /** The kinds of file. */
    public enum Syntax {
        JSONL,
        CSV
    }

    /** The kinds of compression. */
    public enum Compression {
        NONE,
        GZIP
    }

    /** Returns JSON Lines, without compression. */
    public static FileFormat jsonLines() {
        return new FileFormat(Syntax.JSONL, Compression.NONE, false);
    }

    /** Returns exact CSV for programs to read, without compression. */
    public static FileFormat csv() {
        return new FileFormat(Syntax.CSV, Compression.NONE, false);
    }

    /** Returns CSV in which no text can be run as a formula. */
    public static FileFormat csvForSpreadsheets() {
        return new FileFormat(Syntax.CSV, Compression.NONE, true);
    }

    /** For a target's config: reads {@code format}, {@code compression} and {@code defuse_formulas}. */
    public static FileFormat read(Settings settings) {
        FileFormat format = new FileFormat(
                settings.choice("format", Syntax.class).orElse(Syntax.JSONL),
                settings.choice("compression", Compression.class).orElse(Compression.NONE),
                settings.flag("defuse_formulas").orElse(false));
        if (format.defuseFormulas && format.syntax != Syntax.CSV) {
            settings.problem("defuse_formulas", "needs format to be csv");
        }
        return format;
    }

    public FileFormat gzipped() {
        return new FileFormat(syntax, Compression.GZIP, defuseFormulas);
    }

    /** Returns the settings that {@link #read} reads back as this format. */
    public Json.Obj toJson() {
        return Json.object()
                .with("format", syntax.name())
                .with("compression", compression.name())
                .with("defuse_formulas", defuseFormulas);
    }

    /** Returns how the names of such files end, such as {@code .csv.gz}. */
    public String extension() {
        return "." + syntax.name().toLowerCase(Locale.ROOT) + (compression == Compression.GZIP ? ".gz" : "");
    }
}
