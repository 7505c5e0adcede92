package dev.tapline.excel.internal;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a cell's format says that its number means. */
enum NumberFormat {
    NUMBER,
    /** A code with leading zeros, as the format {@code 00000} shows a postal code. */
    PADDED,
    DATE,
    TIME,
    DATE_AND_TIME,
    /** One or the other, depending on the country. */
    DATE_OR_TIME,
    /** Elapsed time, which does not start again at 24 hours. */
    DURATION;

    private static final Pattern ZEROS = Pattern.compile("00++");
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*+\"|[\\\\_*].");
    private static final Pattern ELAPSED = Pattern.compile("\\[(h++|m++|s++)]");
    private static final Pattern NO_FIELDS = Pattern.compile("\\[[^]\\[]*+]|am/pm|a/p|general|(?<=s)[.,]0++");

    /**
     * Reads a format.
     *
     * @param code null for a built-in format whose spelling depends on the reader's country
     */
    static NumberFormat of(int id, @Nullable String code) {
        if (code == null) {
            return ofCountry(id);
        } else if (ZEROS.matcher(code).matches()) {
            return PADDED;
        }
        String section =
                LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").split(";", 2)[0];
        String fields = NO_FIELDS.matcher(section).replaceAll("");
        if (ELAPSED.matcher(section).find()) {
            return DURATION;
        } else if (hasAny(fields, "0#?")) {
            return NUMBER;
        }
        boolean time = hasAny(fields, "hs");
        if (hasAny(fields, "yd") || fields.contains("mmm") || (!time && hasAny(fields, "m"))) {
            return time ? DATE_AND_TIME : DATE;
        }
        return time ? TIME : NUMBER;
    }

    /** The built-in formats of Chinese, Japanese, Korean and Thai. A number below 1 is a time in any of them. */
    private static NumberFormat ofCountry(int id) {
        return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81) ? DATE_OR_TIME : NUMBER;
    }

    private static boolean hasAny(String text, String letters) {
        return text.chars().anyMatch(c -> letters.indexOf(c) >= 0);
    }
}
