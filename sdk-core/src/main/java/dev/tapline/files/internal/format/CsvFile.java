package dev.tapline.files.internal.format;

import dev.tapline.files.internal.cells.Cells;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file as people save it: finds the header, and keeps what is not data out of the rows. */
final class CsvFile extends RecordFile {
    private final CsvOptions options;
    private final TextWindow text;
    private final CsvLayout layout;
    private final CsvScanner scanner;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final @Nullable Line header;
    private final List<String> columns;
    private final CsvShape shape;
    private final boolean isSmall;
    private int expectedWidth;
    private boolean ended;
    private boolean afterBrokenRow;

    CsvFile(String name, TextWindow text, CsvOptions options, ColumnNaming naming) throws IOException {
        super(name);
        this.options = options;
        this.text = text;
        String announced = CsvLayout.announced(text.peek(CsvLayout.HEAD_CHARS));
        int firstLine = Math.max(options.headerLine(), announced.isEmpty() ? 1 : 2);
        for (int line = 1; line < firstLine; line++) {
            text.line();
            text.release(text.position());
        }
        boolean hasHeader = options.fieldNames().isEmpty() || options.headerLine() > 0;
        this.layout = CsvLayout.of(
                text.peek(CsvLayout.HEAD_CHARS),
                announced.isEmpty() ? options.delimiter() : announced,
                hasHeader && options.headerLine() == 0);
        this.scanner = new CsvScanner(text, firstLine, layout.delimiter(), layout.padded());
        this.header = hasHeader ? readHeader() : null;
        this.expectedWidth = header == null ? options.fieldNames().size() : header.cells.length;
        long chars = 0;
        while (ahead.size() < SAMPLE_ROWS && chars < SAMPLE_CHARS && readAhead()) {
            chars += ahead.getLast().length;
        }
        this.isSmall = ended;
        this.columns =
                naming.of(header != null && options.fieldNames().isEmpty() ? headers(header) : options.fieldNames());
        this.shape = new CsvShape(List.copyOf(ahead), columns.size());
        skipBelowHeader(naming);
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public boolean isSeparatedBy(char delimiter) {
        return layout.delimiter() == delimiter;
    }

    @Override
    boolean looksLikeTotals(Line line) {
        return shape.looksLikeTotal(line);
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
                return null;
            }
            Line line = ahead.remove();
            if (isRepeatedHeader(line)) {
                note(Note.REPEATED_HEADER, line.number, "skipped a repetition of the header");
            } else if (ahead.isEmpty() && options.footerLines() < 0 && shape.looksLikeTotal(line)) {
                return totalOrData(line);
            } else {
                return checked(line);
            }
        }
    }

    private @Nullable Line readHeader() throws IOException {
        for (int i = 0; i < layout.titles(); i++) {
            readAhead();
        }
        ahead.clear();
        Line found = readAhead() ? ahead.remove() : null;
        if (found != null && !found.fault.isEmpty()) {
            throw refusal(found.number, found.fault);
        } else if (found != null && layout.titles() > 0) {
            note(
                    Note.TITLES,
                    found.number,
                    "took this as the header, and skipped " + layout.titles()
                            + " line(s) of text above it. If the header" + " is elsewhere, set header_line.");
        }
        return found;
    }

    /** Leaves out blank names at the end that have no values under them, as a trailing separator makes. */
    private List<String> headers(Line line) {
        int filled = ahead.stream().mapToInt(Line::extent).max().orElse(0);
        int width = Math.min(line.cells.length, Math.max(line.extent(), filled));
        checkColumns(line.number, width);
        List<String> headers = IntStream.range(0, width).mapToObj(line::text).toList();
        if (options.headerLine() == 0 && headers.stream().anyMatch(CsvLayout::isData) && continuesAsData(headers)) {
            throw refusal(
                    line.number,
                    "it looks like data, not like a header. Name the columns in field_names or, if it is the header, set"
                            + " header_line to " + line.number + ".");
        }
        return headers;
    }

    /** Says whether the header has a number or date wherever the row below it has one. */
    private boolean continuesAsData(List<String> headers) {
        Line below = ahead.peek();
        return below == null
                || IntStream.range(0, headers.size())
                        .filter(i -> Cells.isTyped(below.text(i)))
                        .allMatch(i -> Cells.isTyped(headers.get(i)) || Cells.isUsuallyMissing(headers.get(i)));
    }

    private void skipBelowHeader(ColumnNaming naming) {
        Line first = ahead.peek();
        if (first == null) {
            return;
        }
        if (header == null && naming.of(first.filled()).equals(columns)) {
            ahead.remove();
            note(Note.REPEATED_HEADER, first.number, "skipped a header that repeats field_names");
        } else if (header != null && shape.isUnits(first)) {
            ahead.remove();
            note(Note.UNITS, first.number, "skipped a row of units below the header");
        }
    }

    private boolean isRepeatedHeader(Line line) {
        return header != null
                && line.text(0).endsWith(header.text(0))
                && line.text(1).equals(header.text(1))
                && String.join(",", line.filled()).replace("\ufeff", "").equals(String.join(",", header.filled()))
                && shape.hasTypedColumn();
    }

    private @Nullable Line totalOrData(Line line) {
        if (shape.hasLabelInTypedColumn(line) || (isSmall ? shape.addsUp(line) : shape.lacksUsualCell(line))) {
            note(Note.SKIPPED_TOTAL, line.number, "skipped a row of totals. To load it, set footer_lines to 0.");
            return null;
        } else if (isSmall) {
            note(
                    Note.LOADED_TOTAL,
                    line.number,
                    "loaded a row that looks like totals, since it is not the sum of those above it. To leave it out, set"
                            + " footer_lines to 1.");
            return checked(line);
        }
        return line.withFault(
                "the last row looks like totals. Set footer_lines to 1 to leave it out, or 0 to load it.");
    }

    private Line checked(Line line) {
        int width = columns.size();
        boolean followsBrokenRow = afterBrokenRow;
        afterBrokenRow = !line.fault.isEmpty();
        if (line.cells.length == width || !line.fault.isEmpty()) {
            return line;
        } else if (line.extent() > width) {
            return line.withFault(
                    "the row has " + line.extent() + " cells, and the header has " + width
                            + ". Is a separator inside a cell not quoted? If the header is not the first line, set header_line.");
        } else if (line.cells.length > width || options.padsShortRows()) {
            return line;
        } else if (!followsBrokenRow && shape.lacksOnlyEmptyCells(line, ahead.peek(), text.endsWithLineEnd())) {
            note(Note.SHORT_ROWS, line.number, "took the cells that are missing at the end of a row as empty");
            return line;
        }
        afterBrokenRow = true;
        return line.withFault(
                "the row has " + line.cells.length + " of the header's " + width + " cells. Was the file"
                        + " cut off? For notes below the data set footer_lines, and for rows that omit empty cells pad_short_rows.");
    }

    /** Queues the next record that is not blank, and says whether there was one. */
    private boolean readAhead() throws IOException {
        while (!ended) {
            Line line = scan();
            if (line == null) {
                ended = true;
                if (!ahead.isEmpty() && isEndMarker(ahead.getLast())) {
                    ahead.removeLast();
                }
            } else if (line.extent() > 0) {
                ahead.add(line);
                return true;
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
        if (line == null || !scanner.wasMended()) {
            return line;
        } else if (expectedWidth > 0 && line.cells.length != expectedWidth) {
            return line.withFault(CsvScanner.BAD_QUOTES);
        }
        note(Note.STRAY_QUOTES, line.number, "kept quotes inside a cell as text, although they are not doubled");
        return line;
    }

    /** The end of a Markdown code block, or the end-of-file character of DOS. */
    private static boolean isEndMarker(Line line) {
        return line.cells.length == 1
                && (line.text(0).equals("```") || line.text(0).equals("\u001a"));
    }
}
