package dev.tapline.files.internal.format;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file or a sheet as people save it: finds the header, and keeps what cannot be data out of the rows. */
public final class CsvFile extends RecordFile {
    /** The records from the first title on, and how many lines above them {@code header_line} has left out. */
    record Start(LineSource lines, CsvLayout layout, int skipped) {}

    /** What shows where the records start, from the one at the given line on. */
    public record Quoting(char quote, char delimiter, long fromLine) {}

    private final CsvOptions options;
    private final CsvLayout layout;
    private LineSource scanner;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final @Nullable Line header;
    private final List<String> columns;
    private final List<Line> first;
    private final boolean isSmall;
    private int cellsPerRow;
    private @Nullable Boolean namesValues;
    private long lastScanned;
    // The last line that has been tried for a run. Those that a long footer held back would be held back again.
    private long lastTried;
    private boolean ended;

    CsvFile(String name, TextWindow text, CsvOptions options, ColumnNaming naming) throws IOException {
        this(name, start(text, options), options, naming);
    }

    CsvFile(String name, Start start, CsvOptions options, ColumnNaming naming) throws IOException {
        super(name);
        this.options = options;
        this.layout = start.layout();
        this.scanner = start.lines();
        IntStream.range(0, start.skipped()).forEach(this::skipAsTold);
        this.header = options.hasHeader() ? readHeader() : null;
        Line names = options.fieldNames().isEmpty() ? header : null;
        this.cellsPerRow = names == null ? options.fieldNames().size() : names.width();
        SampleBudget budget = new SampleBudget();
        while (budget.hasRoom() && readAhead()) {
            budget.spend(ahead.getLast());
        }
        this.isSmall = ended;
        this.columns = naming.of(names == null ? options.fieldNames() : headers(names));
        skipBelowHeader(naming);
        this.first = List.copyOf(ahead);
        allowForTrailingSeparator();
    }

