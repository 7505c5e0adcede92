package dev.tapline.jdbc.internal.read;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Lookback;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The column that a stream is incremental on. Its values are a {@code Long}, {@code LocalDate} or {@code Instant}. */
record ReplicationKey(SourceColumn column, int position, ReadDialect dialect) {
    private static final int MICROSECOND_DIGITS = 6;
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999Z");

    static ReplicationKey of(Source source, String name, ReadDialect dialect) {
        int position = source.schema().require(name);
        SourceColumn column = source.columns().get(position);
        if (!column.type().canBeReplicationKey()) {
            throw new ConfigException("Stream " + source.id() + " cannot be incremental on \"" + name + "\", which is "
                    + column.typeName() + ". Choose a timestamp, date or integer column.");
        }
        return new ReplicationKey(column, position, dialect);
    }

    /** Returns a value as Singer taps keep it in a bookmark, where a fraction of a second has six digits. */
    static Json toJson(Object value) {
        String text = Values.text(value);
        return text.length() == "2000-01-01T00:00:00.000Z".length()
                ? Json.of(text.replace("Z", "000Z"))
                : Values.json(value);
    }

    /** Reads a value from a bookmark. */
    Object fromJson(Json json) {
        Instant time = Times.timestamp(text(json));
        Object value = !column.type().isTime() ? column.read(text(json)) : time == null ? null : at(time);
        if (value == null || value instanceof SourceColumn.Unreadable) {
            throw new ConfigException("The bookmark " + json + " is no value of the " + column.typeName() + " column \""
                    + column.name() + "\". Mend it in the state, or remove it to read the stream again.");
        }
        return value;
    }

    /** Returns the value of a time key that an instant falls in. */
    Object at(Instant time) {
        return column.type() == SourceType.DATE
                ? LocalDate.ofInstant(time, ZoneOffset.UTC)
                : column.scale() > MICROSECOND_DIGITS ? time : time.truncatedTo(ChronoUnit.MICROS);
    }

    /** Returns the given lookback or the default one, which stops where the stream starts. */
    Lookback lookback(Optional<Json> distance, Optional<Object> start) {
        Lookback lookback = Lookback.of(column.column(), distance);
        return start.map(lookback::notBelow).orElse(lookback);
    }

    /** Returns an aggregate, for {@link #fromText}: the highest value that a bookmark can hold. */
    String highest() {
        String held = column.type().isTime()
                ? "CASE WHEN " + is("<=", at(LATEST)) + " THEN " + dialect.valueOrNull(column) + " END"
                : dialect.valueOrNull(column);
        return dialect.asText("MAX(" + held + ")");
    }

    Optional<Object> fromText(@Nullable String text) {
        return Optional.ofNullable(text).map(column::read).filter(value -> !(value instanceof SourceColumn.Unreadable));
    }

    /** Returns a condition. */
    String is(String operator, Object value) {
        return column.sql() + " " + operator + " " + dialect.value(column.type(), value) + ofValues();
    }

    String hasValue() {
        return column.sql() + " IS NOT NULL" + ofValues();
    }

    String lacksValue() {
        String isNull = column.sql() + " IS NULL";
        return dialect.nonValues(column)
                .map(others -> "(" + isNull + " OR " + others + ")")
                .orElse(isNull);
    }

    boolean mayLackValue() {
        return column.nullable() || dialect.nonValues(column).isPresent();
    }

    private String ofValues() {
        return dialect.nonValues(column)
                .map(others -> " AND NOT (" + others + ")")
                .orElse("");
    }

    /** Returns a row's value, or null if it has none that a bookmark can hold. */
    @Nullable
    Object in(@Nullable Object[] row) {
        return row[position] instanceof SourceColumn.Unreadable ? null : row[position];
    }

    String order() {
        return " ORDER BY " + column.sql();
    }

    private static String text(Json json) {
        return (json instanceof Json.Str text ? text.value() : json.toString()).strip();
    }
}
