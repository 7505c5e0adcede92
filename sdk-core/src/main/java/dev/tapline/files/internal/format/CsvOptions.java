package dev.tapline.files.internal.format;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about the layout of a table's CSV files and sheets.
 *
 * @param delimiter the separator, or empty to find it from the content
 * @param quote what encloses a cell, or {@link #NONE}
 * @param escape what takes the next character as text, or {@link #NONE}
 * @param comment what starts a line that is no row, or {@link #NONE}
 * @param headerLine the line of the header, or 0 to find it from the content
 * @param fieldNames the columns' names, or empty to take them from the header
 * @param footerLines how many rows at the end are not data, or -1 to find that from the content
 * @param padsShortRows whether every row that lacks its last cells is data
 * @param sheet the name of a workbook's sheet, or empty for the only one with data
 */
public record CsvOptions(
        String delimiter,
        char quote,
        char escape,
        char comment,
        int headerLine,
        List<String> fieldNames,
        int footerLines,
        boolean padsShortRows,
        String sheet)
        implements Serializable {
    /** A character that no text has. */
    static final char NONE = '\uffff';

    private static final int MOST_LINES = 1_000;

    public static CsvOptions read(Settings table) {
        String delimiter = table.parsed("delimiter", "one character", CsvOptions::delimiter)
                .orElse("");
        char quote = mark(table, "quote", delimiter).orElse('"');
        char escape = mark(table, "escape", delimiter).orElse(NONE);
        return new CsvOptions(
                delimiter,
                quote,
                // Doubling a quote always escapes it.
                escape == quote ? NONE : escape,
                mark(table, "comment", delimiter + quote + escape).orElse(NONE),
                table.integer("header_line", 1, MOST_LINES, 0),
                table.texts("field_names"),
                table.integer("footer_lines", 0, MOST_LINES, -1),
                table.flag("pad_short_rows").orElse(false),
                table.text("sheet").orElse(""));
    }

    boolean hasHeader() {
        return fieldNames.isEmpty() || headerLine > 0;
    }

    boolean maySeparate(char sign) {
        return sign != quote && sign != escape && sign != comment;
    }

    private static Optional<Character> mark(Settings table, String key, String taken) {
        return table.parsed(key, "none, or one character that has no other use in the file", setting -> {
            String text = setting.asText();
            boolean free = text.length() == 1 && !(taken + ",\r\n").contains(text);
            return text.equals("none") ? Character.valueOf(NONE) : free ? Character.valueOf(text.charAt(0)) : null;
        });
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
