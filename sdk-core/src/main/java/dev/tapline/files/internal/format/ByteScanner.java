package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deephaven.csv.containers.ByteSlice;
import io.deephaven.csv.reading.cells.DelimitedCellGrabber;
import io.deephaven.csv.util.CsvReaderException;
import io.deephaven.csv.util.MutableBoolean;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

    private final StrictDecoder source;
    private final byte quote;
    private final byte delimiter;
    private final String oneQuote;
    private final ByteSlice cell = new ByteSlice();
    private final MutableBoolean lastInRow = new MutableBoolean();
    private final MutableBoolean endOfInput = new MutableBoolean();
    private final List<Line> records = new ArrayList<>();
    private int taken;
    private long lineNumber;
    private int cellsInBlock;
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
        if (taken == records.size()) {
            records.clear();
            taken = 0;
            source.skipBytes(cut(source.peekLines(BLOCK_BYTES)));
        }
        return records.isEmpty() ? null : records.get(taken++);
    }

    /** Adds the records at the start of some lines, and returns how many bytes they have. */
    private int cut(byte[] lines) {
        DelimitedCellGrabber tokenizer =
                new DelimitedCellGrabber(new ByteArrayInputStream(lines), quote, NO_ESCAPE, delimiter, false, false);
        CellBlock block = new CellBlock(lines, cellsInBlock + cellsInBlock / 8);
        nextNonAscii = block.words.nextNonAscii(0, lines.length);
        int start = 0;
        for (int end; start < lines.length && (end = cutRecord(tokenizer, block, start)) != DECLINED; ) {
            start = end;
        }
        cellsInBlock = block.size();
        return start;
    }

    private int cutRecord(DelimitedCellGrabber tokenizer, CellBlock block, int start) {
        byte[] text = block.utf8;
        int firstCell = block.size();
        int linesBefore = tokenizer.physicalRowNum();
        int at = start;
        do {
            int end = grab(tokenizer) ? addCell(block, at, firstCell) : DECLINED;
            if (end == DECLINED) {
                return DECLINED;
            }
            at = end + 1;
        } while (!lastInRow.booleanValue());
        at += text[at - 1] == '\r' && text[at] == '\n' ? 1 : 0;
        records.add(new Line(lineNumber, at - start, block, firstCell));
        lineNumber += tokenizer.physicalRowNum() - linesBefore == 1 ? 1 : lines(text, start, at);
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

    private boolean grab(DelimitedCellGrabber tokenizer) {
        try {
            tokenizer.grabNext(cell, lastInRow, endOfInput);
            return !endOfInput.booleanValue();
        } catch (CsvReaderException | RuntimeException e) {
            // A quote is not closed within the block, or text follows it.
            return false;
        }
    }

    /** Finds the grabbed cell in the block, since the tokenizer tells neither where it was nor whether it had quotes. */
    private int addCell(CellBlock block, int start, int firstCell) {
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
        return spaceAfterQuote || (text[to - 1] == quote && to > from && followsQuote(block, firstCell))
                ? DECLINED
                : end;
    }

    private boolean addDecoded(CellBlock block, int from, int to, boolean hasDoubled) {
        String decoded = new String(block.utf8, from, to - from, UTF_8);
        if (hasDoubled) {
            block.addDecoded(decoded.replace(oneQuote + oneQuote, oneQuote));
        } else {
            block.add(from, to, decoded);
        }
        nextNonAscii = nextNonAscii < to ? block.words.nextNonAscii(to, block.utf8.length) : nextNonAscii;
        return decoded.indexOf('\ufffd') < 0;
    }

    /** Says whether the cell before the last has a quote, so that a separator may be missing between them. */
    private boolean followsQuote(CellBlock block, int firstCell) {
        String before = block.size() - 2 < firstCell ? null : block.text(block.size() - 2);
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
