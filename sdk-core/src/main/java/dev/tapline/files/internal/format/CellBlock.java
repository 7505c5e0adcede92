package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.cells.PlainSpelling;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The CSV records of some lines of UTF-8. A cell is a range of the bytes, or a string, or both if it is not ASCII. Records and
 * cells are each numbered from the start of the block.
 */
public final class CellBlock {
    private static final int NO_BYTES = -1;

    /** Successive records that have every column and no fault, which can be read a column at a time. */
    public record Run(CellBlock block, int from, int to) {}

    final byte[] utf8;
    private @Nullable String latin1;
    private int[] starts;
    private int[] ends;
    private @Nullable String[] decoded;
    private int cells;
    // These two also have an entry for the end of the last record.
    private int[] firstCells;
    private int[] offsets;
    private long[] lines;
    private int records;
    private int taken;

    /** Makes a block with room for about as much as another holds. */
    CellBlock(byte[] utf8, @Nullable CellBlock like) {
        this.utf8 = utf8;
        this.starts = new int[like == null ? utf8.length / 8 + 1 : like.cells + like.cells / 8 + 1];
        this.ends = new int[starts.length];
        this.decoded = new String[starts.length];
        this.firstCells = new int[like == null ? utf8.length / 64 + 2 : like.records + like.records / 8 + 2];
        this.offsets = new int[firstCells.length];
        this.lines = new long[firstCells.length];
    }

    /** Adds a cell of ASCII. */
    void add(int from, int to) {
        if (cells == starts.length) {
            starts = Arrays.copyOf(starts, 2 * cells);
            ends = Arrays.copyOf(ends, 2 * cells);
            decoded = Arrays.copyOf(decoded, 2 * cells);
        }
        starts[cells] = from;
        ends[cells++] = to;
    }

    void add(int from, int to, @Nullable String text) {
        add(from, to);
        decoded[cells - 1] = text;
    }

    /** Adds a cell that is null, or whose bytes are not its text. */
    void addDecoded(@Nullable String text) {
        add(NO_BYTES, NO_BYTES, text);
    }

    /** Returns the text of the cell before the last, if the record that is being added has one. */
    @Nullable
    String lastButOne() {
        return cells - 2 < firstCells[records] ? null : text(cells - 2);
    }

    /** Makes a record of the cells since the last one. */
    void endRecord(long line, int end) {
        if (++records == firstCells.length) {
            firstCells = Arrays.copyOf(firstCells, 2 * records);
            offsets = Arrays.copyOf(offsets, 2 * records);
            lines = Arrays.copyOf(lines, 2 * records);
        }
        lines[records - 1] = line;
        firstCells[records] = cells;
        offsets[records] = end;
    }

    int records() {
        return records;
    }

    /** Returns the first record that has not been handed out, or null. */
    @Nullable
    Line next() {
        return taken < records ? line(taken++) : null;
    }

    /** Counts the records before one as handed out. */
    void passTo(int record) {
        taken = Math.max(taken, record);
    }

    public Line line(int record) {
        return new Line(this, record);
    }

    public long lineNumber(int record) {
        return lines[record];
    }

    public int length(int record) {
        return offsets[record + 1] - offsets[record];
    }

    int width(int record) {
        return firstCells[record + 1] - firstCells[record];
    }

    /** Returns the number of a record's cell. */
    public int cell(int record, int position) {
        return firstCells[record] + position;
    }

    /** Sets a value straight from a cell's bytes, or returns false if it has none or they are not spelt so. */
    public boolean read(int cell, PlainSpelling spelling, ColumnVector into, int row) {
        return hasBytes(cell) && spelling.read(utf8, starts[cell], ends[cell], into, row);
    }

    public @Nullable String text(int cell) {
        return isAscii(cell) ? new String(utf8, starts[cell], ends[cell] - starts[cell], ISO_8859_1) : decoded[cell];
    }

    boolean hasBytes(int cell) {
        return starts[cell] != NO_BYTES;
    }

    /** Returns a cell's last byte if that is visible ASCII, or else 0. */
    int lastVisible(int cell) {
        return ends[cell] > starts[cell] && utf8[ends[cell] - 1] > ' ' ? utf8[ends[cell] - 1] : 0;
    }

    /** Neighbours that only a separator parts are copied in one piece, and each separator then gives way to a length. */
    void addTo(RowDigest digest, int record) {
        latin1 = latin1 == null ? new String(utf8, ISO_8859_1) : latin1;
        int end = firstCells[record + 1];
        for (int cell = firstCells[record]; cell < end; ) {
            if (isAscii(cell)) {
                int first = cell++;
                while (cell < end && starts[cell] == ends[cell - 1] + 1 && decoded[cell] == null) {
                    cell++;
                }
                digest.addCells(latin1, starts, ends, first, cell);
            } else {
                digest.addCell(decoded[cell++]);
            }
        }
    }

    private boolean isAscii(int cell) {
        return hasBytes(cell) && decoded[cell] == null;
    }
}
