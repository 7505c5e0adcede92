package dev.tapline.excel.internal;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.cells.ErrorCell;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Turns the cells of a {@link PlainCopy} into what a CSV file without any doubtful spelling would have. */
final class CellValues {
    private static final MathContext SHOWN_DIGITS = new MathContext(15, RoundingMode.HALF_UP);
    private static final int LONG_DIGITS = 18;
    private static final long MILLIS_A_DAY = 86_400_000;
    private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
    /** Excel counts a 29 February 1900, which never was. */
    private static final int FALSE_LEAP_DAY = 60;
    /** How a workbook spells a character that XML cannot hold. */
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final boolean from1904;
    private final Map<Integer, NumberFormat> formats = new HashMap<>();

    CellValues(boolean from1904) {
        this.from1904 = from1904;
    }

    /** Returns text, a {@link Json.Num}, an {@link ErrorCell}, or null for an empty cell. */
    @Nullable
    Object of(Cell cell) {
        Object value = cell.getValue();
        String formulaType = cell.getFormula();
        if (value instanceof BigDecimal number) {
            return number(cell, number);
        } else if (value instanceof Boolean flag) {
            return flag ? "TRUE" : "FALSE";
        } else if (formulaType != null
                && (cell.getRawValue() == null || (value == null && !formulaType.equals("str")))) {
            return error(cell, "=", "has a formula without a stored result. Open the workbook in Excel and save it.");
        } else if (cell.getType() == CellType.ERROR || "e".equals(formulaType)) {
            return error(cell, cell.getText(), "has an error. Correct it, or list it in null_values.");
        }
        return value instanceof String text && !text.isEmpty() ? unescaped(text) : null;
    }

    private Object number(Cell cell, BigDecimal stored) {
        if (!Limits.allows(stored)) {
            return error(cell, "#NUM!", "has a number that is past the limit of " + Limits.NUMBER_DIGITS + " digits.");
        }
        Integer id = cell.getDataFormatId();
        NumberFormat format = id == null
                ? NumberFormat.NUMBER
                : formats.computeIfAbsent(id, unused -> NumberFormat.of(id, cell.getDataFormatString()));
        if (format != NumberFormat.NUMBER && format != NumberFormat.PADDED) {
            return time(cell, stored, format);
        }
        BigDecimal shown = stored.round(SHOWN_DIGITS).stripTrailingZeros();
        if (shown.scale() > 0 || shown.precision() - shown.scale() > LONG_DIGITS) {
            // As text, its point could be taken for a mark of thousands, or its many digits for a code.
            return new Json.Num(shown.setScale(Math.max(shown.scale(), 0), RoundingMode.UNNECESSARY));
        }
        String digits = Long.toString(shown.longValue());
        boolean padded = format == NumberFormat.PADDED && shown.signum() >= 0;
        return padded
                ? "0".repeat(Math.max(0, cell.getDataFormatString().length() - digits.length())) + digits
                : digits;
    }

    /** Keeps all of a value, also a time of day or a date that its format does not show. */
    private Object time(Cell cell, BigDecimal days, NumberFormat format) {
        long millis = Math.round(days.doubleValue() * MILLIS_A_DAY);
        long day = Math.floorDiv(millis, MILLIS_A_DAY);
        LocalTime time = LocalTime.MIDNIGHT.plus(Duration.ofMillis(Math.floorMod(millis, MILLIS_A_DAY)));
        boolean onlyTime = format == NumberFormat.TIME || format == NumberFormat.DATE_OR_TIME;
        if (format == NumberFormat.DURATION || (onlyTime && day <= 0)) {
            return duration(millis);
        }
        LocalDate dayZero =
                from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, day < FALSE_LEAP_DAY ? 31 : 30);
        boolean shown = from1904 ? day >= 0 : day > 0 && day != FALSE_LEAP_DAY;
        if (!shown || day > LAST_DAY.toEpochDay() - dayZero.toEpochDay()) {
            return error(
                    cell,
                    days.stripTrailingZeros().toPlainString(),
                    "is formatted as a date, and its number is none. Correct it, or list the number in null_values.");
        }
        boolean dateAlone =
                time.equals(LocalTime.MIDNIGHT) && (format == NumberFormat.DATE || format == NumberFormat.DATE_OR_TIME);
        return dayZero.plusDays(day) + (dateAlone ? "" : "T" + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    }

    private static String duration(long millis) {
        Duration length = Duration.ofMillis(millis).abs();
        String belowAnHour = DateTimeFormatter.ISO_LOCAL_TIME
                .format(LocalTime.MIDNIGHT.plus(length))
                .substring(2);
        return (millis < 0 ? "-" : "") + (length.toHours() < 10 ? "0" : "") + length.toHours() + belowAnHour;
    }

    private static String unescaped(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                String.valueOf((char) HexFormat.fromHexDigits(found.group(1)))));
    }

    private static ErrorCell error(Cell cell, String text, String reason) {
        return new ErrorCell(text, "cell " + cell.getAddress() + " " + reason);
    }
}
