package dev.tapline.files.internal.format;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into CSV records. Where the quotes of one break the rules, its first line is taken alone and parsing starts
 * again below it, so that a stray quote never swallows the rows that follow. The parser's own lenient mode does.
 *
 * <p>It hands the bulk of a UTF-8 file to a {@link ByteScanner}, and takes over wherever that stops.
 */
final class CsvScanner implements LineSource {
    static final String BAD_QUOTES =
            "a quote is not closed, or stands inside a quoted cell. A quote inside a quoted cell must be doubled."
                    + " If this file quotes in another way, set escape or quote.";

    private static final String NO_SEPARATOR =
            "a separator seems to be missing before a quote. If this file's quotes are only text, set quote to none.";
    private static final long MOST_READ_AGAIN = 5L * Limits.RECORD_SIZE;

    // Handing over costs as much as some hundred records.
    private static final int RECORDS_AFTER_BYTES = 1_000;

    private final TextWindow text;
    private final CsvOptions options;
    private final String quote;
    private final char delimiter;
    private final boolean padded;
    private final CSVFormat format;
    private final WidthGuard guard;
    private final Optional<StrictDecoder> utf8;
    private @Nullable ByteScanner bytes;
    private long recordsUntilBytes = 1;
    private CSVParser parser;
    private Iterator<CSVRecord> records;
    private long parserStart;
    private long parserLine;
    private long anchor;
    private long anchorLine;
    private long readAgain;
    private long number;
    private boolean mended;

    /**
     * Starts where the text stands, which is the start of line {@code firstLine}.
     *
     * @param padded whether spaces around the separators are layout and not data
     */
    CsvScanner(TextWindow text, long firstLine, CsvOptions options, char delimiter, boolean padded) throws IOException {
        this.text = text;
        this.options = options;
        this.quote = String.valueOf(options.quote());
        this.delimiter = delimiter;
        this.padded = padded;
        this.utf8 = ByteScanner.knows(options, delimiter, padded) ? text.utf8Source() : Optional.empty();
        this.guard = new WidthGuard(text, options, delimiter, padded);
        // Blank lines are kept, so that line numbers stay true. An unquoted empty cell is null and a quoted one is not.
        this.format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setQuote(options.quote())
                .setEscape(options.escape() == CsvOptions.NONE ? null : options.escape())
                .setCommentMarker(options.comment() == CsvOptions.NONE ? null : options.comment())
                .setIgnoreSurroundingSpaces(padded)
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get();
        restart(firstLine);
    }

    boolean isPlain() {
        return utf8.isPresent();
    }

    @Override
    public long lineNumber() {
        return number;
    }

    @Override
    public boolean wasMended() {
        return mended;
    }

    @Override
    public @Nullable Line next() throws IOException {
        mended = false;
        Line line = bytes == null ? null : bytes.next();
        return line != null ? line : switchOrParse();
    }

