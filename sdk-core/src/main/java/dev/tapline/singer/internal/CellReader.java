package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.cells.PlainSpelling;
import java.io.IOException;

/** Sets the usual values of a kind straight from a line's bytes. {@link Scalars} gives the same for these, and knows all others. */
enum CellReader {
    NONE,
    BOOLEAN {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) {
            into.setNumber(row, token == JsonToken.VALUE_TRUE ? 1 : 0);
            return token.isBoolean();
        }
    },
    INTEGER {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
            return token.isNumeric() && number(PlainSpelling.INTEGER, parser, lines, into, row);
        }
    },
    FRACTION {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
            // A double has a zero of either sign.
            return token.isNumeric()
                    && number(PlainSpelling.DECIMAL_POINT, parser, lines, into, row)
                    && (into.number(row) != 0 || lines.buffer()[lines.place(parser)] != '-');
        }
    },
    TEXT {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
            if (token == JsonToken.VALUE_STRING && !string(PlainSpelling.TEXT, parser, lines, into, row)) {
                into.setText(row, parser.getText());
            }
            return token == JsonToken.VALUE_STRING;
        }
    },
    DATE {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
            return token == JsonToken.VALUE_STRING && string(PlainSpelling.DATE, parser, lines, into, row);
        }
    },
    TIMESTAMP {
        @Override
        boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
            return token == JsonToken.VALUE_STRING && string(PlainSpelling.TIMESTAMP, parser, lines, into, row);
        }
    };

    static CellReader of(Type.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER -> INTEGER;
            case DECIMAL, DOUBLE -> FRACTION;
            case TEXT -> TEXT;
            case DATE -> DATE;
            case TIMESTAMP -> TIMESTAMP;
            default -> NONE;
        };
    }

    /** Sets the value that a parser of these lines is at, or returns false. The cell may then have been set. */
    boolean read(JsonParser parser, JsonToken token, Lines lines, ColumnVector into, int row) throws IOException {
        return false;
    }

    private static boolean number(PlainSpelling as, JsonParser parser, Lines lines, ColumnVector into, int row)
            throws IOException {
        int from = lines.place(parser);
        return as.read(lines.buffer(), from, from + parser.getTextLength(), into, row);
    }

    /** A string has as many bytes as characters only if it is ASCII without escapes. */
    private static boolean string(PlainSpelling as, JsonParser parser, Lines lines, ColumnVector into, int row)
            throws IOException {
        byte[] text = lines.buffer();
        int from = lines.place(parser) + 1;
        int to = from + parser.getTextLength();
        return text[to] == '"' && text[to - 1] != '\\' && as.read(text, from, to, into, row);
    }
}
