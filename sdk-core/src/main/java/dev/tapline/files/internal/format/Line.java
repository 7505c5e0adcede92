package dev.tapline.files.internal.format;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.PlainSpelling;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record of a file, before it is typed. */
public final class Line {
    private static final Object[] NO_CELLS = {};
    /** The line at which the record starts, from 1. */
    public final long number;

    /** About how many characters it has. */
    public final long length;

    // A record has its own cells, or else is one of a block's.
    private final @Nullable Object[] cells;
    final @Nullable CellBlock block;
    final int record;
    private final int width;

    /** Why it is a bad record, or empty. */
    public final String fault;

    /** The JSON object that its cells were parsed from, or null if they are all text. */
    final @Nullable String json;

    public Line(long number, long length, @Nullable Object[] cells, String fault) {
        this(number, length, cells, fault, null);
    }

    Line(long number, long length, @Nullable Object[] cells, String fault, @Nullable String json) {
        this(number, length, cells, null, 0, fault, json);
    }

    Line(CellBlock block, int record) {
        this(block.lineNumber(record), block.length(record), NO_CELLS, block, record, "", null);
    }

    private Line(
            long number,
            long length,
            @Nullable Object[] cells,
            @Nullable CellBlock block,
            int record,
            String fault,
            @Nullable String json) {
        this.number = number;
        this.length = length;
        this.cells = cells;
        this.block = block;
        this.record = record;
        this.width = block == null ? cells.length : block.width(record);
        this.fault = fault;
        this.json = json;
    }

    /** Returns a record that could not be cut into cells, so that its text is its only one. */
    static Line unreadable(long number, String text, String fault) {
        return new Line(number, text.length(), new Object[] {text}, fault);
    }

    public Line withFault(String reason) {
        return new Line(number, length, cells(0, width), reason, json);
    }

    /** Returns how many cells it has. */
    public int width() {
        return width;
    }

    /** Returns text, JSON or a value of a stated type. An empty CSV cell without quotes is null, as is a key that JSON omits. */
    public @Nullable Object cell(int position) {
        return position >= width ? null : block == null ? cells[position] : block.text(block.cell(record, position));
    }

    /** Returns how many of its cells are not null. */
    int presentCells() {
        int count = 0;
        for (int i = 0; i < width; i++) {
            count += (block != null && block.hasBytes(block.cell(record, i))) || cell(i) != null ? 1 : 0;
        }
        return count;
    }

    /** Returns a range of its cells, with null for those past its end. */
    @Nullable
    Object[] cells(int from, int to) {
        return IntStream.range(from, to).mapToObj(this::cell).toArray();
    }

    /** Sets a value straight from a cell's bytes, or returns false if it has none or they are not spelt so. */
    public boolean readBytes(int position, PlainSpelling spelling, ColumnVector into, int row) {
        return block != null && position < width && block.read(block.cell(record, position), spelling, into, row);
    }

    void addCellsTo(RowDigest digest) {
        if (block != null) {
            block.addTo(digest, record);
        }
        for (Object cell : cells) {
            digest.addCell(cell == null || cell instanceof String ? (String) cell : Values.text(cell));
        }
    }

    /** Says whether a CSV cell's {@link #text} ends so, mostly without making a string of it. */
    boolean endsWith(int position, String end) {
        int last = lastVisible(position);
        return (last == 0 || end.isEmpty() || last == end.charAt(end.length() - 1))
                && text(position).endsWith(end);
    }

    /** Returns a cell without the spaces around it; empty if there is none. */
    public String text(int position) {
        Object cell = cell(position);
        return cell instanceof String text ? text.strip() : cell == null ? "" : Cells.text(cell);
    }

    /** Returns the CSV cells that are not blank. */
    List<String> filled() {
        return IntStream.range(0, width)
                .mapToObj(this::text)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** Says whether a CSV cell is a pair of quotes, which unlike an empty cell is a value. */
    boolean hasEmptyText() {
        return IntStream.range(0, width).anyMatch(i -> "".equals(cell(i)));
    }

    /** Returns the number of CSV cells up to the last one that is not blank. */
    int extent() {
        int extent = width;
        while (extent > 0 && lastVisible(extent - 1) == 0 && text(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    private int lastVisible(int position) {
        return block == null || position >= width ? 0 : block.lastVisible(block.cell(record, position));
    }
}
