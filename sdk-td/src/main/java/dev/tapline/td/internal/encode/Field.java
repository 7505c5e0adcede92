package dev.tapline.td.internal.encode;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import dev.tapline.td.internal.encode.TdType.Scalar;
import dev.tapline.td.internal.encode.ValueOptions.BooleanType;
import dev.tapline.td.internal.encode.ValueOptions.TimestampType;
import dev.tapline.td.internal.encode.ValueOptions.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** One column of a stream as it is sent: its key and type in the table, and how its values get that type. */
public final class Field {
    public final Column column;
    public final int position;
    public final String key;
    TdType type;
    private final @Nullable ValueType asked;
    private final boolean timestampsInSeconds;
    private final Function<Instant, String> formatter;
    private final @Nullable TimestampFormat usualFormat;
    private boolean usual;

    /** Whether this is a new column of decimals that may outgrow a double, whose type is left to its first values. */
    private final boolean chosenByValues;

    private final TextBuffer scratch = new TextBuffer();

    /** Takes the type that the table already has for the key, which wins over every setting. */
    Field(Column column, int position, String key, Optional<TdType> existing, ValueOptions options) {
        ValueOptions.ForColumn own = options.forColumn(column.name());
        this.column = column;
        this.position = position;
        this.key = key;
        this.asked = own.valueType().orElse(null);
        this.timestampsInSeconds = options.timestamps() == TimestampType.SEC;
        this.formatter = own.format().formatter();
        this.usualFormat = own.format().isUsual() ? own.format() : null;
        Optional<TdType> given =
                existing.or(own::type).or(() -> own.valueType().map(valueType -> typeFor(valueType, options)));
        TdType holdsAll = typeFor(column.type(), options);
        this.chosenByValues = given.isEmpty() && column.type().kind() == Type.Kind.DECIMAL && holdsAll == Scalar.STRING;
        this.type = given.orElse(chosenByValues ? Scalar.DOUBLE : holdsAll);
        this.usual = asked == null && type.equals(holdsAll);
    }

    /**
     * Shows the field a batch before any value is packed. If that has values, they settle a type that was left to them.
     *
     * @param chosen the types by key that the load's writers have come to, which this follows and adds to
     */
    public void settle(ColumnVector vector, int rows, ConcurrentMap<String, TdType> chosen) {
        if (IntStream.range(0, rows).anyMatch(vector::hasValue)) {
            chosen.computeIfAbsent(key, first -> chosenByValues && !fitsDoubles(vector, rows) ? Scalar.STRING : type);
            follow(chosen);
        }
    }

    /** Makes a column of decimals whose type is left open text, if it has been text before. */
    void follow(Map<String, TdType> earlier) {
        if (chosenByValues && earlier.get(key) == Scalar.STRING) {
            type = Scalar.STRING;
            usual = true;
        }
    }

    private static boolean fitsDoubles(ColumnVector vector, int rows) {
        return IntStream.range(0, rows)
                .filter(vector::hasValue)
                .allMatch(row -> Numbers.exactDouble(vector.value(row)) != null);
    }

    /** Appends a cell that has a value, or returns false if it cannot be stored as it is. Not thread-safe. */
    public boolean pack(ColumnVector vector, int row, PackedRow out) {
        // The usual type holds all of a column's packed values, so they need no test.
        Type.Kind kind = vector.kind();
        boolean toDouble = kind == Type.Kind.DECIMAL && type == Scalar.DOUBLE && asked == null && vector.isPacked(row);
        if (toDouble && !Double.isNaN(vector.shortDecimal(row))) {
            out.floating(vector.shortDecimal(row));
        } else if (!usual || !vector.isPacked(row)) {
            return packConverted(vector.value(row), out);
        } else if (kind == Type.Kind.TEXT) {
            out.text(vector.utf8(), (int) vector.number(row), vector.detail(row));
        } else if (type == Scalar.LONG) {
            out.integer(kind == Type.Kind.DECIMAL ? ((BigDecimal) vector.value(row)).longValue() : vector.number(row));
        } else if (type == Scalar.DOUBLE) {
            out.floating(kind == Type.Kind.DECIMAL ? ((BigDecimal) vector.value(row)).doubleValue() : vector.real(row));
        } else if (kind == Type.Kind.TIMESTAMP) {
            if (usualFormat == null || !usualFormat.writeUsual(vector.number(row), vector.detail(row), scratch)) {
                return packConverted(vector.value(row), out);
            }
            out.text(scratch.array(), 0, scratch.size());
        } else {
            scratch.truncate(0);
            scratch.cell(vector, row);
            out.text(scratch.array(), 0, scratch.size());
        }
        return true;
    }

