package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.ByteWords;
import io.deephaven.csv.containers.ByteSlice;
import io.deephaven.csv.reading.cells.DelimitedCellGrabber;
import io.deephaven.csv.util.CsvReaderException;
import io.deephaven.csv.util.MutableBoolean;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 into CSV records without decoding it, a block of lines at a time. It takes only what {@link CsvScanner} would
 * cut in the same way, and stops before any other record.
 */
final class ByteScanner {
    private static final int BLOCK_BYTES = DelimitedCellGrabber.BUFFER_SIZE;
    // The tokenizer's "no escape", since no UTF-8 has this byte.
    private static final byte NO_ESCAPE = (byte) 0xff;
    private static final int DECLINED = -1;

    /** Lets one tokenizer, which has a large buffer, serve block after block. */
    private static final class Lines extends ByteArrayInputStream {
        Lines() {
            super(new byte[0]);
        }

        void goOnWith(byte[] lines) {
            buf = lines;
            pos = 0;
            count = lines.length;
        }
    }

    private final StrictDecoder source;
    private final byte quote;
    private final byte delimiter;
    private final String oneQuote;
    private final ByteSlice cell = new ByteSlice();
    private final MutableBoolean lastInRow = new MutableBoolean();
    private final MutableBoolean endOfInput = new MutableBoolean();
    private final Lines input = new Lines();
    private @Nullable DelimitedCellGrabber tokenizer;
    private @Nullable CellBlock current;
    private long lineNumber;
    private int nextNonAscii;

    ByteScanner(StrictDecoder source, char quote, char delimiter, long firstLine) {
        this.source = source;
        this.quote = (byte) quote;
        this.delimiter = (byte) delimiter;
        this.oneQuote = String.valueOf(quote);
        this.lineNumber = firstLine;
    }

    static boolean knows(CsvOptions options, char delimiter, boolean padded) {
        return !padded
                && delimiter < 0x80
                && options.quote() < 0x80
                && options.escape() == CsvOptions.NONE
                && options.comment() == CsvOptions.NONE;
    }

    /** Returns the line at which the source stands, once {@link #next} has returned null. */
    long lineNumber() {
        return lineNumber;
    }

    /** Returns the next record, or null if it is declined or there is none. */
    @Nullable
    Line next() throws IOException {
        Line line = current == null ? null : current.next();
        if (line == null) {
            current = new CellBlock(source.peekLines(BLOCK_BYTES), current);
            source.skipBytes(cut(current));
            line = current.next();
        }
        return line;
    }

    /** Adds the records at the start of a block's lines, and returns how many bytes they have. */
    private int cut(CellBlock block) {
        byte[] lines = block.utf8;
        input.goOnWith(lines);
        DelimitedCellGrabber cells = tokenizer != null
                ? tokenizer
                : new DelimitedCellGrabber(input, quote, NO_ESCAPE, delimiter, false, false);
        nextNonAscii = ByteWords.nextNonAscii(lines, 0, lines.length);
        int start = 0;
        for (int end; start < lines.length && (end = cutRecord(cells, block, start)) != DECLINED; ) {
            start = end;
        }
        tokenizer = start == lines.length ? cells : null;
        return start;
    }

    private int cutRecord(DelimitedCellGrabber cells, CellBlock block, int start) {
        byte[] text = block.utf8;
        int linesBefore = cells.physicalRowNum();
        int at = start;
        do {
            int end = grab(cells) ? addCell(block, at) : DECLINED;
            if (end == DECLINED) {
                return DECLINED;
            }
            at = end + 1;
        } while (!lastInRow.booleanValue());
        at += text[at - 1] == '\r' && text[at] == '\n' ? 1 : 0;
        block.endRecord(lineNumber, at);
        lineNumber += cells.physicalRowNum() - linesBefore == 1 ? 1 : lines(text, start, at);
        return at;
    }

    /** Within quotes, the tokenizer takes a line feed for the end of a CRLF even if text stands between the two. */
    private static int lines(byte[] text, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at++) {
            count += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n') ? 1 : 0;
        }
        return count;
    }

    private boolean grab(DelimitedCellGrabber cells) {
        try {
            cells.grabNext(cell, lastInRow, endOfInput);
            return !endOfInput.booleanValue();
        } catch (CsvReaderException | RuntimeException e) {
            // A quote is not closed within the block, or text follows it.
            return false;
        }
    }

    /** Finds the grabbed cell in the block, since the tokenizer tells neither where it was nor whether it had quotes. */
    private int addCell(CellBlock block, int start) {
        int end = start + cell.size();
        if (end > start && end <= nextNonAscii && block.utf8[start] != quote && block.utf8[end - 1] != quote) {
            block.add(start, end);
            return end;
        }
        return addUnusualCell(block, start);
    }

    private int addUnusualCell(CellBlock block, int start) {
        byte[] text = block.utf8;
        int quoted = text[start] == quote ? 1 : 0;
        int doubled = quoted == 0 ? 0 : quotesInCell();
        int from = start + quoted;
        int to = from + cell.size() + doubled;
        int end = to + quoted;
        if (end == start) {
            block.addDecoded(null);
            return end;
        } else if (nextNonAscii >= to && doubled == 0) {
            block.add(from, to);
        } else if (!addDecoded(block, from, to, doubled > 0)) {
            return DECLINED;
        }
        boolean spaceAfterQuote = text[end] != delimiter && text[end] != '\n' && text[end] != '\r';
        return spaceAfterQuote || (text[to - 1] == quote && to > from && followsQuote(block)) ? DECLINED : end;
    }

    private boolean addDecoded(CellBlock block, int from, int to, boolean hasDoubled) {
        String decoded = new String(block.utf8, from, to - from, UTF_8);
        if (hasDoubled) {
            block.addDecoded(decoded.replace(oneQuote + oneQuote, oneQuote));
        } else {
            block.add(from, to, decoded);
        }
        nextNonAscii = nextNonAscii < to ? ByteWords.nextNonAscii(block.utf8, to, block.utf8.length) : nextNonAscii;
        return decoded.indexOf('\ufffd') < 0;
    }

    /** Says whether the cell before the last has a quote, so that a separator may be missing between them. */
    private boolean followsQuote(CellBlock block) {
        String before = block.lastButOne();
        return before != null && before.contains(oneQuote);
    }

    private int quotesInCell() {
        byte[] bytes = cell.data();
        int count = 0;
        for (int at = cell.begin(); at < cell.end(); at++) {
            count += bytes[at] == quote ? 1 : 0;
        }
        return count;
    }
}
