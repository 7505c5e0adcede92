package dev.tapline.jdbc.internal.write.columns;

import java.util.Optional;

/**
 * Why a column's type cannot change.
 *
 * @param advice says why, and what to do
 * @param chosen whether the user has chosen the type, so that values are converted to it
 */
public record FixedTypeReason(String advice, boolean chosen) {
    public static final FixedTypeReason DEFINED =
            new FixedTypeReason("Its type comes from column_definitions. Change it there and in the table.", true);

    public static final FixedTypeReason ANOTHERS_TABLE = new FixedTypeReason(
            "Tapline changes types only in a table that it created. Change the column, or the tap's type for it.",
            true);

    public static Optional<FixedTypeReason> chosen(String advice) {
        return Optional.of(new FixedTypeReason(advice, true));
    }

    public static Optional<FixedTypeReason> blocked(String advice) {
        return Optional.of(new FixedTypeReason(advice, false));
    }
}
