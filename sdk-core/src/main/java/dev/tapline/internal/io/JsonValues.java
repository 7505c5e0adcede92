package dev.tapline.internal.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tapline.data.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads values out of a longer text, as {@link Json#parse} would read each by itself. */
public final class JsonValues {
    private static final int LONG_DIGITS = 18;

    private JsonValues() {}

    /** Returns the value that the parser is at, and leaves the parser at its last token. */
    public static Json read(JsonParser parser) throws IOException {
        return parser.currentToken().isStructStart() ? nested(parser) : scalar(parser);
    }

    /** Returns the number that the parser is at if it is short and has no exponent, as most have not. */
    private static @Nullable BigDecimal shortNumber(JsonParser parser) throws IOException {
        char[] text = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int to = from + parser.getTextLength();
        boolean negative = text[from] == '-';
        long unscaled = 0;
        int scale = 0;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            if (text[at] > '9') {
                return null;
            } else if (text[at] == '.') {
                scale = to - at - 1;
            } else {
                unscaled = unscaled * 10 + text[at] - '0';
            }
        }
        return to - from > LONG_DIGITS ? null : BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
    }

    private static Json scalar(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return new Json.Str(parser.getText());
        } else if (token.isNumeric()) {
            BigDecimal number = shortNumber(parser);
            return number != null ? new Json.Num(number) : Json.parse(parser.getText());
        }
        return token == JsonToken.VALUE_NULL ? Json.Null.INSTANCE : new Json.Bool(token == JsonToken.VALUE_TRUE);
    }

    private static Json nested(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Json> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return new Json.Arr(items);
        }
        Map<String, Json> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            members.put(name, read(parser));
        }
        return new Json.Obj(members);
    }
}
