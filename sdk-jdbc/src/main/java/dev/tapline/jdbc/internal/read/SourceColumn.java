package dev.tapline.jdbc.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Session;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column to read: how it is selected, and how its text becomes a value. Queries and bulk reads share both.
 *
 * @param typeName the type as a catalog entry or a message gives it
 * @param size the length of a CHAR or the precision of a decimal; 0 if unknown
 * @param sql its quoted name after {@link Source#ALIAS}, so that ORDER BY cannot take it for a column of the result
 * @param selected the expression by which a query selects it
 * @param utf8Bytes whether the driver's {@code getBytes} gives the expression's text in UTF-8
 * @param element how the items of an {@link SourceType#ARRAY} are read
 * @param nativeType see {@link Column#nativeType}
 */
public record SourceColumn(
        String name,
        SourceType type,
        String typeName,
        int size,
        int scale,
        boolean nullable,
        String sql,
        String selected,
        boolean utf8Bytes,
        Type valueType,
        Optional<SourceType> element,
        String nativeType)
        implements Session.Fetcher {
    /** Makes a column that is no array, and whose values have the full width of their kind. */
    public SourceColumn(
            String name,
            SourceType type,
            String typeName,
            int size,
            int scale,
            boolean nullable,
            String sql,
            String selected,
            boolean utf8Bytes) {
        this(
                name,
                type,
                typeName,
                size,
                scale,
                nullable,
                sql,
                selected,
                utf8Bytes,
                type == SourceType.NUMERIC && size > 0 ? Type.decimal(size, scale) : type.type(),
                Optional.empty(),
                "");
    }

    /** Stands for text that is no value of its column's type, such as a date before Christ. */
    public record Unreadable(String text) {}

    public Column column() {
        return new Column(name, valueType, nullable, nativeType);
    }

    /** Returns a copy whose values are of a narrower type of the same kind. */
    public SourceColumn withValueType(Type narrower) {
        return new SourceColumn(
                name, type, typeName, size, scale, nullable, sql, selected, utf8Bytes, narrower, element, nativeType);
    }

    public SourceColumn withNativeType(String own) {
        return new SourceColumn(
                name, type, typeName, size, scale, nullable, sql, selected, utf8Bytes, valueType, element, own);
    }

    public SourceColumn asNullable() {
        return new SourceColumn(
                name, type, typeName, size, scale, true, sql, selected, utf8Bytes, valueType, element, nativeType);
    }

    /** Returns a column of arrays of this column's values. */
    public SourceColumn asArray(String arrayTypeName) {
        Optional<SourceType> items = Optional.of(type);
        return new SourceColumn(
                name, SourceType.ARRAY, arrayTypeName, 0, 0, nullable, sql, selected, utf8Bytes, Type.JSON, items, "");
    }

    /** Returns booleans and most numbers as themselves, and all else as text to {@link #read}. */
    @Override
    public @Nullable Object fetch(ResultSet row, int position) throws SQLException {
        return switch (type) {
            case INT2, INT4, INT8 -> {
                long whole = row.getLong(position);
                yield whole == 0 && row.wasNull() ? null : Long.valueOf(whole);
            }
            case FLOAT8 -> {
                double real = row.getDouble(position);
                yield real == 0 && row.wasNull() ? null : Double.valueOf(real);
            }
            case BOOL -> {
                boolean flag = row.getBoolean(position);
                yield (!flag && row.wasNull()) ? null : Boolean.valueOf(flag);
            }
            case NUMERIC -> row.getBigDecimal(position);
            default -> utf8Bytes ? text(row, position) : row.getString(position);
        };
    }

    // The JDK decodes several times as fast as the driver, which is asked only where the JDK may have hidden a fault.
    private static @Nullable String text(ResultSet row, int position) throws SQLException {
        byte[] bytes = row.getBytes(position);
        String text = bytes == null ? null : new String(bytes, UTF_8);
        return text == null || text.indexOf('\ufffd') < 0 ? text : row.getString(position);
    }

    /** Returns the value, or an {@link Unreadable}. */
    public @Nullable Object read(String text) {
        if (type == SourceType.JSON && text.isEmpty()) {
            return null;
        }
        try {
            Object value = parse(type, text);
            return value == null ? new Unreadable(text) : value;
        } catch (IllegalArgumentException | DataException e) {
            return new Unreadable(text);
        }
    }

    /** An item that its type cannot hold, such as an infinite date, stays text, which JSON can mix with the rest. */
    private Json item(String text) {
        try {
            return Values.json(Objects.requireNonNullElse(parse(element.orElseThrow(), text), text));
        } catch (IllegalArgumentException | DataException e) {
            return new Json.Str(text);
        }
    }

    private @Nullable Object parse(SourceType as, String text) {
        return switch (as) {
            case BOOL -> text.startsWith("t") || text.equals("1");
            case INT2, INT4, INT8 -> Long.valueOf(text);
            case NUMERIC, WHOLE -> new BigDecimal(text);
            // Widening the float itself would turn 0.1 into 0.10000000149011612.
            case FLOAT4 -> Double.valueOf(NumberOutput.toString(Float.parseFloat(javaFloat(text)), true));
            case FLOAT8 -> Double.valueOf(javaFloat(text));
            case BPCHAR ->
                text.length() < size
                        ? text + " ".repeat(Math.max(0, size - text.codePointCount(0, text.length())))
                        : text;
            case DATE -> Times.date(text);
            case TIME -> Times.time(text);
            case TIMETZ -> text.charAt(text.length() - 3) == ':' ? text : text + ":00";
            case TIMESTAMP -> Times.timestamp(text);
            case TIMESTAMPTZ -> Times.timestamp(text.endsWith("+00") ? text.substring(0, text.length() - 3) : text);
            case BINARY -> HexFormat.of().parseHex(text, text.startsWith("\\x") ? 2 : 0, text.length());
            case ARRAY -> ArrayText.parse(text, this::item);
            case JSON, NESTED -> Json.parse(text);
            case SPATIAL -> text.toUpperCase(Locale.ROOT);
            case VARCHAR, INTERVAL, OTHER -> text;
        };
    }

    /** A bulk read may spell the values that are not finite as C does. */
    private static String javaFloat(String text) {
        return switch (text) {
            case "nan", "-nan" -> "NaN";
            case "inf" -> "Infinity";
            case "-inf" -> "-Infinity";
            default -> text;
        };
    }
}
