package dev.tapline.td.internal.encode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.function.Function;
import org.embulk.util.timestamp.LegacyDateTimeZones;
import org.embulk.util.timestamp.TimestampFormatter;

/**
 * A strftime pattern and a zone, both as Embulk reads them.
 *
 * @param pattern empty for the default, which has six digits of fraction, and nine for a value that needs them
 */
public record TimestampFormat(Optional<String> pattern, String zone) {
    static final String UTC = "UTC";
    private static final String MICROSECONDS = "%Y-%m-%d %H:%M:%S.%6N";
    private static final String NANOSECONDS = "%Y-%m-%d %H:%M:%S.%9N";
    private static final byte[] TEMPLATE = "0000-00-00 00:00:00.000000".getBytes(ISO_8859_1);
    private static final int SECONDS_A_DAY = 86_400;
    private static final int NANOS_A_MICRO = 1_000;

    static boolean isZone(String zone) {
        try {
            return LegacyDateTimeZones.toZoneId(zone) != null;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /** A pattern without a directive, such as {@code yyyy-MM-dd}, would be stored in place of every timestamp. */
    static boolean isPattern(String pattern) {
        try {
            TimestampFormatter formatter = embulk(pattern, UTC);
            return !formatter
                    .format(Instant.EPOCH)
                    .equals(formatter.format(Instant.parse("2123-11-14T22:13:20.9876Z")));
        } catch (DateTimeException e) {
            // Embulk's java: and ruby: patterns take no named zone, not even UTC.
            return false;
        }
    }

    public Function<Instant, String> formatter() {
        if (pattern.isPresent()) {
            return formatter(pattern.get());
        }
        Function<Instant, String> usual = formatter(MICROSECONDS);
        Function<Instant, String> finer = formatter(NANOSECONDS);
        return instant -> instant.get(ChronoField.NANO_OF_SECOND) % NANOS_A_MICRO == 0
                ? usual.apply(instant)
                : finer.apply(instant);
    }

    private Function<Instant, String> formatter(String chosen) {
        TimestampFormatter general = embulk(chosen, zone);
        if (!chosen.equals(MICROSECONDS) || !zone.equals(UTC)) {
            return general::format;
        }
        return instant -> instant.getEpochSecond() >= 0 && instant.getEpochSecond() <= TimeOptions.LATEST
                ? microsecondsInUtc(instant)
                : general.format(instant);
    }

    private static TimestampFormatter embulk(String pattern, String zone) {
        return TimestampFormatter.builder(pattern, true)
                .setDefaultZoneFromString(zone)
                .build();
    }

    // The general formatter would cost more than all the rest of a row.
    private static String microsecondsInUtc(Instant instant) {
        LocalDate date = LocalDate.ofEpochDay(instant.getEpochSecond() / SECONDS_A_DAY);
        int second = (int) (instant.getEpochSecond() % SECONDS_A_DAY);
        byte[] text = TEMPLATE.clone();
        putDigits(text, 4, date.getYear());
        putDigits(text, 7, date.getMonthValue());
        putDigits(text, 10, date.getDayOfMonth());
        putDigits(text, 13, second / 3600);
        putDigits(text, 16, second / 60 % 60);
        putDigits(text, 19, second % 60);
        putDigits(text, text.length, instant.getNano() / NANOS_A_MICRO);
        return new String(text, ISO_8859_1);
    }

    private static void putDigits(byte[] text, int end, int number) {
        for (int rest = number, at = end - 1; rest > 0; rest /= 10, at--) {
            text[at] = (byte) ('0' + rest % 10);
        }
    }
}
