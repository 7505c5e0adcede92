package dev.tapline.files.internal.format;

import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;

/**
 * Text that can be read again from the last point released. It refuses to hold much more than one record may have, which
 * bounds the memory of whatever parses it. Positions count characters from the start.
 */
public final class TextWindow extends Reader {
    /** How much more than a record is held, for the record before it and a parser's read-ahead. */
    static final int SLACK = 1 << 16;

    private static final int CAPACITY = Limits.RECORD_SIZE + 2 * SLACK;

    /** A record is past {@link Limits#RECORD_SIZE}. */
    public static final class TooLong extends IOException {}

    /** A line has bytes that are no text in the file's encoding. */
    public static final class NotText extends IOException {
        public final long line;

        public NotText(long line) {
            this.line = line;
        }
    }

    private final Reader source;
    private char[] held = new char[1 << 13];
    private long start;
    private long released;
    private long releasedLine = 1;
    private int next;
    private int end;

    public TextWindow(Reader source) {
        this.source = source;
    }

    long position() {
        return start + next;
    }

    /** Gives up the text before a position, which is in the given line. */
    void release(long position, long line) {
        released = position;
        releasedLine = line;
    }

    void seek(long position) {
        next = (int) (position - start);
    }

    String slice(long from, long to) {
        return new String(held, (int) (from - start), (int) (to - from));
    }

    /** Returns the next characters, fewer only at the end, and stays where it is. */
    public String peek(int length) throws IOException {
        boolean more = true;
        while (more && end - next < length) {
            more = fill();
        }
        return new String(held, next, Math.min(length, end - next));
    }

    /** Returns the source if it has the text as UTF-8. */
    Optional<StrictDecoder> utf8Source() {
        return source instanceof StrictDecoder decoder && decoder.isUtf8() ? Optional.of(decoder) : Optional.empty();
    }

    /** Drops the text that is held from here on, and returns it. Reading goes on with what the source gives next. */
    String dropRest() {
        String rest = new String(held, next, end - next);
        end = next;
        return rest;
    }

    boolean atEnd() throws IOException {
        return next == end && !fill();
    }

    /** Returns the text up to the next line end of any kind, and moves past that. */
    String line() throws IOException {
        long from = position();
        while (!atEnd() && held[next] != '\n' && held[next] != '\r') {
            next++;
        }
        if (position() - from > Limits.RECORD_SIZE) {
            throw new TooLong();
        }
        String line = slice(from, position());
        if (!atEnd() && held[next++] == '\r' && !atEnd() && held[next] == '\n') {
            next++;
        }
        return line;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (atEnd()) {
            return -1;
        }
        int count = Math.min(length, end - next);
        System.arraycopy(held, next, buffer, offset, count);
        next += count;
        return count;
    }

    /** Leaves the source open, for whoever opened it to close. */
    @Override
    public void close() {}

    private boolean fill() throws IOException {
        if (end == held.length) {
            makeRoom();
        }
        try {
            int count = source.read(held, end, held.length - end);
            end += Math.max(count, 0);
            return count >= 0;
        } catch (CharacterCodingException e) {
            throw new NotText(
                    releasedLine + (slice(released, start + end) + "?").lines().count() - 1);
        }
    }

    private void makeRoom() throws TooLong {
        int dropped = (int) (released - start);
        int kept = end - dropped;
        if (kept == CAPACITY) {
            throw new TooLong();
        }
        boolean grows = kept > held.length / 2 && held.length < CAPACITY;
        char[] room = grows ? new char[Math.min(2 * held.length, CAPACITY)] : held;
        System.arraycopy(held, dropped, room, 0, kept);
        held = room;
        start += dropped;
        next -= dropped;
        end = kept;
    }
}
