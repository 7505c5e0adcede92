package dev.tapline.td.internal.encode;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import java.util.List;
import java.util.Optional;

/** The settings that decide each row's {@code time}. */
public record TimeOptions(Optional<String> column, Optional<Range> value, Unit unit, boolean ownTimeWins) {
    /** The last second of the year 9999. */
    public static final long LATEST = 253_402_300_799L;

    /** Seconds that rows take in turn, both ends included. */
    record Range(long from, long to) {}

    /** The unit of a number that gives a row's time. */
    enum Unit {
        SEC(1),
        MILLI(1_000),
        MICRO(1_000_000),
        NANO(1_000_000_000);

        final int perSecond;

        Unit(int perSecond) {
            this.perSecond = perSecond;
        }
    }

    private enum ValueMode {
        INCREMENTAL_TIME,
        FIXED_TIME
    }

    static TimeOptions read(Settings settings) {
        Optional<String> column = settings.text("time_column");
        Optional<Range> value = range(settings.section("time_value"));
        if (column.isPresent() && value.isPresent()) {
            settings.problem("time_value", "cannot be set together with time_column");
        }
        return new TimeOptions(
                column,
                value,
                settings.choice("unix_timestamp_unit", Unit.class).orElse(Unit.SEC),
                settings.flag("ignore_alternative_time_if_time_exists").orElse(false));
    }

    private static Optional<Range> range(Settings settings) {
        if (settings.keys().isEmpty()) {
            return Optional.empty();
        }
        boolean fixed = settings.choice("mode", ValueMode.class).equals(Optional.of(ValueMode.FIXED_TIME));
        for (String other : fixed ? List.of("from", "to") : List.of("value")) {
            if (settings.text(other).isPresent()) {
                settings.problem(other, "needs mode " + (fixed ? "incremental_time" : "fixed_time"));
            }
        }
        long from = second(settings, fixed ? "value" : "from").orElse(0L);
        long to = fixed ? from : second(settings, "to").orElse(LATEST);
        if (to < from) {
            settings.problem("to", "must not be less than from");
        }
        return Optional.of(new Range(from, to));
    }

    private static Optional<Long> second(Settings settings, String key) {
        settings.requiredText(key);
        return settings.parsed(key, "a whole number from 0 to " + LATEST, value -> {
            long second =
                    value instanceof Json.Str text ? Long.parseLong(text.value().strip()) : value.asLong();
            return second >= 0 && second <= LATEST ? Long.valueOf(second) : null;
        });
    }
}
