package dev.tapline.internal.incremental;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How far below its bookmark a stream is read again, for rows that commit late.
 *
 * @param isChosen whether the user set it
 */
public record Lookback(UnaryOperator<Object> stepBack, boolean isChosen) {
    /** The name of the setting in a stream's metadata. */
    public static final String SETTING = "lookback";

    private static final Duration DEFAULT_TIME = Duration.ofMinutes(15);
    private static final long DEFAULT_VALUES = 1_000;
    private static final Duration LONGEST = Duration.ofDays(36_500);
    // The years 2001 to 2096.
    private static final long FIRST_EPOCH_SECOND = 1_000_000_000;
    private static final long LAST_EPOCH_SECOND = 4_000_000_000L;
    private static final long NANOS_A_SECOND = 1_000_000_000;
    private static final Instant YEAR_ONE = Instant.parse("0001-01-01T00:00:00Z");

    /**
     * Returns the given lookback, or else 15 minutes of a date or timestamp, 1,000 values of a whole number, and only the
     * ties of any other key.
     *
     * @throws ConfigException if the distance does not suit the key
     */
    public static Lookback of(Column key, Optional<Json> distance) {
        Type.Kind kind = key.type().kind();
        Duration time = distance.isEmpty() ? DEFAULT_TIME : duration(distance.get());
        Object values = distance.isEmpty() ? Long.valueOf(DEFAULT_VALUES) : Casts.to(Type.INTEGER, distance.get());
        long count = values instanceof Long whole ? whole : -1;
        if ((kind == Type.Kind.DATE || kind == Type.Kind.TIMESTAMP) && time != null) {
            return new Lookback(value -> minus(value, time), distance.isPresent());
        } else if (kind == Type.Kind.INTEGER && count >= 0) {
            return new Lookback(value -> Math.max((Long) value, Long.MIN_VALUE + count) - count, distance.isPresent());
        } else if (key.type().precision() > 0 && key.type().scale() == 0 && count >= 0) {
            BigDecimal least =
                    BigDecimal.ONE.subtract(BigDecimal.TEN.pow(key.type().precision()));
            BigDecimal step = BigDecimal.valueOf(count);
            return new Lookback(value -> ((BigDecimal) value).subtract(step).max(least), distance.isPresent());
        } else if (distance.isEmpty() || Duration.ZERO.equals(time)) {
            return new Lookback(value -> value, false);
        }
        throw new ConfigException("The lookback " + distance.get() + " does not suit the " + key.type() + " column \""
                + key.name() + "\". Give seconds or a duration like PT2H for a time, a whole number for an integer,"
                + " and 0 for any other.");
    }

    /** Reads a number of seconds or an ISO 8601 duration, or returns null. */
    public static @Nullable Duration duration(Json given) {
        String text = (given instanceof Json.Str string ? string.value() : given.toString()).strip();
        try {
            Duration duration = Duration.parse(text.chars().allMatch(Character::isDigit) ? "PT" + text + "S" : text);
            return duration.isNegative() || duration.compareTo(LONGEST) > 0
                    ? null
                    : duration.truncatedTo(ChronoUnit.MICROS);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Returns a lookback that stops at the value where the stream starts. */
    public Lookback notBelow(Object start) {
        return new Lookback(value -> lower(value, higher(start, floor(value))), isChosen);
    }

    /** Returns a lookback that also spans the default time below a number that may be a time since 1970. */
    Lookback orDefaultTime() {
        return new Lookback(value -> lower(floor(value), since1970Minus(value, DEFAULT_TIME)), isChosen);
    }

    /**
     * Goes back from a number that may be seconds, milliseconds, microseconds or nanoseconds since 1970, and returns any
     * other value as it is. A higher value never gives a lower result.
     */
    static Object since1970Minus(Object value, Duration time) {
        long whole = value instanceof Long || value instanceof BigDecimal ? ((Number) value).longValue() : 0;
        for (long perSecond = 1; perSecond <= NANOS_A_SECOND; perSecond *= 1_000) {
            long first = FIRST_EPOCH_SECOND * perSecond;
            if (whole >= first && whole < LAST_EPOCH_SECOND * perSecond) {
                long floor = Math.max(first, whole + Math.floorDiv(-time.toNanos(), NANOS_A_SECOND / perSecond));
                return value instanceof Long ? (Object) floor : BigDecimal.valueOf(floor);
            }
        }
        return value;
    }

    /** Returns the lowest value that is read again from a bookmark. It is never above the bookmark. */
    public Object floor(Object bookmark) {
        return stepBack.apply(bookmark);
    }

    static Object lower(Object first, Object second) {
        return Values.compare(first, second) <= 0 ? first : second;
    }

    static Object higher(Object first, Object second) {
        return Values.compare(first, second) >= 0 ? first : second;
    }

    private static Object minus(Object value, Duration time) {
        Instant from = (Instant) Values.widen(value, Type.TIMESTAMP);
        if (from.isBefore(YEAR_ONE)) {
            return value;
        }
        Instant floor = (Instant) higher(YEAR_ONE, from.minus(time));
        return value instanceof LocalDate ? LocalDate.ofInstant(floor, ZoneOffset.UTC) : floor;
    }
}
