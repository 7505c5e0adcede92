package dev.tapline.singer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;

/** Writes rows of one schema as JSON objects, with each column's name and form worked out once. */
final class RowEncoder {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    // Each name stands between the comma before it and the colon after it.
    private final byte[][] names;

    RowEncoder(Schema schema) {
        this.names = new byte[schema.columns().size()][];

        for (int i = 0; i < names.length; i++) {
            names[i] = encoded(",", schema.columns().get(i).name(), ":");
        }
    }

    /** Returns a JSON string between two pieces of syntax. */
    static byte[] encoded(String before, String text, String after) {
        TextBuffer string = new TextBuffer();
        string.jsonString(text);
        return (before + string + after).getBytes(UTF_8);
    }

    void write(ColumnVector[] vectors, int row, TextBuffer out) {
        out.put('{');
        int skipped = 1;
        for (int i = 0; i < names.length; i++) {
            if (!vectors[i].isAbsent(row)) {
                out.put(names[i], skipped, names[i].length);
                skipped = 0;
                write(vectors[i], row, out);
            }
        }
        out.put('}');
    }

    private static void write(ColumnVector vector, int row, TextBuffer out) {
        if (!vector.hasValue(row)) {
            out.put(NULL);
        } else if (vector.kind() == Type.Kind.TEXT) {
            out.jsonString(vector, row);
        } else if (vector.kind() == Type.Kind.JSON) {
            out.json((Json) vector.value(row));
        } else {
            boolean quoted = switch (vector.kind()) {
                case BOOLEAN, INTEGER, DECIMAL -> false;
                case DOUBLE -> !Double.isFinite(vector.real(row));
                default -> true;
            };
            if (quoted) {
                out.put('"');
            }
            out.cell(vector, row);
            if (quoted) {
                out.put('"');
            }
        }
    }
}
