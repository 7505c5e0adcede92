package dev.tapline.files.internal.infer;

import dev.tapline.files.internal.format.ColumnNaming;
import java.util.regex.Pattern;

/** Knows the names of columns whose digits are a label: {@code 02134} is not 2134, and version 1.10 is not 1.1. */
public final class CodeNames {
    // Cleaning runs the words of billingZip together, and only these tell it from gzip or conversion.
    private static final String OWNER = "(billing|shipping|mailing|home|customer|product|item|app|api|os|schema)?";
    private static final Pattern CODE = Pattern.compile("((^|_)" + OWNER + "(zip|postal|plz|sku|version)"
            + "|(zip|post|postal)_?code|postleitzahl)(_?(code|id|no|nr|number))?_?\\d?_?$");
    private static final Pattern MEASURE = Pattern.compile("^(n|num|count|total)_|(^|_)(per|by|of)_");

    private CodeNames() {}

    /** Says whether a column is named like a postal code, SKU or version, and not like a figure about one. */
    public static boolean includes(String column) {
        String words = ColumnNaming.SNAKE_CASE.of(column);
        return CODE.matcher(words).find() && !MEASURE.matcher(words).find();
    }
}