    private static Start start(TextWindow text, CsvOptions options) throws IOException {
        String announced = CsvLayout.announced(text);
        int firstLine = Math.max(options.headerLine(), announced.isEmpty() ? 1 : 2);
        int skipped = 0;
        for (int line = 1; line < firstLine; line++) {
            String above = text.line();
            if (!above.isBlank() && above.charAt(0) != options.comment() && (line > 1 || announced.isEmpty())) {
                skipped++;
            }
            text.release(text.position(), line + 1L);
        }
        CsvLayout layout = CsvLayout.of(
                text.peek(CsvLayout.HEAD_CHARS),
                options,
                announced.isEmpty() ? options.delimiter() : announced,
                options.hasHeader() && options.headerLine() == 0);
        return new Start(
                new CsvScanner(text, firstLine, options, layout.delimiter(), layout.padded()), layout, skipped);
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public boolean isSeparatedBy(char delimiter) {
        return layout.delimiter() == delimiter;
    }

    /** Returns nothing unless the rest is plain UTF-8, in which only quotes keep a line end from ending a record. */
    public Optional<Quoting> quoting() {
        return scanner instanceof CsvScanner text && text.isPlain() && hasRows() && !ended
                ? Optional.of(new Quoting(options.quote(), layout.delimiter(), lastScanned))
                : Optional.empty();
    }

    /** Goes on with the text from a later record. The function shows the rows from the top down to there. */
    public void jumpTo(TextWindow rest, long line, Consumer<Predicate<Line>> rowsAbove) throws IOException {
        scanner = new CsvScanner(rest, line, options, layout.delimiter(), layout.padded());
        ahead.clear();
        leaveStart(goesOn -> {
            if (sample().stream().allMatch(goesOn)) {
                rowsAbove.accept(goesOn);
            }
        });
    }

    @Override
    boolean skipsAsFormerTotal(Line line) {
        return skipsAsTotal(line, false);
    }

    /** Skips a row if it can only be totals, and says whether it did. Sums show that only of the last row. */
    private boolean skipsAsTotal(Line line, boolean isLast) {
        if (!mayBeFooter(line)) {
            return false;
        }
        List<Line> above = above(line);
        boolean seesAllAbove = !first.isEmpty() && line.number <= first.get(first.size() - 1).number;
        // A like row above may be a firm of that name, or the totals of the file before it grew.
        List<Line> plain =
                above.stream().filter(row -> !CsvShape.looksLikeTotal(row)).toList();
        boolean certain = CsvShape.hasLabelAmongValues(line, plain)
                || (isLast && seesAllAbove && (CsvShape.addsUp(line, above) || CsvShape.addsUp(line, plain)));
        if (certain) {
            skip(Note.SKIPPED_TOTAL, line.number, "skipped a row of totals. To load it, set footer_lines to 0.");
        }
        return certain;
    }

    @Override
    @Nullable
    protected Line read() throws IOException {
        int footer = Math.max(options.footerLines(), 0);
        while (true) {
            boolean more = true;
            while (more && ahead.size() < footer + 3) {
                more = readAhead();
            }
            if (ahead.size() <= footer) {
                ahead.forEach(line -> skipAsTold(line.number));
                ahead.clear();
                return null;
            }
            Line line = ahead.remove();
            if (isRepeatedHeader(line)) {
                skip(Note.REPEATED_HEADER, line.number, "skipped a repetition of the header");
            } else if (ahead.isEmpty() && mayBeFooter(line)) {
                return skipsAsTotal(line, true) ? null : doubtfulTotal(line);
            } else {
                return checked(line);
            }
        }
    }

    /** Only the last rows can be a footer or totals, so a row with enough others below it needs no further look ahead. */
    @Override
    CellBlock.@Nullable Run readRun(long beforeLine) throws IOException {
        Line next = ahead.isEmpty() && !readAhead() ? null : ahead.peek();
        CellBlock block = next == null ? null : next.block;
        if (next == null || block == null || next.number <= lastTried) {
            return null;
        }
        int end = endOfOrdinary(block, next.record, beforeLine);
        lastTried = block.lineNumber(Math.max(next.record, end - 1));
        int to = end - Math.max(options.footerLines(), 0);
        if (to > next.record && mayBeFooter(block.line(to - 1))) {
            to--;
        }
        if (to <= next.record) {
            return null;
        }
        while (!ahead.isEmpty() && ahead.getFirst().block == block && ahead.getFirst().record < to) {
            ahead.remove();
        }
        block.passTo(to);
        lastScanned = Math.max(lastScanned, block.lineNumber(to - 1));
        return new CellBlock.Run(block, next.record, to);
    }

    private int endOfOrdinary(CellBlock block, int from, long beforeLine) {
        String name = header == null ? "" : header.text(0);
        boolean glances = cellsPerRow == columns.size() && cellsPerRow > 1 && (header == null || !name.isEmpty());
        int endOfName = name.isEmpty() ? 0 : name.charAt(name.length() - 1);
        int record = from;
        for (; record < block.records() && block.lineNumber(record) < beforeLine; record++) {
            int last = block.lastVisible(block.cell(record, 0));
            boolean plainly = glances && block.width(record) == cellsPerRow && last != 0 && last != endOfName;
            if (!plainly && !isOrdinary(block.line(record))) {
                break;
            }
        }
        return record;
    }

    private boolean isOrdinary(Line line) {
        return line.width() >= columns.size()
                && line.extent() > 0
                && checked(line).fault.isEmpty()
                && !isRepeatedHeader(line)
                && !isEndMarker(line);
    }

    private boolean mayBeFooter(Line line) {
        return options.footerLines() < 0 && CsvShape.looksLikeTotal(line);
    }

    private @Nullable Line readHeader() throws IOException {
        for (int i = 0; i < layout.titles() && readAhead(); i++) {
            skip(Note.TITLES, ahead.remove().number, "skipped a title. If it is the header, set header_line.");
        }
        Line found = readAhead() ? ahead.remove() : null;
        if (found != null && !found.fault.isEmpty()) {
            throw refusal(found.number, found.fault);
        }
        return found;
    }

    /** Leaves out blank names at the end that have no values under them, as a trailing separator makes. */
    private List<String> headers(Line line) {
        int filled = ahead.stream().mapToInt(Line::extent).max().orElse(0);
        int width = Math.min(line.width(), Math.max(line.extent(), filled));
        checkColumns(line.number, width);
        Line below = ahead.peek();
        if (options.headerLine() == 0 && (below == null ? CsvShape.hasData(line) : CsvShape.isFirstRow(line, below))) {
            throw refusal(
                    line.number,
                    "it looks like data, not like a header. Name the columns in field_names or, if it is the header, set"
                            + " header_line to " + line.number + ".");
        } else if (options.headerLine() == 0 && below != null && CsvShape.hasRival(line, List.copyOf(ahead))) {
            throw refusal(
                    line.number, "it lacks names. Set header_line to " + line.number + " or " + below.number + ".");
        }
        return IntStream.range(0, width).mapToObj(line::text).toList();
    }

    private void skipBelowHeader(ColumnNaming naming) {
        Line line = ahead.peek();
        if (header == null && line != null && naming.of(line.filled()).equals(columns)) {
            note(Note.NAMES, ahead.remove().number, "took this for a header, since it repeats field_names");
        } else if (header != null && line != null && CsvShape.startsWithUnits(List.copyOf(ahead))) {
            skip(Note.UNITS, ahead.remove().number, "skipped a row of units below the header");
        }
    }

    /** A separator at the end is a habit of all the rows. In only some, it shows that their cells have shifted. */
    private void allowForTrailingSeparator() {
        List<Line> rows =
                first.stream().filter(row -> row.width() >= columns.size()).toList();
        int cells = rows.isEmpty() ? cellsPerRow : rows.get(0).width();
        if (!rows.stream().allMatch(row -> row.width() == cells && row.extent() <= columns.size())) {
            return;
        } else if (cells > cellsPerRow) {
            String surplus = cells == cellsPerRow + 1 ? "one more cell" : "more cells";
            String advice = " than the header. If that lacks a name, set field_names and header_line.";
            note(Note.TRAILING_SEPARATOR, rows.get(0).number, "every row has " + surplus + advice);
        }
        cellsPerRow = cells;
    }

    /** Among rows of words, the header's words could be one more. */
    private boolean isRepeatedHeader(Line line) {
        return header != null
                && line.endsWith(0, header.text(0))
                && line.text(1).equals(header.text(1))
                && String.join(",", line.filled()).replace("\ufeff", "").equals(String.join(",", header.filled()))
                && headerNamesValues(header);
    }

    private boolean headerNamesValues(Line names) {
        if (namesValues == null) {
            namesValues = CsvShape.namesValues(names, first);
        }
        return namesValues;
    }

    private List<Line> above(Line line) {
        return first.stream()
                .filter(row -> row.number < line.number && !isRepeatedHeader(row))
                .toList();
    }

    private Line doubtfulTotal(Line line) {
        if (!isSmall || CsvShape.lacksUsualCell(line, above(line))) {
            return line.withFault(
                    "the last row looks like totals. Set footer_lines to 1 to leave it out, or 0 to load it.");
        }
        String advice = "To leave it out, set footer_lines to 1.";
        note(Note.LOADED_TOTAL, line.number, "loaded a row that looks like totals but does not add up. " + advice);
        return checked(line);
    }

    private Line checked(Line line) {
        int cells = line.width();
        int width = columns.size();
        boolean fits = cells == cellsPerRow || (cells < cellsPerRow && options.padsShortRows());
        if (!line.fault.isEmpty() || (fits && (cells <= width || line.extent() <= width))) {
            return line;
        } else if (cells < cellsPerRow && line.extent() <= width) {
            return line.withFault(
                    "the row has " + cells + " of " + cellsPerRow + " cells. Is a separator missing, or was"
                            + " the file cut off? For notes set footer_lines or comment, and for rows that omit empty cells pad_short_rows.");
        }
        String setting = width == 1 ? "delimiter to a character that the file lacks" : "quote or escape";
        return line.withFault("the row has " + cells + " cells, and the header has " + width
                + ". If a separator is part" + " of a cell, quote it or set " + setting
                + ". If the header is not the first line, set header_line.");
    }

    /** Queues the next row, and says whether there was one. In a single column, a blank line is a row. */
    private boolean readAhead() throws IOException {
        while (!ended) {
            Line line = scan();
            if (line == null) {
                ended = true;
                if (!ahead.isEmpty() && isEndMarker(ahead.getLast())) {
                    skip(Note.NO_RECORD, ahead.removeLast().number, "skipped a mark of the file's end");
                }
            } else if (line.extent() > 0
                    || (line.width() == cellsPerRow && (cellsPerRow == 1 || line.hasEmptyText()))) {
                ahead.add(line);
                return true;
            } else if (line.width() > 1 && cellsPerRow > 0) {
                skip(Note.SEPARATORS, line.number, "skipped a row of nothing but separators");
            }
        }
        return false;
    }

    private @Nullable Line scan() throws IOException {
        Line line;
        try {
            line = scanner.next();
        } catch (TextWindow.TooLong e) {
            throw tooLong(scanner.lineNumber());
        } catch (WidthGuard.TooWide e) {
            throw tooWide(scanner.lineNumber());
        }
        if (line != null) {
            checkEnd(lastScanned, line.number);
            lastScanned = line.number;
        }
        if (line == null || !scanner.wasMended()) {
            return line;
        } else if (cellsPerRow > 0 && line.width() != cellsPerRow) {
            return line.withFault(CsvScanner.BAD_QUOTES);
        }
        note(Note.STRAY_QUOTES, line.number, "kept quotes inside a cell as text, although they are not doubled");
        return line;
    }

    /** The end-of-file character of DOS, or the end of a Markdown code block. */
    private boolean isEndMarker(Line line) {
        return line.width() == 1
                && (line.text(0).equals("\u001a")
                        || (cellsPerRow > 1 && line.text(0).equals("```")));
    }
}
