package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Limits;
import dev.tapline.data.internal.Times;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value of a record as a typed value. */
public final class Scalars {
    private static final String UTC = "+00:00";

    private static final Set<Type.Kind> NUMBERS_FIT =
            Set.of(Type.Kind.TEXT, Type.Kind.INTEGER, Type.Kind.DECIMAL, Type.Kind.DOUBLE);

    private Scalars() {}

    /** Returns the scalar that the parser is at, or null if it is not plainly of that type. */
    static @Nullable Object read(JsonParser parser, Type type) throws IOException {
        return fitting(ofKind(parser, type), type);
    }

    private static @Nullable Object ofKind(JsonParser parser, Type type) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return fromText(parser.getText(), type);
        }
        return switch (type.kind()) {
            case TEXT -> parser.getText();
            case BOOLEAN -> token.isBoolean() ? parser.getBooleanValue() : null;
            case INTEGER ->
                token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                        ? parser.getLongValue()
                        : null;
            case DOUBLE -> token.isNumeric() ? finiteUnlessNamed(parser) : null;
            case DECIMAL -> token.isNumeric() && !parser.isNaN() ? decimal(parser) : null;
            default -> null;
        };
    }

    /** Returns a value other than null as one of a type, or null if that type cannot hold it. */
    public static @Nullable Object convert(Json json, Type type) {
        if (type.kind() == Type.Kind.JSON) {
            return json;
        } else if (json instanceof Json.Str text) {
            return fitting(fromText(text.value(), type), type);
        } else if (json instanceof Json.Num number) {
            return NUMBERS_FIT.contains(type.kind())
                    ? fitting(Casts.to(Type.of(type.kind()), number.value()), type)
                    : null;
        } else if (type.kind() == Type.Kind.TEXT) {
            return fitting(json.toString(), type);
        }
        return json instanceof Json.Bool flag && type.kind() == Type.Kind.BOOLEAN ? flag.value() : null;
    }

    /** Returns the declared type or one of its family that holds the value, or null if the value breaks the schema. */
    static @Nullable Type holding(Type declared, Json json) {
        if (convert(json, declared) != null) {
            return declared;
        } else if (convert(json, Type.of(declared.kind())) != null) {
            return Type.of(declared.kind());
        }
        String text = json instanceof Json.Str string ? string.value() : "";
        return switch (declared.kind()) {
            case INTEGER -> json instanceof Json.Num number && isWhole(number.value()) ? Type.DECIMAL : null;
            // No decimal holds NaN, and a double would round the column's other values.
            case DECIMAL -> Casts.isNotFinite(text) ? Type.TEXT : null;
            case DATE -> Times.timestamp(text) != null ? Type.TIMESTAMP : null;
            // A time of day cannot be moved to UTC without its date.
            case TIME -> Times.timestamp("2000-01-01T" + text) != null ? Type.TEXT : null;
            // Not every tap writes bytes in hexadecimal.
            case BINARY -> json instanceof Json.Str ? Type.TEXT : null;
            default -> null;
        };
    }

    private static String withoutUtc(String time) {
        int zone = time.endsWith("Z") ? 1 : time.endsWith(UTC) ? UTC.length() : 0;
        return time.substring(0, time.length() - zone);
    }

    /** Stricter than a cast: text stands only for what JSON has no form of its own for, and has no spaces around it. */
    private static @Nullable Object fromText(String text, Type type) {
        return switch (type.kind()) {
            case TEXT -> text;
            case TIMESTAMP -> Times.timestamp(text);
            case DATE -> Times.date(text);
            case TIME -> Times.time(withoutUtc(text));
            case DOUBLE -> Casts.isNotFinite(text) ? Casts.to(type, text) : null;
            case BINARY, DECIMAL -> text.equals(text.strip()) ? Casts.to(type, text) : null;
            case JSON -> new Json.Str(text);
            case BOOLEAN, INTEGER -> null;
        };
    }

    private static @Nullable BigDecimal decimal(JsonParser parser) throws IOException {
        try {
            return parser.getDecimalValue();
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static @Nullable Object fitting(@Nullable Object value, Type type) {
        boolean allowed = !(value instanceof BigDecimal number) || Limits.allows(number);
        return value != null && allowed && type.fits(value) ? value : null;
    }

    // 1e999 overflows a double, which is not the same as a tap that writes Infinity.
    private static @Nullable Double finiteUnlessNamed(JsonParser parser) throws IOException {
        double value = parser.getDoubleValue();
        return Double.isFinite(value) || Casts.isNotFinite(parser.getText()) ? value : null;
    }

    private static boolean isWhole(BigDecimal number) {
        return number.stripTrailingZeros().scale() <= 0;
    }
}
