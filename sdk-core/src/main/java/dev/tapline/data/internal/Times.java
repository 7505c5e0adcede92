package dev.tapline.data.internal;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes ISO 8601 dates and times. The readers return null for any other text. They are written out because
 * they run once a cell, where {@code DateTimeFormatter} costs more than all the rest of a row.
 */
public final class Times {
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int SECONDS_A_DAY = 86_400;
    private static final int DAYS_FROM_MARCH_OF_MINUS_400 = 865_565;
    private static final int INVALID = Integer.MIN_VALUE;

    private Times() {}

    /** Reads {@code 2024-01-31}. */
    public static @Nullable LocalDate date(String text) {
        int day = text.length() == DATE_LENGTH ? leadingEpochDay(text) : INVALID;
        return day == INVALID ? null : LocalDate.ofEpochDay(day);
    }

    /** Reads {@code 09:30}, with optional seconds and up to nine digits of fraction. */
    public static @Nullable LocalTime time(String text) {
        long nanos = nanoOfDay(text, 0, text.length());
        return nanos < 0 ? null : LocalTime.ofNanoOfDay(nanos);
    }

    /**
     * Reads a date, then optionally {@code T} or a space, a time and a zone. No zone means UTC. A zone of UTC given
     * twice, as some Singer taps write it, is accepted.
     */
    public static @Nullable Instant timestamp(String text) {
        int day = text.length() >= DATE_LENGTH ? leadingEpochDay(text) : INVALID;
        if (day == INVALID) {
            return null;
        }
        long midnight = (long) day * SECONDS_A_DAY;
        if (text.length() == DATE_LENGTH) {
            return Instant.ofEpochSecond(midnight);
        }
        int zoneStart = DATE_LENGTH + 1;
        while (zoneStart < text.length() && isOfTime(text.charAt(zoneStart))) {
            zoneStart++;
        }
        char separator = text.charAt(DATE_LENGTH);
        long nanos = separator == 'T' || separator == ' ' || separator == 't'
                ? nanoOfDay(text, DATE_LENGTH + 1, zoneStart)
                : -1;
        int offset = offsetSeconds(text, zoneStart);
        return nanos < 0 || offset == INVALID ? null : Instant.ofEpochSecond(midnight - offset, nanos);
    }

    /** Writes RFC 3339 in UTC, with as many groups of three fraction digits as the value needs. */
    public static String format(Instant instant) {
        TextBuffer text = new TextBuffer();
        text.timestamp(instant);
        return text.toString();
    }

    /** Writes a time of day, always with its seconds. */
    public static String format(LocalTime time) {
        TextBuffer text = new TextBuffer();
        text.time(time.toSecondOfDay(), nanos(time));
        return text.toString();
    }

    private static int nanos(LocalTime time) {
        return time.get(ChronoField.NANO_OF_SECOND);
    }

    private static boolean isOfTime(char character) {
        return character >= '.' && character <= ':';
    }

    private static int leadingEpochDay(String text) {
        int century = pair(text, 0);
        int yearOfCentury = pair(text, 2);
        int month = pair(text, 5);
        int day = pair(text, 8);
        if (text.charAt(4) != '-'
                || text.charAt(7) != '-'
                || (century | yearOfCentury | (month - 1) | (12 - month)) < 0) {
            return INVALID;
        }
        int months = (century * 100 + yearOfCentury) * 12 + month - 1;
        int epochDay = firstDayOf(months) + day - 1;
        return day >= 1 && epochDay < firstDayOf(months + 1) ? epochDay : INVALID;
    }

    /**
     * Returns the epoch day on which a month starts, counted from January of the year 0. With years that begin in March
     * the leap day comes last, so there is no branch for a new month to surprise the JIT compiler with.
     */
    private static int firstDayOf(int months) {
        int sinceMarch = months - 2 + 400 * 12;
        int years = sinceMarch / 12;
        int leapDays = years / 4 - years / 100 + years / 400;
        return 365 * years + leapDays + (153 * (sinceMarch % 12) + 2) / 5 - DAYS_FROM_MARCH_OF_MINUS_400;
    }

    /** Returns a negative number if the range is no time of day. */
    private static long nanoOfDay(String text, int start, int end) {
        int length = end - start;
        boolean hasSeconds = length >= 8 && text.charAt(start + 5) == ':';
        boolean hasFraction = hasSeconds && length >= 10 && length <= 18 && text.charAt(start + 8) == '.';
        if (!(hasFraction || length == 5 || (hasSeconds && length == 8)) || text.charAt(start + 2) != ':') {
            return -1;
        }
        int hour = pair(text, start);
        int minute = pair(text, start + 3);
        int second = hasSeconds ? pair(text, start + 6) : 0;
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return -1;
        }
        long nanos = (hour * 60L + minute) * 60 + second;
        for (int at = start + 9; at < start + 18; at++) {
            int digit = at < end ? text.charAt(at) - '0' : 0;
            if (digit < 0 || digit > 9) {
                return -1;
            }
            nanos = nanos * 10 + digit;
        }
        return nanos;
    }

    private static int offsetSeconds(String text, int start) {
        if (start == text.length() || (start == text.length() - 1 && text.charAt(start) == 'Z')) {
            return 0;
        }
        String zone = text.substring(start).stripLeading();
        return switch (zone) {
            case "+00:00", "z", "UTC", "+00:00Z", "+00:00+00:00" -> 0;
            default -> numericOffset(zone);
        };
    }

    private static int numericOffset(String zone) {
        try {
            return zone.length() >= 3 ? ZoneOffset.of(zone).getTotalSeconds() : INVALID;
        } catch (DateTimeException e) {
            return INVALID;
        }
    }

    /** Returns the number that two ASCII digits spell, or -1. */
    private static int pair(String text, int start) {
        int tens = text.charAt(start) - '0';
        int ones = text.charAt(start + 1) - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }
}
