package dev.tapline.redshift.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ByteWords;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.encode.CellFormat;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers cells as the CSV that COPY reads. Each is followed by the delimiter, until the row ends. */
final class CsvEncoder implements CellFormat {
    private static final int MOST_ROW_BYTES = 4_000_000;

    private final List<StagedColumn> columns;
    private final char delimiter;
    private final byte[][] nulls;
    private final boolean[] hasNull;
    private final TextBuffer buffer = new TextBuffer();
    private int bars;

    CsvEncoder(List<StagedColumn> columns, char delimiter, String nullMarker) {
        this.columns = columns;
        this.delimiter = delimiter;
        this.nulls = columns.stream()
                .map(column -> (NullSpelling.of(column) == NullSpelling.MARKER ? nullMarker : "").getBytes(UTF_8))
                .toArray(byte[][]::new);
        this.hasNull = new boolean[columns.size()];
    }

    void drainTo(OutputStream out) throws IOException {
        buffer.drainTo(out);
    }

    List<NullSpelling> nullSpellings() {
        return IntStream.range(0, hasNull.length)
                .mapToObj(i -> hasNull[i] ? NullSpelling.of(columns.get(i)) : NullSpelling.NONE)
                .toList();
    }

    @Override
    public int size() {
        return buffer.size();
    }

    @Override
    public void truncate(int size) {
        buffer.truncate(size);
    }

    @Override
    public void startRow() {
        bars = 0;
    }

    @Override
    public int packed(ColumnVector vector, int row, int position) {
        int start = buffer.size();
        int barsBefore = bars;
        int length;
        if (vector.kind() == Type.Kind.TEXT) {
            length = quoted(vector.utf8(), (int) vector.number(row), vector.detail(row)) ? vector.detail(row) : -1;
        } else {
            buffer.cell(vector, row);
            length = Storable.isStorable(vector, row) ? buffer.size() - start : -1;
        }
        buffer.put(delimiter);
        bars = length < 0 ? barsBefore : bars;
        return length;
    }

    @Override
    public int boxed(Object value, int position) {
        int length;
        if (value instanceof String || value instanceof Json) {
            byte[] text = value.toString().getBytes(UTF_8);
            quoted(text, 0, text.length);
            length = text.length;
        } else {
            int start = buffer.size();
            buffer.value(value);
            length = buffer.size() - start;
        }
        buffer.put(delimiter);
        return length;
    }

    @Override
    public void nothing(int position) {
        buffer.put(nulls[position]);
        buffer.put(delimiter);
        hasNull[position] = true;
    }

    @Override
    public @Nullable String problem(Object value) {
        return Storable.problem(value);
    }

    /** Redshift counts each | twice. */
    @Override
    public @Nullable String problemWithRow(int bytes) {
        return bytes + bars > MOST_ROW_BYTES
                ? "the row is past COPY's limit of 4 MB. Exclude or shorten its largest columns."
                : null;
    }

    @Override
    public void constant(long value) {
        number(value);
    }

    @Override
    public void number(long value) {
        buffer.whole(value);
        buffer.put(delimiter);
    }

    @Override
    public void word(byte[] ascii) {
        if (delimiter == '_') {
            quoted(ascii, 0, ascii.length);
        } else {
            buffer.put(ascii);
        }
        buffer.put(delimiter);
    }

    @Override
    public void endRow() {
        buffer.truncate(buffer.size() - 1);
        buffer.put('\n');
    }

    /** Returns false if the text has a NUL or is too long. */
    private boolean quoted(byte[] text, int from, int length) {
        boolean storable = length <= RedshiftTypes.MOST_TEXT_BYTES;
        int copied = from;
        buffer.put('"');
        int to = from + length;
        for (int i = from; (i = ByteWords.nextSpecial(text, i, to, 1, (byte) '"', (byte) '|')) < to; i++) {
            byte b = text[i];
            if (b == '"') {
                // The quote goes out with this piece, and again with the next.
                buffer.put(text, copied, i + 1);
                copied = i;
            } else if (b == '|') {
                bars++;
            } else {
                storable = false;
            }
        }
        buffer.put(text, copied, to);
        buffer.put('"');
        return storable;
    }
}
