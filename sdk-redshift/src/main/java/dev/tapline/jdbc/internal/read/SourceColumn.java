package dev.tapline.jdbc.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column to read: how it is selected, and how its text becomes a value. JDBC and UNLOAD share both.
 *
 * @param size the length of a CHAR or the precision of a decimal; 0 if unknown
 */
public record SourceColumn(String name, SourceType type, int size, int scale, boolean nullable) {
    /** Stands for text that is no value of its column's type, such as a date before Christ. */
    record Unreadable(String text) {}

    private static final Pattern SIZED = Pattern.compile("([a-zA-Z ]+)\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\)");

    /** For late-binding views and external tables, the sizes may be part of the type's name. */
    public static SourceColumn of(String name, String typeName, int size, int scale, boolean nullable) {
        Matcher sized = SIZED.matcher(typeName);
        return sized.matches()
                ? of(
                        name,
                        sized.group(1),
                        Integer.parseInt(sized.group(2)),
                        Integer.parseInt(Objects.requireNonNullElse(sized.group(3), "0")),
                        nullable)
                : new SourceColumn(name, SourceType.named(typeName), size, scale, nullable);
    }

    static SourceColumn fromJson(Json json) {
        Json.Obj column = json.asObject();
        return of(
                column.get("name").asText(),
                column.get("type").asText(),
                (int) column.get("size").asLong(),
                (int) column.get("scale").asLong(),
                column.get("nullable").asBoolean());
    }

    Json toJson() {
        return Json.object()
                .with("name", name)
                .with("type", type.toString())
                .with("size", size)
                .with("scale", scale)
                .with("nullable", nullable);
    }

    public Column column() {
        boolean sized = type == SourceType.NUMERIC && size > 0 && size <= SqlType.MOST_DIGITS;
        return new Column(name, sized ? Type.decimal(size, scale) : type.type(), nullable);
    }

    /** Returns the qualified name, which in ORDER BY cannot be taken for a column of the result. */
    String sql() {
        return Source.ALIAS + "." + Sql.name(name);
    }

    /** Redshift writes times as text itself, since the driver would pass them through the JVM's zone and calendar. */
    public String selected() {
        return switch (type) {
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> asText();
            // Redshift prints a REAL with at most 8 digits, and some need 9.
            case FLOAT4 -> "CAST(" + sql() + " AS FLOAT8)";
            default -> sql();
        };
    }

    /** Returns what to select for a file, where a float is the very text that {@link #losesDigits} tests. */
    String unloaded() {
        return type.type().equals(Type.DOUBLE) ? asText() : selected();
    }

    /** Returns a condition that holds for a float whose text is not exact, which AWS says UNLOAD may write. */
    Optional<String> losesDigits() {
        return type.type().equals(Type.DOUBLE)
                ? Optional.of("CAST(" + asText() + " AS " + type.name() + ") <> " + sql())
                : Optional.empty();
    }

    /** Returns booleans and most numbers as themselves, and all else as text to {@link #read}. */
    @Nullable
    public Object fetch(ResultSet row, int position) throws SQLException {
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
            case VARCHAR, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> text(row, position);
            default -> row.getString(position);
        };
    }

    // The JDK decodes several times as fast as the driver, which is asked only where the JDK may have hidden a fault.
    private static @Nullable String text(ResultSet row, int position) throws SQLException {
        byte[] bytes = row.getBytes(position);
        String text = bytes == null ? null : new String(bytes, UTF_8);
        return text == null || text.indexOf('\ufffd') < 0 ? text : row.getString(position);
    }

    /** Returns the value, or an {@link Unreadable}. */
    @Nullable
    Object read(String text) {
        if (type == SourceType.SUPER && (text.isEmpty() || text.equals("null"))) {
            return null;
        }
        try {
            Object value = parse(text);
            return value == null ? new Unreadable(text) : value;
        } catch (IllegalArgumentException | DataException e) {
            return new Unreadable(text);
        }
    }

    private @Nullable Object parse(String text) {
        return switch (type) {
            case BOOL -> text.startsWith("t") || text.equals("1");
            case INT2, INT4, INT8 -> Long.valueOf(text);
            case NUMERIC -> new BigDecimal(text);
            // Widening the float itself would turn 0.1 into 0.10000000149011612.
            case FLOAT4 -> Double.valueOf(Float.toString(Float.parseFloat(text)));
            case FLOAT8 -> Double.valueOf(text);
            case BPCHAR ->
                text.length() < size && size <= SqlType.MOST_TEXT_BYTES
                        ? text + " ".repeat(Math.max(0, size - text.codePointCount(0, text.length())))
                        : text;
            case DATE -> Times.date(text);
            case TIME -> Times.time(text);
            case TIMETZ -> text.charAt(text.length() - 3) == ':' ? text : text + ":00";
            case TIMESTAMP -> Times.timestamp(text);
            case TIMESTAMPTZ -> Times.timestamp(text.endsWith("+00") ? text.substring(0, text.length() - 3) : text);
            case VARBYTE -> HexFormat.of().parseHex(text);
            case SUPER, NESTED -> Json.parse(text);
            case GEOMETRY, GEOGRAPHY -> text.toUpperCase(Locale.ROOT);
            case VARCHAR, INTERVAL, OTHER -> text;
        };
    }

    private String asText() {
        return "CAST(" + sql() + " AS VARCHAR(128))";
    }
}
