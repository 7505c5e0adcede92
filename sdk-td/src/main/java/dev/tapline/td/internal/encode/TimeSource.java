package dev.tapline.td.internal.encode;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.internal.text.Names;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each row of one schema its {@code time}. */
public sealed interface TimeSource {
    String KEY = "time";
    Set<Type.Kind> USABLE = Set.of(Type.Kind.INTEGER, Type.Kind.DECIMAL, Type.Kind.TIMESTAMP, Type.Kind.DATE);

    /** Returns seconds since 1970, or null if the row has no time. The index counts a writer's rows. */
    @Nullable
    Long seconds(ColumnVector[] vectors, int row, long index);

    /** Says whether {@code time} holds all that this column does, so that it need not be sent as well. */
    default boolean standsFor(Column other) {
        return false;
    }

    /** Returns the name of the column that the time is read from, or an empty text. */
    default String columnName() {
        return "";
    }

    record FromColumn(Column column, int position, TimeOptions.Unit unit) implements TimeSource {
        @Override
        public @Nullable Long seconds(ColumnVector[] vectors, int row, long index) {
            Object value = vectors[position].get(row);
            if (value instanceof Instant instant) {
                return instant.getEpochSecond();
            } else if (value instanceof LocalDate date) {
                return date.atStartOfDay().toEpochSecond(ZoneOffset.UTC);
            } else if (value instanceof Long whole) {
                return whole / unit.perSecond;
            }
            return value instanceof BigDecimal number
                    ? Numbers.truncatedLong(number.divide(BigDecimal.valueOf(unit.perSecond)))
                    : null;
        }

        @Override
        public boolean standsFor(Column other) {
            return other.equals(column)
                    && column.name().equals(KEY)
                    && column.type().kind() == Type.Kind.INTEGER
                    && unit == TimeOptions.Unit.SEC;
        }

        @Override
        public String columnName() {
            return column.name();
        }
    }

    record Generated(TimeOptions.Range range) implements TimeSource {
        @Override
        public Long seconds(ColumnVector[] vectors, int row, long index) {
            return range.from() == range.to() ? range.from() : range.from() + index % (range.to() - range.from() + 1);
        }
    }

    static TimeSource of(Schema schema, TimeOptions options, Instant now) {
        boolean hasOwn = schema.indexOf(KEY) >= 0
                && USABLE.contains(schema.column(KEY).type().kind());
        boolean hasAlternative = options.column().isPresent() || options.value().isPresent();
        if (hasOwn && (options.ownTimeWins() || !hasAlternative)) {
            return fromColumn(schema, KEY, options);
        }
        TimeOptions.Range loadTime = new TimeOptions.Range(now.getEpochSecond(), now.getEpochSecond());
        return options.column()
                .map(name -> fromColumn(schema, name, options))
                .orElseGet(() -> new Generated(options.value().orElse(loadTime)));
    }

    private static TimeSource fromColumn(Schema schema, String name, TimeOptions options) {
        if (schema.indexOf(name) < 0) {
            throw new ConfigException("time_column is \"" + name + "\", but stream " + schema.stream()
                    + " has no such column. " + Names.hint(name, schema.names()));
        }
        Column column = schema.column(name);
        if (!USABLE.contains(column.type().kind())) {
            throw new ConfigException("time_column \"" + name + "\" of stream " + schema.stream() + " is "
                    + column.type() + ". Choose a timestamp, a date or a number.");
        }
        return new FromColumn(column, schema.indexOf(name), options.unit());
    }
}
