package dev.tapline.files.internal.cells;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a spreadsheet's serial dates, which count days from the end of 1899. The readers return null for other text. */
public final class SerialDates {
    /** The value of {@code date_format} that asks for them. */
    public static final String FORMAT = "serial";

    private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);
    private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);
    /** 1 March 1900. Before it, spreadsheets disagree by a day. */
    private static final int FIRST = 61;
    /** 31 December 9999. */
    private static final int LAST = 2_958_465;
    /** From 1954 to 2064. */
    private static final Pattern RECENT = Pattern.compile("[2-5]\\d{4}([.,]\\d+)?");

    private static final Pattern NAME_OF_A_DATE = Pattern.compile(
            "(^|[^a-z])(date|datum|fecha|datetime|timestamp|dob|day)($|[^a-z])|[_ ](on|at)$|(?-i:[a-z]Date|^date[A-Z])",
            Pattern.CASE_INSENSITIVE);

    private SerialDates() {}

    static @Nullable LocalDate date(String text) {
        BigDecimal days = days(text);
        Long whole = days == null ? null : Numbers.whole(days);
        return whole == null ? null : DAY_ZERO.plusDays(whole);
    }

    /** Reads to the nearest second, since a fraction of a day is seldom exact. */
    static @Nullable Instant timestamp(String text) {
        BigDecimal days = days(text);
        return days == null
                ? null
                : DAY_ZERO.atStartOfDay()
                        .toInstant(ZoneOffset.UTC)
                        .plusSeconds(days.multiply(SECONDS_A_DAY)
                                .setScale(0, RoundingMode.HALF_UP)
                                .longValue());
    }

    public static boolean isLikelyValue(String text) {
        return RECENT.matcher(text).matches();
    }

    public static boolean isLikelyColumn(String name) {
        return NAME_OF_A_DATE.matcher(name).find();
    }

    private static @Nullable BigDecimal days(String text) {
        BigDecimal days = Numbers.decimal(text.replace(',', '.'), Notation.DECIMAL_POINT);
        return days != null && days.doubleValue() >= FIRST && days.doubleValue() < LAST + 1 ? days : null;
    }
}
