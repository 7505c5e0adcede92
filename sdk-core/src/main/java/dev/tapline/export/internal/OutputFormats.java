package dev.tapline.export.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.export.FileFormat;
import dev.tapline.internal.io.ModuleServices;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The formats that can be written, and the settings that choose one. */
public final class OutputFormats {
    private static final ModuleServices<OutputFormat> FORMATS =
            new ModuleServices<>(OutputFormat.class, List.of(new JsonOutput(), new CsvOutput()));

    private OutputFormats() {}

    /** Reads {@code format}, {@code compression} and {@code defuse_formulas}. */
    public static FileFormat read(Settings settings) {
        List<String> names = FORMATS.all().stream().map(OutputFormat::name).toList();
        // Parquet's name is known even without its module, so that the problem can name that.
        String name = settings.choice(
                        "format",
                        Stream.concat(names.stream(), Stream.of("parquet"))
                                .distinct()
                                .toList())
                .orElse("jsonl");
        FileFormat format = new FileFormat(
                name,
                settings.choice("compression", FileFormat.Compression.class)
                        .orElse(FileFormat.named(name).compression()),
                settings.flag("defuse_formulas").orElse(false));
        if (!names.contains(name)) {
            settings.problem("format", "needs dev.tapline:tapline-parquet on the class path");
        } else if (!of(format).compressesItself()
                && !Set.of(FileFormat.Compression.NONE, FileFormat.Compression.GZIP)
                        .contains(format.compression())) {
            settings.problem("compression", "must be one of none, gzip, unless format is parquet");
        }
        if (format.defuseFormulas() && !format.name().equals("csv")) {
            settings.problem("defuse_formulas", "needs format to be csv");
        }
        return format;
    }

    /** Returns the settings that {@link #read} reads back as this format. */
    public static Json.Obj settings(FileFormat format) {
        return Json.object()
                .with("format", format.name())
                .with("compression", format.compression().name())
                .with("defuse_formulas", format.defuseFormulas());
    }

    static OutputFormat of(FileFormat format) {
        return FORMATS.find(output -> output.name().equals(format.name()))
                .orElseThrow(
                        () -> new ConfigException("No module on the class path writes the format " + format.name()));
    }
}