    private boolean packConverted(Object value, PackedRow out) {
        Value packed = convertAndPack(value);
        if (packed != null) {
            out.value(packed);
        }
        return packed != null;
    }

    private @Nullable Value convertAndPack(Object value) {
        Object converted = asked == null ? byDefault(value) : convert(value, asked);
        if (converted == null) {
            return null;
        } else if (asked == ValueType.BOOLEAN && converted instanceof Boolean flag && type instanceof Scalar) {
            return ValueFactory.newBoolean(flag);
        }
        return Packing.pack(converted, type, asked != null);
    }

    /** Says why {@link #pack} returned false. */
    public String complaint(Object value) {
        if (asked != null && convert(value, asked) == null) {
            return "the value cannot be converted to its value_type, "
                    + asked.name().toLowerCase(Locale.ROOT);
        } else if (type == Scalar.STRING) {
            return "the text is not valid Unicode: it holds half of a surrogate pair";
        } else if (chosenByValues) {
            return "the column's earlier values made it double, which cannot hold every digit of this one. Set"
                    + " column_options to {" + Json.of(column.name())
                    + ": {\"type\": \"string\"}} to keep them, or give"
                    + " it the value_type double to round";
        }
        return "the column is " + type + " in Treasure Data, which cannot hold this value as it is. Change the column's"
                + " type there, or ask for a conversion with value_type in column_options";
    }

    private Object byDefault(Object value) {
        if (value instanceof Instant instant) {
            return timestampsInSeconds ? instant.getEpochSecond() : formatter.apply(instant);
        }
        // JSON text keeps its quotes, so that "1" and 1 stay apart.
        return value instanceof Json && type == Scalar.STRING ? value.toString() : value;
    }

    private @Nullable Object convert(Object given, ValueType to) {
        Object value = Values.unwrapped(given);
        return switch (to) {
            case BOOLEAN -> truth(value);
            case LONG ->
                value instanceof Instant instant
                        ? Long.valueOf(instant.getEpochSecond())
                        : Numbers.truncatedLong(value);
            case DOUBLE -> Numbers.nearestDouble(value);
            case STRING -> value instanceof Instant instant ? formatter.apply(instant) : Values.text(given);
            case TIMESTAMP -> {
                Object time = value instanceof LocalDate ? Values.widen(value, Type.TIMESTAMP) : value;
                yield timestampsInSeconds ? convert(time, ValueType.LONG) : convert(time, ValueType.STRING);
            }
            case ARRAY -> value instanceof Json.Arr ? value : null;
            case MAP -> value instanceof Json.Obj ? value : null;
        };
    }

    private static @Nullable Boolean truth(Object value) {
        if (value instanceof String text) {
            return text.isBlank() ? Boolean.FALSE : (Boolean) Casts.to(Type.BOOLEAN, text);
        }
        BigDecimal number = Numbers.decimal(value);
        return number == null ? null : Boolean.valueOf(number.abs().compareTo(BigDecimal.ONE) >= 0);
    }

    private static TdType typeFor(ValueType type, ValueOptions options) {
        return switch (type) {
            case BOOLEAN -> typeFor(Type.BOOLEAN, options);
            case TIMESTAMP -> typeFor(Type.TIMESTAMP, options);
            case LONG -> Scalar.LONG;
            case DOUBLE -> Scalar.DOUBLE;
            case STRING -> Scalar.STRING;
            case ARRAY -> new TdType.ArrayOf(Scalar.STRING);
            case MAP -> new TdType.MapOf(Scalar.STRING, Scalar.STRING);
        };
    }

    private static TdType typeFor(Type type, ValueOptions options) {
        return switch (type.kind()) {
            case BOOLEAN -> options.booleans() == BooleanType.LONG ? Scalar.LONG : Scalar.STRING;
            case TIMESTAMP -> options.timestamps() == TimestampType.SEC ? Scalar.LONG : Scalar.STRING;
            case INTEGER -> Scalar.LONG;
            case DOUBLE -> Scalar.DOUBLE;
            case DECIMAL -> typeForDecimal(type.precision(), type.scale());
            case TEXT, DATE, TIME, BINARY, JSON -> Scalar.STRING;
        };
    }

    /** Returns the type that holds every value that may come. */
    private static TdType typeForDecimal(int precision, int scale) {
        if (precision == 0) {
            return Scalar.STRING;
        } else if (scale == 0 && precision <= Numbers.LONG_DIGITS) {
            return Scalar.LONG;
        }
        return precision <= Numbers.DOUBLE_DIGITS ? Scalar.DOUBLE : Scalar.STRING;
    }
}
