package dev.tapline.files.internal.cells;

import java.text.Format;
import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A user's date format: Java's {@code dd/MM/yyyy}, the usual {@code DD/MM/YYYY} or Python's {@code %d/%m/%Y}. */
final class DatePattern {
    private static final Pattern DIRECTIVE_OR_WORD = Pattern.compile("%-?(.)|[A-Za-z]+");
    private static final Pattern TWO_DIGITS_ALONE = Pattern.compile("(?<![A-Za-z])([dMHh])\\1(?![A-Za-z])");
    private static final Map<String, String> DIRECTIVES = Map.ofEntries(
            Map.entry("Y", "yyyy"),
            Map.entry("y", "yy"),
            Map.entry("m", "MM"),
            Map.entry("b", "MMM"),
            Map.entry("B", "MMMM"),
            Map.entry("d", "dd"),
            Map.entry("a", "EEE"),
            Map.entry("A", "EEEE"),
            Map.entry("H", "HH"),
            Map.entry("I", "hh"),
            Map.entry("M", "mm"),
            Map.entry("S", "ss"),
            Map.entry("f", "SSSSSS"),
            Map.entry("p", "a"),
            Map.entry("z", "[XXX][XX]"));

    private final String pattern;
    private final Format format;

    /** Throws {@link IllegalArgumentException} unless the pattern gives a whole date and, if it has an hour, a time. */
    DatePattern(String given) {
        this.pattern = TWO_DIGITS_ALONE.matcher(inJavaLetters(given)).replaceAll("$1");
        DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
        this.format = formatter.toFormat();
        ZonedDateTime example = ZonedDateTime.of(2024, 11, 23, 15, 0, 0, 0, ZoneOffset.UTC);
        boolean hasTime = pattern.chars().anyMatch(letter -> "HhKkms".indexOf(letter) >= 0);
        Instant expected = (hasTime ? example : example.withHour(0)).toInstant();
        if (!expected.equals(timestamp(format.format(example)))) {
            throw new IllegalArgumentException("The pattern does not give a whole date and time");
        }
    }

    /** Returns the order of day and month, which also holds for the table's dates that are spelled otherwise. */
    Notation order() {
        int day = pattern.indexOf('d');
        int month = pattern.indexOf('M');
        int year = Math.max(pattern.indexOf('y'), pattern.indexOf('u'));
        return year < day ? Notation.PLAIN : day < month ? Notation.DAY_FIRST : Notation.MONTH_FIRST;
    }

    /** Reads a date that has no time of day. */
    @Nullable
    LocalDate date(String text) {
        TemporalAccessor parsed = parse(text);
        return parsed == null || parsed.query(TemporalQueries.localTime()) != null
                ? null
                : parsed.query(TemporalQueries.localDate());
    }

    @Nullable
    Instant timestamp(String text) {
        TemporalAccessor parsed = parse(text);
        LocalDate date = parsed == null ? null : parsed.query(TemporalQueries.localDate());
        if (parsed == null || date == null) {
            return null;
        }
        LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
        ZoneId zone = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
        return ZonedDateTime.of(date, time, zone).toInstant();
    }

    private @Nullable TemporalAccessor parse(String text) {
        ParsePosition position = new ParsePosition(0);
        Object parsed = format.parseObject(text, position);
        return position.getIndex() == text.length() ? (TemporalAccessor) parsed : null;
    }

    private static String inJavaLetters(String given) {
        if (given.contains("%")) {
            return DIRECTIVE_OR_WORD
                    .matcher(given)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            found.group(1) == null ? "'" + found.group() + "'" : directive(found.group(1))));
        }
        String letters = given.replace('Y', 'y').replace('D', 'd');
        return letters.contains("M") || letters.contains(":") ? letters : letters.replace('m', 'M');
    }

    private static String directive(String letter) {
        String letters = DIRECTIVES.get(letter);
        if (letters == null) {
            throw new IllegalArgumentException("There is no directive %" + letter);
        }
        return letters;
    }
}
