package dev.tapline.td.internal.encode;

import dev.tapline.data.internal.TextBuffer;
import java.time.DateTimeException;
import java.time.Instant;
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
    private static final long START_OF_YEAR_1 = -62_135_596_800L;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int SECONDS_LENGTH = "2000-01-01 00:00:00".length();
    private static final int MICROSECONDS_LENGTH = "2000-01-01 00:00:00.000000".length();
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
        if (!isUsual()) {
            return general();
        }
        return instant -> {
            TextBuffer text = new TextBuffer();
            return writeUsual(instant.getEpochSecond(), instant.get(ChronoField.NANO_OF_SECOND), text)
                    ? text.toString()
                    : general().apply(instant);
        };
    }

    boolean isUsual() {
        return zone.equals(UTC) && pattern.orElse(MICROSECONDS).equals(MICROSECONDS);
    }

    /**
     * Fills a buffer with a time in a {@linkplain #isUsual usual} format, unless its year is outside 1 to 9999. The general
     * formatter would cost more than all the rest of a row.
     */
    boolean writeUsual(long second, int nanos, TextBuffer text) {
        if (second < START_OF_YEAR_1 || second > TimeOptions.LATEST) {
            return false;
        }
        text.truncate(0);
        text.timestamp(second, pattern.isPresent() ? nanos - nanos % NANOS_A_MICRO : nanos);
        text.array()[DATE_LENGTH] = ' ';
        text.truncate(text.size() - "Z".length());
        while (text.size() < MICROSECONDS_LENGTH) {
            text.put(text.size() == SECONDS_LENGTH ? '.' : '0');
        }
        return true;
    }

    private Function<Instant, String> general() {
        TimestampFormatter usual = embulk(pattern.orElse(MICROSECONDS), zone);
        TimestampFormatter finer = embulk(pattern.orElse(NANOSECONDS), zone);
        return instant ->
                (instant.get(ChronoField.NANO_OF_SECOND) % NANOS_A_MICRO == 0 ? usual : finer).format(instant);
    }

    private static TimestampFormatter embulk(String pattern, String zone) {
        return TimestampFormatter.builder(pattern, true)
                .setDefaultZoneFromString(zone)
                .build();
    }
}
