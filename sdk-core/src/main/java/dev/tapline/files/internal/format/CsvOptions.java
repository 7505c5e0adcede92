package dev.tapline.files.internal.format;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about the layout of a table's CSV files.
 *
 * @param delimiter the separator, or empty to find it from the content
 * @param headerLine the line of the header, or 0 to find it from the content
 * @param fieldNames the columns' names, or empty to take them from the header
 * @param footerLines how many rows at the end are not data, or -1 to find that from the content
 * @param padsShortRows whether every row that lacks its last cells is data
 */
public record CsvOptions(
        String delimiter, int headerLine, List<String> fieldNames, int footerLines, boolean padsShortRows)
        implements Serializable {
    private static final int MOST_LINES = 1_000;

    public static CsvOptions read(Settings table) {
        return new CsvOptions(
                table.parsed("delimiter", "one character", CsvOptions::delimiter)
                        .orElse(""),
                table.integer("header_line", 1, MOST_LINES, 0),
                table.texts("field_names"),
                table.integer("footer_lines", 0, MOST_LINES, -1),
                table.flag("pad_short_rows").orElse(false));
    }

    private static @Nullable String delimiter(Json setting) {
        String text = setting.asText();
        return switch (text) {
            // tap-s3's sample config has this value, which that tap ignores.
            case "/" -> "";
            case "\\t" -> "\t";
            case "\"", "\n", "\r" -> null;
            default -> text.length() == 1 ? text : null;
        };
    }
}