    private @Nullable Line switchOrParse() throws IOException {
        if (bytes != null) {
            restart(bytes.lineNumber());
            bytes = null;
            recordsUntilBytes = RECORDS_AFTER_BYTES;
        }
        number = parserLine + parser.getCurrentLineNumber();
        if (recordsUntilBytes-- == 0 && utf8.isPresent()) {
            goToLine(number);
            utf8.get().unread(text.dropRest());
            bytes = new ByteScanner(utf8.get(), options.quote(), delimiter, number);
            return next();
        }
        try {
            return records.hasNext() ? accept(records.next()) : null;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                return firstLineAlone();
            }
            throw requireNonNull(e.getCause());
        }
    }

    private Line accept(CSVRecord record) throws IOException {
        @Nullable String[] cells = record.values();
        long length = cells.length;
        boolean endsInQuote = false;
        for (String cell : cells) {
            if (cell != null && !cell.isEmpty()) {
                length += cell.length();
                endsInQuote |= cell.charAt(cell.length() - 1) == options.quote();
            }
        }
        if (length > Limits.RECORD_SIZE) {
            throw new TextWindow.TooLong();
        }
        anchor(parserStart + record.getCharacterPosition(), number);
        if (record.hasComment()) {
            number += record.getComment().split("\n", -1).length;
        }
        String fault = endsInQuote && lacksSeparator(cells) ? NO_SEPARATOR : "";
        if (length > TextWindow.SLACK / 2) {
            long next = parserLine + parser.getCurrentLineNumber();
            goToLine(next);
            restart(next);
        }
        return new Line(number, length, cells, fault);
    }

    /** Finds the likes of {@code 6"Mug, blue"}, where a quoted cell has run into the one before, and is cut in two. */
    private boolean lacksSeparator(@Nullable String[] cells) {
        for (int i = 1; i < cells.length; i++) {
            String left = cells[i - 1];
            String right = cells[i];
            if (left != null && right != null && quotes(left) == 1 && closes(right, 0) && quotes(right) % 2 == 1) {
                // A quote that ends a word is a mark of inches or seconds.
                String opened = left.substring(left.indexOf(quote) + 1);
                if (!opened.isEmpty() && !opened.startsWith(" ") && wasUnquoted(left)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Looks only at the record's own lines, since the parser has read ahead. */
    private boolean wasUnquoted(String cell) {
        return text.slice(anchor, text.position())
                .lines()
                .limit(parserLine + parser.getCurrentLineNumber() - anchorLine)
                .anyMatch(line -> line.contains(cell + delimiter));
    }

    private Line firstLineAlone() throws IOException {
        long reached = text.position();
        goToLine(number);
        String line = text.line();
        for (; line.indexOf(options.comment()) == 0; number++) {
            line = text.line();
        }
        readAgain += Math.max(0, reached - text.position() - TextWindow.SLACK);
        if (readAgain > MOST_READ_AGAIN) {
            throw new CSVException("too many of its quotes are not closed");
        }
        restart(number + 1);
        // Keeping its quotes as text would keep their escapes too.
        boolean escapes = line.contains("\\" + quote) || line.indexOf(options.escape()) >= 0;
        List<@Nullable String> cells = escapes ? null : cutLeniently(line);
        mended = cells != null;
        return cells == null
                ? Line.unreadable(number, line, BAD_QUOTES)
                : new Line(number, line.length(), cells.toArray(), "");
    }

    /** Takes a quote as closing only before a separator or the line's end. Returns null if one is never closed. */
    private @Nullable List<@Nullable String> cutLeniently(String line) throws IOException {
        List<@Nullable String> cells = new ArrayList<>();
        int start = 0;
        while (start <= line.length()) {
            if (cells.size() > WidthGuard.MOST_CELLS && line.length() > CsvLayout.HEAD_CHARS) {
                throw new WidthGuard.TooWide();
            }
            int end = cellEnd(line, start);
            String piece = trim(line.substring(start, end));
            if (piece.startsWith(quote) && !closes(piece, 1) && quotes(piece) % 2 == 1) {
                do {
                    if (end == line.length()) {
                        return null;
                    }
                    int from = end + 1;
                    end = cellEnd(line, from);
                    piece = trim(line.substring(from, end));
                } while (!closes(piece, 0));
            }
            String cell = trim(line.substring(start, end));
            boolean quoted = cell.length() > 1 && cell.startsWith(quote) && cell.endsWith(quote);
            cells.add(
                    quoted
                            ? cell.substring(1, cell.length() - 1).replace(quote + quote, quote)
                            : cell.isEmpty() ? null : cell);
            start = end + 1;
        }
        return cells;
    }

    /** Says whether a piece ends in a quote that is not half of a doubled one. */
    private boolean closes(String piece, int from) {
        int end = piece.length();
        while (end > from && piece.charAt(end - 1) == options.quote()) {
            end--;
        }
        return (piece.length() - end) % 2 == 1;
    }

    private long quotes(String piece) {
        return piece.chars().filter(c -> c == options.quote()).count();
    }

    private int cellEnd(String line, int start) {
        int end = line.indexOf(delimiter, start);
        return end < 0 ? line.length() : end;
    }

    private String trim(String cell) {
        return padded ? cell.strip() : cell;
    }

    private void goToLine(long line) throws IOException {
        text.seek(anchor);
        for (long skipped = anchorLine; skipped < line; skipped++) {
            text.line();
        }
    }

    private void restart(long line) throws IOException {
        parserStart = text.position();
        parserLine = line;
        anchor(parserStart, line);
        parser = format.parse(guard);
        records = parser.iterator();
    }

    private void anchor(long position, long line) {
        anchor = position;
        anchorLine = line;
        text.release(position, line);
        guard.startAt(position);
    }
}
