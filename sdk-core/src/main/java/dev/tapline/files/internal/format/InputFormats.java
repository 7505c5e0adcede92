package dev.tapline.files.internal.format;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.internal.io.ModuleServices;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The formats that can be read, and how a file's is known. */
public final class InputFormats {
    public static final Pattern ARCHIVE = Pattern.compile("\\.(gz|gzip|zst|zstd|zip)$", Pattern.CASE_INSENSITIVE);

    private static final ModuleServices<InputFormat> FORMATS =
            new ModuleServices<>(InputFormat.class, List.of(new CsvFormat(), new JsonFormat()));
    private static final Set<String> NOT_TEXT_TABLES =
            Set.of("xml", "htm", "html", "md", "pdf", "docx", "avro", "orc", "tar", "tgz", "bz2", "xz", "7z", "rar");

    /** The artifacts that read these extensions, for when they are not on the class path. */
    private static final Map<String, String> MODULES =
            Map.of("xlsx", "tapline-excel", "xlsm", "tapline-excel", "parquet", "tapline-parquet");

    private static final Set<String> OTHER_WORKBOOKS = Set.of("xls", "xlsb", "ods");

    private InputFormats() {}

    /** Says which artifact to add for a format that a setting or an extension names, if one is missing. */
    public static Optional<String> missingModule(String name) {
        return Optional.ofNullable(MODULES.get(name.strip().toLowerCase(Locale.ROOT)))
                .filter(artifact -> named(name).isEmpty())
                .map(artifact -> "needs dev.tapline:" + artifact + " on the class path");
    }

    /** Returns the format that a setting or an extension names. */
    public static Optional<InputFormat> named(String name) {
        String word = name.strip().toLowerCase(Locale.ROOT);
        return FORMATS.find(format -> format.names().contains(word));
    }

    public static boolean namesData(String file) {
        return named(extension(file)).isPresent();
    }

    /** Goes by the extension, else by the table's setting. Throws {@link DataException} for a format that no module reads. */
    public static InputFormat of(String file, String setting) {
        Optional<String> remedy = OTHER_WORKBOOKS.contains(extension(file))
                ? Optional.of("must be saved as .xlsx or CSV")
                : missingModule(extension(file));
        if (remedy.isPresent()) {
            throw new DataException("Cannot read " + file + ": it " + remedy.get()
                    + ". To leave other files out, set search_pattern or search_glob.");
        } else if (!namesData(file) && NOT_TEXT_TABLES.contains(extension(file))) {
            throw new DataException(
                    "Cannot read " + file + ": only " + titles(" and ") + " can be read, plain or in gzip, zstd"
                            + " or zip. To leave other files out, set search_pattern or search_glob.");
        }
        return named(extension(file))
                .or(() -> named(setting))
                .orElseThrow(() -> new ConfigException("No module on the class path reads the file_type " + setting));
    }

    /** Returns a file's format if that is columnar, and the file is no archive. */
    public static Optional<InputFormat.Columnar> columnar(String file, String setting) {
        return named(extension(file))
                .or(() -> named(setting).filter(unused -> !NOT_TEXT_TABLES.contains(extension(file))))
                .filter(format -> format instanceof InputFormat.Columnar
                        && !ARCHIVE.matcher(file).find())
                .map(InputFormat.Columnar.class::cast);
    }

    /** Lets the start of a text overrule the table's setting, though not the file's extension. */
    public static InputFormat.Text ofText(String file, String head, InputFormat.Text expected) {
        return namesData(file)
                ? expected
                : (InputFormat.Text) FORMATS.find(
                                format -> format instanceof InputFormat.Text text && text.recognizes(head))
                        .orElse(expected);
    }

    public static String titles(String conjunction) {
        return FORMATS.all().stream().map(InputFormat::title).collect(Collectors.joining(conjunction));
    }

    private static String extension(String file) {
        String unpacked = ARCHIVE.matcher(file).replaceFirst("");
        return unpacked.substring(unpacked.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }
}
