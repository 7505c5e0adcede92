package dev.tapline.files.internal.format;

import dev.tapline.data.DataException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The formats that can be read, and how a file's is known. */
public enum InputFormats {
    CSV,
    JSONL;

    public static final Pattern ARCHIVE = Pattern.compile("\\.(gz|gzip|zst|zstd|zip)$", Pattern.CASE_INSENSITIVE);
    private static final Map<String, InputFormats> BY_NAME =
            Map.of("csv", CSV, "tsv", CSV, "psv", CSV, "jsonl", JSONL, "ndjson", JSONL, "json", JSONL);
    private static final Set<String> OTHERS = Set.of(
            "xml", "htm", "html", "md", "pdf", "xls", "xlsx", "xlsm", "ods", "docx", "parquet", "avro", "orc", "tar",
            "tgz", "bz2", "xz", "7z", "rar");
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");

    /** Returns the format that a setting or an extension names. */
    public static Optional<InputFormats> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name.strip().toLowerCase(Locale.ROOT)));
    }

    public static boolean namesData(String file) {
        return named(extension(file)).isPresent();
    }

    /** Throws {@link DataException} if a file's name shows it to be of a format that cannot be read. */
    public static void check(String file) {
        if (OTHERS.contains(extension(file))) {
            throw new DataException(
                    "Cannot read " + file + ": only CSV and JSON Lines can be read, plain or in gzip, zstd"
                            + " or zip. To leave other files out, set search_pattern or search_glob.");
        }
    }

    /** Goes by the extension, then by how the text starts, and then by the table's setting. */
    public static InputFormats of(String file, String head, InputFormats setting) {
        return named(extension(file)).orElseGet(() -> JSON_START.matcher(head).lookingAt() ? JSONL : setting);
    }

    private static String extension(String file) {
        String unpacked = ARCHIVE.matcher(file).replaceFirst("");
        return unpacked.substring(unpacked.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }
}
