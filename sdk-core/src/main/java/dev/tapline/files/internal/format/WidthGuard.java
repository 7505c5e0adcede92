package dev.tapline.files.internal.format;

import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.Reader;

/**
 * What the CSV parser reads through. The parser keeps an object for each cell, so a record of millions would fill the heap
 * long before it was too long. Only a record that is already very long is looked at, which costs the others nothing.
 */
final class WidthGuard extends Reader {
    /** More than the limit on columns, since spreadsheets pad rows with empty cells. */
    static final int MOST_CELLS = 10 * Limits.COLUMNS;

    private static final int UNWATCHED_CHARS = 1 << 20;

    /** A record has more than {@link #MOST_CELLS}. */
    static final class TooWide extends IOException {}

    private enum Place {
        CELL_START,
        UNQUOTED,
        QUOTED,
        AFTER_QUOTE
    }

    private final TextWindow text;
    private final CsvOptions options;
    private final char delimiter;
    private final boolean padded;
    private long start;
    private long scanned;
    private Place place = Place.CELL_START;
    private boolean escaped;
    private int cells;

    WidthGuard(TextWindow text, CsvOptions options, char delimiter, boolean padded) {
        this.text = text;
        this.options = options;
        this.delimiter = delimiter;
        this.padded = padded;
    }

    /** Counts afresh from the start of a record, which the text still holds. */
    void startAt(long position) {
        start = position;
        scanned = position;
        place = Place.CELL_START;
        escaped = false;
        cells = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (text.position() - start > UNWATCHED_CHARS) {
            text.slice(scanned, text.position()).chars().forEach(this::pass);
            scanned = text.position();
            if (cells > MOST_CELLS) {
                throw new TooWide();
            }
        }
        return text.read(buffer, offset, length);
    }

    @Override
    public void close() {}

    private void pass(int c) {
        if (escaped || c == options.escape()) {
            escaped = !escaped;
        } else if (place == Place.QUOTED) {
            place = c == options.quote() ? Place.AFTER_QUOTE : place;
        } else if (c == delimiter || c == '\n' || c == '\r') {
            cells = c == delimiter ? cells + 1 : 0;
            place = Place.CELL_START;
        } else if (!(padded && Character.isWhitespace(c))) {
            place = c == options.quote() && place != Place.UNQUOTED ? Place.QUOTED : Place.UNQUOTED;
        }
    }
}
