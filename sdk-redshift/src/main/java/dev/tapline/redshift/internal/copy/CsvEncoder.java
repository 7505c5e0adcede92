package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes rows as the CSV that COPY reads, measures their values, and refuses those that Redshift cannot hold. */
final class CsvEncoder {
    private static final int MOST_ROW_BYTES = 4_000_000;
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** Why a row cannot be stored; the column is empty if the row as a whole is at fault. */
    record Refusal(String column, String reason) {}

    /** How a column's values are appended. A method for each keeps the JIT compiler's jobs small. */
    private enum Form {
        TEXT {
            @Override
            @Nullable
            String write(Object value, int position, CsvEncoder to) {
                return to.text((String) value, position);
            }
        },
        INTEGER {
            @Override
            @Nullable
            String write(Object value, int position, CsvEncoder to) {
                to.buffer.whole((Long) value);
                return null;
            }
        },
        DECIMAL {
            @Override
            @Nullable
            String write(Object value, int position, CsvEncoder to) {
                to.buffer.decimal((BigDecimal) value);
                return null;
            }
        },
        TIMESTAMP {
            @Override
            @Nullable
            String write(Object value, int position, CsvEncoder to) {
                String problem = Storable.problem((Instant) value);
                if (problem == null) {
                    to.buffer.timestamp((Instant) value);
                }
                return problem;
            }
        },
        ANY {
            @Override
            @Nullable
            String write(Object value, int position, CsvEncoder to) {
                return to.any(value, position);
            }
        };

        /** Returns why the value cannot be stored, or null. */
        abstract @Nullable String write(Object value, int position, CsvEncoder to);

        static Form of(StagedColumn column) {
            return column.converts()
                    ? ANY
                    : switch (column.staged().kind()) {
                        case TEXT -> TEXT;
                        case INTEGER -> INTEGER;
                        case DECIMAL -> DECIMAL;
                        case TIMESTAMP -> TIMESTAMP;
                        default -> ANY;
                    };
        }
    }

    private final StagedColumn[] columns;
    private final Form[] forms;
    private final FileOptions options;
    private final char delimiter;
    private final byte[] nullMarker;
    // The current row's values and their lengths, measured only once it is accepted, so that a bad record widens
    // nothing.
    private final @Nullable Object[] values;
    private final int[] lengths;
    private final TextBuffer buffer = new TextBuffer();
    private int bars;
    private boolean hasAbsent;
    // Those that were added to the last value.
    private int quotes;

    CsvEncoder(List<StagedColumn> columns, FileOptions options, char delimiter, String nullMarker) {
        this.columns = columns.toArray(StagedColumn[]::new);
        this.forms = columns.stream().map(Form::of).toArray(Form[]::new);
        this.options = options;
        this.delimiter = delimiter;
        this.nullMarker = nullMarker.getBytes(UTF_8);
        this.values = new Object[columns.size()];
        this.lengths = new int[columns.size()];
    }

    /** Appends a row's values, each followed by the delimiter, or else appends nothing and says why. */
    @Nullable
    Refusal values(Row row) {
        int start = buffer.size();
        Refusal refusal = encode(row);
        if (refusal != null) {
            buffer.truncate(start);
            return refusal;
        }
        for (int i = 0; i < columns.length; i++) {
            Object value = values[i];
            if (value != null) {
                columns[i].measure(value, lengths[i]);
            }
        }
        return null;
    }

    /** Appends one more value to the row. */
    void number(long value) {
        buffer.whole(value);
        buffer.put(delimiter);
    }

    /** Appends one more value, of letters, digits, hyphens and underscores. */
    void word(String text) {
        if (delimiter == '_') {
            quoted(text.getBytes(UTF_8));
        } else {
            buffer.put(text.getBytes(UTF_8));
        }
        buffer.put(delimiter);
    }

    /** Appends which of the row's values are absent, and says whether any is. */
    boolean absences(Row row) {
        for (int i = 0; hasAbsent && i < columns.length; i++) {
            buffer.put(row.isAbsent(i) ? '1' : '0');
        }
        buffer.put(delimiter);
        return hasAbsent;
    }

    void endRow() {
        buffer.truncate(buffer.size() - 1);
        buffer.put('\n');
    }

    boolean isEmpty() {
        return buffer.size() == 0;
    }

    void drainTo(OutputStream out) throws IOException {
        buffer.drainTo(out);
    }

    List<ColumnNeed> demands() {
        return Stream.of(columns).map(StagedColumn::measured).toList();
    }

    private @Nullable Refusal encode(Row row) {
        if (columns.length == 0) {
            return new Refusal("", "the row has no columns, and a table needs one.");
        }
        int start = buffer.size();
        bars = 0;
        hasAbsent = false;
        for (int i = 0; i < columns.length; i++) {
            Object value = columns[i].convert(row.get(i));
            values[i] = value;
            String problem = null;
            if (value == null) {
                buffer.put(nullMarker);
                hasAbsent |= row.isAbsent(i);
            } else {
                int before = buffer.size();
                quotes = 0;
                problem = forms[i].write(value, i, this);
                lengths[i] = buffer.size() - before - quotes;
            }
            problem = problem == null ? columns[i].problem(values[i], lengths[i]) : problem;
            if (problem != null) {
                return new Refusal(columns[i].name(), problem);
            }
            buffer.put(delimiter);
        }
        // Redshift counts each | twice.
        return buffer.size() - start + bars > MOST_ROW_BYTES
                ? new Refusal("", "the row is past COPY's limit of 4 MB. Exclude or shorten its largest columns.")
                : null;
    }

    private @Nullable String any(Object value, int position) {
        if (value instanceof String text) {
            return text(text, position);
        } else if (value instanceof Boolean flag) {
            buffer.put(flag ? TRUE : FALSE);
            return null;
        }
        String problem = Storable.problem(value);
        if (problem == null && value instanceof Json) {
            quoted(value.toString().getBytes(UTF_8));
        } else if (problem == null) {
            buffer.value(value);
        }
        return problem;
    }

    private @Nullable String text(String text, int position) {
        int start = buffer.size();
        byte[] bytes = text.getBytes(UTF_8);
        boolean suspect = bytes.length > SqlType.MOST_TEXT_BYTES || quoted(bytes);
        if (suspect && Storable.problem(text) != null) {
            buffer.truncate(start);
            String mended = options.mend(text);
            String problem = Storable.problem(mended);
            values[position] = mended;
            return problem != null ? problem : text(mended, position);
        }
        return null;
    }

    /** Returns whether the text needs a closer look: it has a NUL, or the ? that a lone surrogate is encoded as. */
    private boolean quoted(byte[] text) {
        boolean suspect = false;
        int copied = 0;
        quotes = 2;
        buffer.put('"');
        for (int i = 0; i < text.length; i++) {
            byte b = text[i];
            if (b == '"') {
                // The quote goes out with this piece, and again with the next.
                buffer.put(text, copied, i + 1);
                copied = i;
                quotes++;
            } else if (b == '|') {
                bars++;
            } else if (b == 0 || b == '?') {
                suspect = true;
            }
        }
        buffer.put(text, copied, text.length);
        buffer.put('"');
        return suspect;
    }
}
