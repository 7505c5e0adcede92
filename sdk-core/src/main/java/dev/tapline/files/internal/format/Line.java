package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record of a file, before it is typed. */
public final class Line {
    /** The line at which the record starts, from 1. */
    public final long number;

    /** About how many characters it has. */
    public final long length;

    /** Its cells by column: text, JSON or values of a stated type. An empty CSV cell without quotes is null, as is a key that JSON omits. */
    public final @Nullable Object[] cells;

    /** Why it is a bad record, or empty. */
    public final String fault;

    /** The JSON object that its cells were parsed from, or null if they are all text. */
    final @Nullable String json;

    public Line(long number, long length, @Nullable Object[] cells, String fault) {
        this(number, length, cells, fault, null);
    }

    Line(long number, long length, @Nullable Object[] cells, String fault, @Nullable String json) {
        this.json = json;
        this.number = number;
        this.length = length;
        this.cells = cells;
        this.fault = fault;
    }

    /** Returns a record that could not be cut into cells, so that its text is its only one. */
    static Line unreadable(long number, String text, String fault) {
        return new Line(number, text.length(), new Object[] {text}, fault);
    }

    public Line withFault(String reason) {
        return new Line(number, length, cells, reason, json);
    }

    @Nullable
    public Object cell(int position) {
        return position < cells.length ? cells[position] : null;
    }

    /** Returns a cell without the spaces around it; empty if there is none. */
    public String text(int position) {
        Object cell = cell(position);
        return cell instanceof String text ? text.strip() : cell == null ? "" : Cells.text(cell);
    }

    /** Returns the CSV cells that are not blank. */
    List<String> filled() {
        return IntStream.range(0, cells.length)
                .mapToObj(this::text)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** Says whether a CSV cell is a pair of quotes, which unlike an empty cell is a value. */
    boolean hasEmptyText() {
        return Arrays.asList(cells).contains("");
    }

    /** Returns the number of CSV cells up to the last one that is not blank. */
    int extent() {
        int extent = cells.length;
        while (extent > 0 && text(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }
}
