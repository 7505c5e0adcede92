package dev.tapline.data.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
        byte[] ascii = text.getBytes(ISO_8859_1);
        int day = ascii.length == DATE_LENGTH ? epochDay(ascii, 0) : INVALID;
        return day == INVALID ? null : LocalDate.ofEpochDay(day);
    }

    /** Sets a cell to what {@link #date} reads in a range of bytes, or returns false. */
    public static boolean readDate(byte[] text, int from, int to, ColumnVector into, int row) {
        int day = to - from == DATE_LENGTH ? epochDay(text, from) : INVALID;
        if (day != INVALID) {
            into.setNumber(row, day);
        }
        return day != INVALID;
    }

    /** Reads {@code 09:30}, with optional seconds and up to nine digits of fraction. */
    public static @Nullable LocalTime time(String text) {
        byte[] ascii = text.getBytes(ISO_8859_1);
        long nanos = nanoOfDay(ascii, 0, ascii.length);
        return nanos < 0 ? null : LocalTime.ofNanoOfDay(nanos);
    }

    /**
     * Reads a date, then optionally {@code T} or a space, a time and a zone. No zone means UTC. A zone of UTC given
     * twice, as some Singer taps write it, is accepted.
     */
    public static @Nullable Instant timestamp(String text) {
        byte[] ascii = text.getBytes(ISO_8859_1);
        return timestamp(ascii, 0, ascii.length);
    }

    /** Sets a cell to what {@link #timestamp} reads in a range of bytes, or returns false. */
    public static boolean readTimestamp(byte[] text, int from, int to, ColumnVector into, int row) {
        Instant time = timestamp(text, from, to);
        if (time != null) {
            into.setTimestamp(row, time);
        }
        return time != null;
    }

    private static @Nullable Instant timestamp(byte[] text, int from, int to) {
        int day = to - from >= DATE_LENGTH ? epochDay(text, from) : INVALID;
        if (day == INVALID) {
            return null;
        }
        long midnight = (long) day * SECONDS_A_DAY;
        if (to - from == DATE_LENGTH) {
            return Instant.ofEpochSecond(midnight);
        }
        int timeStart = from + DATE_LENGTH + 1;
        int zoneStart = timeStart;
        while (zoneStart < to && isOfTime(text[zoneStart])) {
            zoneStart++;
        }
        byte separator = text[timeStart - 1];
        long nanos =
                separator == 'T' || separator == ' ' || separator == 't' ? nanoOfDay(text, timeStart, zoneStart) : -1;
        int offset = offsetSeconds(text, zoneStart, to);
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

    private static boolean isOfTime(byte character) {
        return character >= '.' && character <= ':';
    }

    private static int epochDay(byte[] text, int start) {
        int century = pair(text, start);
        int yearOfCentury = pair(text, start + 2);
        int month = pair(text, start + 5);
        int day = pair(text, start + 8);
        if (text[start + 4] != '-'
                || text[start + 7] != '-'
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
    private static long nanoOfDay(byte[] text, int start, int end) {
        int length = end - start;
        boolean hasSeconds = length >= 8 && text[start + 5] == ':';
        boolean hasFraction = hasSeconds && length >= 10 && length <= 18 && text[start + 8] == '.';
        if (!(hasFraction || length == 5 || (hasSeconds && length == 8)) || text[start + 2] != ':') {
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
            int digit = at < end ? text[at] - '0' : 0;
            if (digit < 0 || digit > 9) {
                return -1;
            }
            nanos = nanos * 10 + digit;
        }
        return nanos;
    }

    private static int offsetSeconds(byte[] text, int start, int end) {
        if (start == end || (start == end - 1 && text[start] == 'Z')) {
            return 0;
        }
        String zone = new String(text, start, end - start, UTF_8).stripLeading();
        return switch (zone) {
            case "+00:00", "+00", "z", "UTC", "+00:00Z", "+00:00+00:00" -> 0;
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
    private static int pair(byte[] text, int start) {
        int tens = text[start] - '0';
        int ones = text[start + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }
}
