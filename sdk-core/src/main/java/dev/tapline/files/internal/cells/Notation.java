package dev.tapline.files.internal.cells;

import java.util.List;

/** The choice that reading {@code 1,234} or {@code 03/04/2024} takes. */
public enum Notation {
    /** No choice has been made, so only values that need none can be read. */
    PLAIN,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST,
    /** A table's files differ, so that none says how to read another. */
    MIXED;

    public static final List<Notation> CHOICES = List.of(DECIMAL_POINT, DECIMAL_COMMA, DAY_FIRST, MONTH_FIRST);

    public Notation and(Notation other) {
        return this == PLAIN ? other : other == PLAIN || other == this ? this : MIXED;
    }

    /**
     * Returns how to read values that fit two notations, or {@code PLAIN} if that would be a guess. Taken together with
     * nothing else, {@code 1.234} is what programs write for a decimal.
     *
     * @param elsewhere the column's notation in other files
     * @param ofFile the decimal mark that the file's separator and other columns suggest
     * @param formatted whether any of the values has a comma or a currency sign, and so was written for people
     */
    public static Notation settle(List<Notation> fitting, Notation elsewhere, Notation ofFile, boolean formatted) {
        Notation suggested = !fitting.contains(ofFile) || (ofFile == DECIMAL_POINT && formatted) ? PLAIN : ofFile;
        if (fitting.contains(elsewhere)) {
            return suggested.and(elsewhere) == elsewhere ? elsewhere : PLAIN;
        }
        return suggested == DECIMAL_POINT ? DECIMAL_POINT : PLAIN;
    }

    /** Says whether a column's other files, or the file's other columns, have shown decimal commas. */
    public static boolean expectsDecimalCommas(Notation elsewhere, Notation ofFile) {
        return elsewhere == DECIMAL_COMMA || ofFile == DECIMAL_COMMA;
    }

    /** Says what is in doubt about values that fit these notations, and which setting decides. */
    public static String doubt(List<Notation> fitting) {
        if (fitting.equals(List.of(DECIMAL_COMMA))) {
            return "a comma may mark decimals or separate the items of a list. If it marks decimals, set decimal_mark.";
        }
        return fitting.contains(DAY_FIRST)
                ? "the day or the month may come first. Say which in date_format, such as dd/MM/yyyy."
                : "a comma or point may mark decimals or thousands. Say which marks decimals in decimal_mark.";
    }
}
