package dev.tapline.singer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.time.Instant;

/** Writes rows of one schema as JSON objects, with each column's name and form worked out once. */
final class RowEncoder {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** With a method for each, the JIT compiler has several small jobs in place of one large one. */
    private enum Form {
        TEXT {
            @Override
            void write(Object value, TextBuffer out) {
                out.jsonString(Values.text(value));
            }
        },
        BOOLEAN {
            @Override
            void write(Object value, TextBuffer out) {
                out.put((Boolean) value ? TRUE : FALSE);
            }
        },
        INTEGER {
            @Override
            void write(Object value, TextBuffer out) {
                out.whole((Long) value);
            }
        },
        DECIMAL {
            @Override
            void write(Object value, TextBuffer out) {
                out.decimal((BigDecimal) value);
            }
        },
        DOUBLE {
            @Override
            void write(Object value, TextBuffer out) {
                if (Double.isFinite((Double) value)) {
                    out.real((Double) value);
                } else {
                    TEXT.write(value, out);
                }
            }
        },
        TIMESTAMP {
            @Override
            void write(Object value, TextBuffer out) {
                out.put('"');
                out.timestamp((Instant) value);
                out.put('"');
            }
        },
        JSON {
            @Override
            void write(Object value, TextBuffer out) {
                out.json((Json) value);
            }
        };

        abstract void write(Object value, TextBuffer out);

        static Form of(Column column) {
            return switch (column.type().kind()) {
                case BOOLEAN -> BOOLEAN;
                case INTEGER -> INTEGER;
                case DECIMAL -> DECIMAL;
                case DOUBLE -> DOUBLE;
                case TIMESTAMP -> TIMESTAMP;
                case JSON -> JSON;
                case TEXT, DATE, TIME, BINARY -> TEXT;
            };
        }
    }

    // Each name stands between the comma before it and the colon after it.
    private final byte[][] names;
    private final Form[] forms;

    RowEncoder(Schema schema) {
        this.names = new byte[schema.columns().size()][];
        this.forms = new Form[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = encoded(",", schema.columns().get(i).name(), ":");
            forms[i] = Form.of(schema.columns().get(i));
        }
    }

    /** Returns a JSON string between two pieces of syntax. */
    static byte[] encoded(String before, String text, String after) {
        TextBuffer string = new TextBuffer();
        string.jsonString(text);
        return (before + string + after).getBytes(UTF_8);
    }

    void write(Row row, TextBuffer out) {
        out.put('{');
        int skipped = 1;
        for (int i = 0; i < names.length; i++) {
            Object value = row.get(i);
            if (value != null || !row.isAbsent(i)) {
                out.put(names[i], skipped, names[i].length);
                skipped = 0;
                if (value == null) {
                    out.put(NULL);
                } else {
                    forms[i].write(value, out);
                }
            }
        }
        out.put('}');
    }
}
