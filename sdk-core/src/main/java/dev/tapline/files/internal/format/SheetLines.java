package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import dev.tapline.files.internal.cells.ErrorCell;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the rectangle of a table out of a sheet's rows, which end where their cells do, and may start in any column. */
public final class SheetLines implements LineSource {
    private static final char NO_SEPARATOR = CsvOptions.NONE;

    private final LineSource rows;
    private final CsvOptions options;
    private final Deque<Line> head = new ArrayDeque<>();
    private final int titles;
    private final int left;
    private final int right;
    private int aboveHeaderLine;
    private long handedOut;
    private long lastNumber;
    private boolean amongNotes;

    private SheetLines(LineSource rows, CsvOptions options) throws IOException {
        this.rows = rows;
        this.options = options;
        SampleBudget budget = new SampleBudget();
        for (Line line; budget.hasRoom() && (line = nextFilled()) != null; ) {
            if (line.number < options.headerLine()) {
                aboveHeaderLine++;
            } else {
                head.add(line);
                budget.spend(line);
            }
        }
        List<Line> lines = List.copyOf(head);
        boolean findsHeader = options.headerLine() == 0 && options.fieldNames().isEmpty();
        int margin = margin(lines);
        this.titles = findsHeader
                ? CsvLayout.titles(lines.stream()
                        .limit(CsvLayout.LINES_EXAMINED)
                        .map(line -> cut(line, margin, line.extent()))
                        .toList())
                : 0;
        List<Line> table = lines.subList(titles, lines.size());
        // Names are given by position, so an empty first column keeps its place unless they are too few for that.
        int extent = table.stream().mapToInt(Line::extent).max().orElse(0);
        int named = options.fieldNames().size();
        this.left = named == 0 ? margin(table) : Math.min(margin(table), Math.max(0, extent - named));
        this.right = named == 0 ? extent : left + named;
    }

    /**
     * Opens a sheet, whose titles, header, totals and types are then found as a CSV file's are. Closing it closes the rows.
     *
     * @param rows has cells that are null, text, a {@link Json.Num} or an {@link ErrorCell}
     */
    public static RecordFile open(String name, LineSource rows, ReadOptions options) throws IOException {
        SheetLines lines = new SheetLines(rows, options.csv());
        CsvLayout layout = new CsvLayout(NO_SEPARATOR, lines.titles, false);
        return new CsvFile(
                name, new CsvFile.Start(lines, layout, lines.aboveHeaderLine), options.csv(), options.naming());
    }

    @Override
    public @Nullable Line next() throws IOException {
        Line line = head.isEmpty() ? nextFilled() : head.remove();
        if (line == null) {
            return null;
        }
        long place = handedOut++ - titles;
        boolean afterGap = line.number > lastNumber + 1;
        lastNumber = line.number;
        if (place < 0) {
            return line;
        }
        Line row = cut(line, left, right);
        if (place == 0 && options.hasHeader()) {
            return options.fieldNames().isEmpty() ? withoutErrors(row) : row;
        }
        amongNotes = (amongNotes || (afterGap && place > 1)) && looksLikeNote(row);
        if (line.extent() > right || firstFilled(line) < left) {
            return line.withFault("the row has a cell outside the table's columns. Give that column a header or, if the"
                    + " row is a note below the table, set footer_lines.");
        } else if (amongNotes && options.footerLines() < 0) {
            return row.withFault("the row stands apart and has only a text in its first cell, so it looks like a note."
                    + " Set footer_lines to the number of last rows to leave out, or to 0 to load it.");
        }
        return row;
    }

    @Override
    public long lineNumber() {
        return lastNumber;
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    /** A sheet has blank rows without end, so none is a record. */
    private @Nullable Line nextFilled() throws IOException {
        Line line = rows.next();
        while (line != null && (line.extent() == 0 || isComment(line))) {
            line = rows.next();
        }
        return line;
    }

    private boolean isComment(Line line) {
        return line.cell(0) instanceof String text && text.indexOf(options.comment()) == 0;
    }

    private static boolean looksLikeNote(Line row) {
        return row.width() > 1
                && row.extent() == 1
                && row.cell(0) instanceof String text
                && !Cells.isTyped(text.strip());
    }

    private static Line withoutErrors(Line header) {
        return Arrays.stream(header.cells(0, header.width())).anyMatch(ErrorCell.class::isInstance)
                ? header.withFault("the header has an error, or a formula without a result. Correct it, or set"
                        + " header_line and field_names.")
                : header;
    }

    private static Line cut(Line line, int from, int to) {
        if (from == 0 && to == line.width()) {
            return line;
        }
        return new Line(line.number, line.length, line.cells(from, to), line.fault);
    }

    /** Returns how many columns at the left are empty in all these rows. */
    private static int margin(List<Line> lines) {
        return lines.stream().mapToInt(SheetLines::firstFilled).min().orElse(0);
    }

    private static int firstFilled(Line line) {
        int position = 0;
        while (line.text(position).isEmpty()) {
            position++;
        }
        return position;
    }
}
