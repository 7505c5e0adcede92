package dev.tapline.data.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes {@link Json} values of the tokens of a parser. */
public final class JsonValues {
    /** Reads and writes JSON as programs do, within the {@link Limits}. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxNumberLength(Limits.NUMBER_DIGITS)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            // What could not be read back is never written, or a saved state could stop every later run.
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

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

    private static Json anyNumber(String text) {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            return new Json.Str(text);
        }
        try {
            BigDecimal number = new BigDecimal(text);
            if (Limits.allows(number)) {
                return new Json.Num(number);
            }
        } catch (NumberFormatException e) {
            // Its exponent does not even fit 32 bits.
        }
        throw new DataException("a number's exponent is past the limit of " + Limits.NUMBER_DIGITS);
    }

    private static Json scalar(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return new Json.Str(parser.getText());
        } else if (token.isNumeric()) {
            BigDecimal number = shortNumber(parser);
            return number != null ? new Json.Num(number) : anyNumber(parser.getText());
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
