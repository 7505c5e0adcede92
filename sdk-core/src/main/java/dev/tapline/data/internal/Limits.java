package dev.tapline.data.internal;

import dev.tapline.data.DataException;
import java.math.BigDecimal;

/** The sizes past which input is refused, so that no file or message can exhaust memory. */
public final class Limits {
    /** Bytes in a Singer line, or characters in a CSV row. */
    public static final int RECORD_SIZE = 20_000_000;

    /** Columns in a stream. */
    public static final int COLUMNS = 10_000;

    /** Levels of JSON nesting. */
    public static final int NESTING = 200;

    /** Digits in a number, and the size of its exponent. */
    public static final int NUMBER_DIGITS = 1_000;

    /** Says why a JSON parser gave up at one of its limits. */
    public static final String PAST_JSON_LIMITS =
            "it is past the limits of " + NESTING + " levels of nesting and " + NUMBER_DIGITS + " digits in a number";

    /** How many times its size a compressed file may unpack to, once it is past {@link #ALWAYS_UNPACKED}. */
    public static final int EXPANSION = 1_000;

    /** Bytes that any compressed file may unpack to. */
    public static final int ALWAYS_UNPACKED = 32_000_000;

    private Limits() {}

    /** Refuses a count of columns that is past the limit, for a caller that names the place. */
    public static void checkColumns(int count) {
        if (count > COLUMNS) {
            throw new DataException("it is past the limit of " + COLUMNS + " columns");
        }
    }

    /** Says whether a number can be written out in full within the limit on digits. */
    public static boolean allows(BigDecimal number) {
        return number.scale() >= -NUMBER_DIGITS && number.scale() <= NUMBER_DIGITS;
    }
}
