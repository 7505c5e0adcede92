package dev.tapline.files.internal.table;

import dev.tapline.data.internal.ByteWords;
import dev.tapline.files.internal.format.CsvFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * Finds where records start in CSV without cutting any, by following its quotes and counting its lines. It finds none below a
 * quote that breaks the rules, since only the parser knows what it makes of that.
 */
final class RecordStarts {
    private static final int BUFFER_BYTES = 1 << 18;

    record Start(long offset, long line) {}

    private enum Place {
        OUTSIDE,
        IN_QUOTES,
        AFTER_QUOTE,
        LOST
    }

    private final InputStream bytes;
    private final byte quote;
    private final byte delimiter;
    private final long fromLine;
    // The byte before the first that was fetched is kept in front of it.
    private final byte[] buffer = new byte[1 + BUFFER_BYTES];
    private long bufferOffset = -1;
    private int at = 1;
    private int end = 1;
    private long line = 1;
    private Place place = Place.OUTSIDE;

    RecordStarts(InputStream bytes, CsvFile.Quoting quoting) {
        this.bytes = bytes;
        this.quote = (byte) quoting.quote();
        this.delimiter = (byte) quoting.delimiter();
        this.fromLine = quoting.fromLine();
    }

    /** Returns the next start that follows a line feed at or past an offset. */
    Optional<Start> next(long least) throws IOException {
        while (place != Place.LOST && (at < end || fetch())) {
            if (passLine(least - bufferOffset)) {
                return Optional.of(new Start(bufferOffset + at, line));
            }
        }
        return Optional.empty();
    }

    /** Goes to the end of the buffer, unless it finds a start past a position in it. */
    private boolean passLine(long least) {
        while (at < end && place != Place.LOST) {
            if (place != Place.AFTER_QUOTE) {
                at = ByteWords.nextSpecial(buffer, at, end, '\r' + 1, quote, quote);
            }
            if (at < end && take(buffer[at - 1], buffer[at++]) && at > least) {
                return true;
            }
        }
        return false;
    }

    /** Says whether a record starts after the byte. */
    private boolean take(byte before, byte next) {
        if (next == '\r' || (next == '\n' && before != '\r')) {
            line++;
        }
        if (next == quote && line >= fromLine) {
            boolean opens = place == Place.AFTER_QUOTE || endsCell(before);
            place = place == Place.IN_QUOTES ? Place.AFTER_QUOTE : opens ? Place.IN_QUOTES : Place.OUTSIDE;
        } else if (place == Place.AFTER_QUOTE) {
            place = endsCell(next) ? Place.OUTSIDE : Place.LOST;
        }
        return next == '\n' && place == Place.OUTSIDE && line > fromLine;
    }

    private boolean endsCell(byte value) {
        return value == delimiter || value == '\n' || value == '\r';
    }

    private boolean fetch() throws IOException {
        buffer[0] = buffer[end - 1];
        bufferOffset += end - 1;
        at = 1;
        end = 1 + bytes.readNBytes(buffer, 1, BUFFER_BYTES);
        return end > 1;
    }
}
