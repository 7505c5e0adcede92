package dev.tapline.files.internal.cells;

import dev.tapline.data.internal.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the common spellings of dates: {@code 2024/1/31}, {@code 31.01.2024}, {@code 1/31/2024}, {@code 31-Jan-2024} and
 * {@code January 31, 2024}. The year must have four digits. The readers return null for any other text.
 */
final class Dates {
    private static final int SHORTEST = "1/1/2000".length();
    private static final int LONGEST = 60;
    private static final int SECONDS_A_DAY = 86_400;
    private static final Map<String, Integer> MONTHS = months();

    /** A date at the start of a text, and where it ends. */
    private record Leading(LocalDate date, int end) {}

    private Dates() {}

    static @Nullable LocalDate date(String text, Notation notation) {
        LocalDate iso = Times.date(text);
        if (iso != null) {
            return iso;
        }
        Leading leading = leading(text, notation);
        return leading != null && leading.end() == text.length() ? leading.date() : null;
    }

    /** Reads a date, then optionally a time of 24 or 12 hours and a zone. No zone means UTC. */
    static @Nullable Instant timestamp(String text, Notation notation) {
        Instant iso = Times.timestamp(text);
        if (iso != null) {
            return iso;
        }
        Leading leading = leading(text, notation);
        String time = leading == null ? null : isoTime(text.substring(leading.end()));
        Instant onFirstDay = time == null ? null : Times.timestamp("1970-01-01".concat(time));
        return leading == null || onFirstDay == null
                ? null
                : onFirstDay.plusSeconds(leading.date().toEpochDay() * SECONDS_A_DAY);
    }

    static boolean mayStartWithMonth(String text) {
        return text.length() >= SHORTEST
                && MONTHS.containsKey(text.substring(0, 3).toLowerCase(Locale.ROOT));
    }

    private static @Nullable Leading leading(String text, Notation notation) {
        if (text.length() < SHORTEST || text.length() > LONGEST) {
            return null;
        }
        int firstEnd = partEnd(text, 0);
        int secondStart = gapEnd(text, firstEnd);
        int secondEnd = partEnd(text, secondStart);
        int thirdStart = gapEnd(text, secondEnd);
        int end = Numbers.digitsEnd(text, thirdStart);
        if (firstEnd == 0
                || secondStart == firstEnd
                || secondEnd == secondStart
                || thirdStart == secondEnd
                || end == thirdStart) {
            return null;
        }
        String first = text.substring(0, firstEnd);
        String second = text.substring(secondStart, secondEnd);
        String third = text.substring(thirdStart, end);
        String gap = text.substring(firstEnd, secondStart);
        boolean named = Character.isLetter(first.charAt(0)) || Character.isLetter(second.charAt(0));
        if (!named
                && !(gap.length() == 1 && "/.-".contains(gap) && gap.equals(text.substring(secondEnd, thirdStart)))) {
            return null;
        }
        LocalDate date = arrange(first, second, third, notation);
        return date == null ? null : new Leading(date, end);
    }

    private static @Nullable LocalDate arrange(String first, String second, String third, Notation notation) {
        if (Character.isLetter(first.charAt(0))) {
            return of(third, first, second);
        } else if (first.length() == 4) {
            return of(first, second, third);
        } else if (Character.isLetter(second.charAt(0)) || notation == Notation.DAY_FIRST) {
            return of(third, second, first);
        }
        return notation == Notation.MONTH_FIRST ? of(third, first, second) : null;
    }

    private static @Nullable LocalDate of(String yearText, String monthText, String dayText) {
        int year = yearText.length() == 4 ? number(yearText, 4) : -1;
        int month = monthText.length() <= 2
                ? number(monthText, 2)
                : MONTHS.getOrDefault(monthText.toLowerCase(Locale.ROOT), -1);
        int day = number(dayText, 2);
        boolean valid = year >= 1000
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return valid ? LocalDate.of(year, month, day) : null;
    }

    /** Rewrites what follows a date, such as {@code , 9:30 PM}, as ISO 8601 has it. */
    private static @Nullable String isoTime(String rest) {
        if (rest.isEmpty()) {
            return rest;
        }
        int start = rest.startsWith("T") ? 1 : rest.startsWith(", ") ? 2 : rest.startsWith(" ") ? 1 : 0;
        int hourEnd = Numbers.digitsEnd(rest, start);
        int hour = number(rest.substring(start, hourEnd), 2);
        if (start == 0 || hour < 0 || !rest.startsWith(":", hourEnd)) {
            return null;
        }
        String minutes = rest.substring(hourEnd).toUpperCase(Locale.ROOT).replace('\u202f', ' ');
        int half = Math.max(minutes.indexOf("AM"), minutes.indexOf("PM"));
        if (half >= 0) {
            boolean endsTime = half + 2 == minutes.length() || " +-Z".indexOf(minutes.charAt(half + 2)) >= 0;
            if (hour < 1 || hour > 12 || !endsTime) {
                return null;
            }
            hour = hour % 12 + (minutes.charAt(half) == 'P' ? 12 : 0);
            minutes = minutes.substring(0, half).stripTrailing() + minutes.substring(half + 2);
        }
        return (hour < 10 ? "T0" : "T") + hour + minutes;
    }

    private static int number(String text, int mostDigits) {
        boolean digits = !text.isEmpty() && text.length() <= mostDigits && Numbers.digitsEnd(text, 0) == text.length();
        return digits ? Integer.parseInt(text) : -1;
    }

    private static int partEnd(String text, int start) {
        int end = start;
        while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static int gapEnd(String text, int start) {
        int end = start;
        while (end < text.length() && end < start + 2 && "/.-, ".indexOf(text.charAt(end)) >= 0) {
            end++;
        }
        return end;
    }

    private static Map<String, Integer> months() {
        Map<String, Integer> months = new HashMap<>(Map.of("sept", 9));
        for (Month month : Month.values()) {
            String name = month.name().toLowerCase(Locale.ROOT);
            months.put(name, month.getValue());
            months.put(name.substring(0, 3), month.getValue());
        }
        return Map.copyOf(months);
    }
}
