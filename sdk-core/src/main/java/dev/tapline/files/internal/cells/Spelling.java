package dev.tapline.files.internal.cells;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about how a table or column writes its values.
 *
 * @param decimalMark {@code PLAIN} to find it from the content
 * @param dateFormat a {@link DatePattern}, {@link SerialDates#FORMAT} or empty
 * @param nullValues more words that mean "no value" among numbers and dates
 */
public record Spelling(Notation decimalMark, String dateFormat, List<String> nullValues) implements Serializable {
    public static final Spelling UNSAID = new Spelling(Notation.PLAIN, "", List.of());

    /** Reads the settings, taking those that are not there from {@code outer}. */
    public static Spelling read(Settings settings, Spelling outer) {
        List<String> nullValues = settings.texts("null_values");
        return new Spelling(
                settings.parsed("decimal_mark", "\".\" or \",\"", Spelling::mark)
                        .orElse(outer.decimalMark),
                settings.parsed(
                                "date_format",
                                "a pattern such as dd/MM/yyyy or %d/%m/%Y %H:%M, or serial",
                                Spelling::pattern)
                        .orElse(outer.dateFormat),
                nullValues.isEmpty() ? outer.nullValues : nullValues);
    }

    boolean hasSerialDates() {
        return dateFormat.equals(SerialDates.FORMAT);
    }

    private static @Nullable Notation mark(Json setting) {
        return switch (setting.asText().strip()) {
            case ".", "point" -> Notation.DECIMAL_POINT;
            case ",", "comma" -> Notation.DECIMAL_COMMA;
            default -> null;
        };
    }

    private static String pattern(Json setting) {
        String format = setting.asText().strip();
        if (!format.equals(SerialDates.FORMAT)) {
            var unused = new DatePattern(format);
        }
        return format;
    }
}
