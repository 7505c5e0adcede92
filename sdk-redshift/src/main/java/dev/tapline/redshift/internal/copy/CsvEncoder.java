package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes rows as the CSV that COPY reads, measures their values, and refuses those that Redshift cannot hold. */
final class CsvEncoder {
    private static final int MOST_ROW_BYTES = 4_000_000;

    /** Why a row cannot be stored; the column is empty if the row as a whole is at fault. */
    record Refusal(String column, String reason) {}

    private final StagedColumn[] columns;

    private final FileOptions options;
    private final char delimiter;
    private final byte[][] nulls;
    private final boolean[] hasNull;
    // The current row's lengths, and those of its values that did not go out as they were packed. They are measured
    // only once it is accepted, so that a bad record widens nothing.
    private final @Nullable Object[] values;
    private final int[] lengths;
    private final TextBuffer buffer = new TextBuffer();
    private int bars;
    private boolean hasAbsent;

    CsvEncoder(List<StagedColumn> columns, FileOptions options, char delimiter, String nullMarker) {
        this.columns = columns.toArray(StagedColumn[]::new);

        this.options = options;
        this.delimiter = delimiter;
        this.nulls = columns.stream()
                .map(column -> (NullSpelling.of(column) == NullSpelling.MARKER ? nullMarker : "").getBytes(UTF_8))
                .toArray(byte[][]::new);
        this.hasNull = new boolean[columns.size()];
        this.values = new Object[columns.size()];
        this.lengths = new int[columns.size()];
    }

    /** Appends a row's values, each followed by the delimiter, or else appends nothing and says why. A delete may lack any. */
    @Nullable
    Refusal values(ColumnVector[] vectors, int row, boolean delete) {
        int start = buffer.size();
        Refusal refusal = encode(vectors, row, delete);
        if (refusal != null) {
            buffer.truncate(start);
            return refusal;
        }
        for (int i = 0; i < columns.length; i++) {
            Object value = values[i];
            if (value != null) {
                columns[i].measure(value, lengths[i]);
            } else if (lengths[i] >= 0) {
                columns[i].measure(vectors[i], row, lengths[i]);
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
            quoted(text);
        } else {
            buffer.put(text.getBytes(UTF_8));
        }
        buffer.put(delimiter);
    }

    /** Appends which of the row's values are absent, and says whether any is. */
    boolean absences(ColumnVector[] vectors, int row) {
        for (int i = 0; hasAbsent && i < columns.length; i++) {
            buffer.put(vectors[i].isAbsent(row) ? '1' : '0');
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

    List<ColumnNeed> needs() {
        return Stream.of(columns).map(StagedColumn::measured).toList();
    }

    List<NullSpelling> nullSpellings() {
        return IntStream.range(0, columns.length)
                .mapToObj(i -> hasNull[i] ? NullSpelling.of(columns[i]) : NullSpelling.NONE)
                .toList();
    }

    private @Nullable Refusal encode(ColumnVector[] vectors, int row, boolean delete) {
        if (columns.length == 0) {
            return new Refusal("", "the row has no columns, and a table needs one.");
        }
        int start = buffer.size();
        bars = 0;
        hasAbsent = false;
        for (int i = 0; i < columns.length; i++) {
            values[i] = null;
            if (!vectors[i].isPacked(row) || columns[i].converts() || !packed(vectors[i], row, i)) {
                hasAbsent |= vectors[i].isAbsent(row);
                String problem = boxed(columns[i].convert(vectors[i].get(row)), i, delete);
                if (problem != null) {
                    return new Refusal(columns[i].name(), problem);
                }
            }
            buffer.put(delimiter);
        }
        // Redshift counts each | twice.
        return buffer.size() - start + bars > MOST_ROW_BYTES
                ? new Refusal("", "the row is past COPY's limit of 4 MB. Exclude or shorten its largest columns.")
                : null;
    }

    /** Appends a cell as it is, or appends nothing and returns false if it needs a closer look. */
    private boolean packed(ColumnVector vector, int row, int position) {
        int start = buffer.size();
        int barsBefore = bars;
        boolean storable;
        if (vector.kind() == Type.Kind.TEXT) {
            lengths[position] = vector.detail(row);
            storable = quoted(vector.utf8(), (int) vector.number(row), lengths[position]);
        } else {
            buffer.cell(vector, row);
            lengths[position] = buffer.size() - start;
            storable = Storable.isStorable(vector, row);
        }
        if (storable && columns[position].takes(vector, row, lengths[position])) {
            return true;
        }
        buffer.truncate(start);
        bars = barsBefore;
        return false;
    }

    /** Appends any value, or returns why it cannot be stored. */
    private @Nullable String boxed(@Nullable Object given, int position, boolean delete) {
        if (given == null) {
            buffer.put(nulls[position]);
            hasNull[position] = true;
            lengths[position] = -1;
            return delete ? null : columns[position].problem(null, 0);
        }
        Object value = given;
        String problem = Storable.problem(value);
        if (problem != null) {
            value = options.mend(given);
            problem = Storable.problem(value);
        }
        if (problem != null) {
            return problem;
        }
        values[position] = value;
        if (value instanceof String || value instanceof Json) {
            lengths[position] = quoted(value.toString());
        } else {
            int start = buffer.size();
            buffer.value(value);
            lengths[position] = buffer.size() - start;
        }
        return columns[position].problem(value, lengths[position]);
    }

    /** Returns the length in bytes. */
    private int quoted(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        quoted(bytes, 0, bytes.length);
        return bytes.length;
    }

    /** Returns false if the text has a NUL or is too long. */
    private boolean quoted(byte[] text, int from, int length) {
        boolean storable = length <= RedshiftTypes.MOST_TEXT_BYTES;
        int copied = from;
        buffer.put('"');
        for (int i = from; i < from + length; i++) {
            byte b = text[i];
            if (b == '"') {
                // The quote goes out with this piece, and again with the next.
                buffer.put(text, copied, i + 1);
                copied = i;
            } else if (b == '|') {
                bars++;
            } else if (b == 0) {
                storable = false;
            }
        }
        buffer.put(text, copied, from + length);
        buffer.put('"');
        return storable;
    }
}
