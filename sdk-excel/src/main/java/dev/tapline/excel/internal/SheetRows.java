package dev.tapline.excel.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.internal.Limits;
import dev.tapline.files.internal.format.Line;
import dev.tapline.files.internal.format.LineSource;
import dev.tapline.internal.io.Expansion;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet that are not blank, under the numbers that Excel shows beside them. */
final class SheetRows implements LineSource {
    private static final int CHARS_OF_A_NUMBER = 8;

    private final String name;
    private final Stream<Row> stream;
    private final Iterator<Row> rows;
    private final CellValues values;
    private final Expansion expansion;
    private final Closeable owner;
    private long number;

    SheetRows(String name, Stream<Row> stream, CellValues values, Expansion expansion, Closeable owner) {
        this.name = name;
        this.stream = stream;
        this.rows = stream.iterator();
        this.values = values;
        this.expansion = expansion;
        this.owner = owner;
    }

    @Override
    public @Nullable Line next() throws IOException {
        while (Workbook.parsing(rows::hasNext)) {
            Line line = line(rows.next());
            if (line != null) {
                return line;
            }
        }
        return null;
    }

    @Override
    public long lineNumber() {
        return number;
    }

    @Override
    public void close() throws IOException {
        try (owner) {
            stream.close();
        }
    }

    private @Nullable Line line(Row row) throws IOException {
        // A row need not state its number.
        number = Math.max(row.getRowNum(), number + 1);
        @Nullable Object[] cells = new Object[row.getCellCount()];
        int width = 0;
        boolean filled = false;
        long length = 0;
        for (int i = 0; i < cells.length; i++) {
            Cell cell = row.getCell(i);
            Object value = cell == null ? null : values.of(cell);
            if (value != null) {
                cells[i] = value;
                width = i + 1;
                filled |= !(value instanceof String text && text.isBlank());
                length += value instanceof String text ? text.length() : CHARS_OF_A_NUMBER;
            }
        }
        if (length > Limits.RECORD_SIZE) {
            throw new DataException("Cannot read " + name + ", line " + number + ": the row is past the limit of "
                    + Limits.RECORD_SIZE + " characters");
        }
        // A text is stored once however many cells show it, so the unpacked bytes do not account for it.
        expansion.grow(length);
        return filled ? new Line(number, length + width, Arrays.copyOf(cells, width), "") : null;
    }
}
