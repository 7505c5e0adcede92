package dev.tapline.singer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.ByteWords;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into lines of bytes without copying them. The last line need not end in a line break. */
public final class Lines {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxNumberLength(Limits.NUMBER_DIGITS)
                    .maxStringLength(Limits.RECORD_SIZE)
                    .maxNameLength(Limits.RECORD_SIZE)
                    .build())
            .build();

    private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);
    private static final int BYTES_A_PARSER = 1 << 20;

    /** The rest of the line, after which the parser finds its input at an end. */
    private final class Feed extends InputStream {
        int at;
        int given;
        int brace;

        @Override
        public int read(byte[] into, int offset, int most) {
            int count = Math.min(most, end - at);
            System.arraycopy(buffer, at, into, offset, count);
            if (at == brace) {
                into[offset] = '{';
            }
            at += count;
            given += count;
            return count > 0 ? count : -1;
        }

        @Override
        public int read() {
            throw new UnsupportedOperationException();
        }
    }

    private final InputStream in;
    private final String source;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private int next;
    private int filled;
    private long number;
    // A parser costs as much to make as several fields do to read, so one is fed line after line.
    private final Feed feed = new Feed();
    private @Nullable JsonParser parser;
    private int nextEnd = -1;

    public Lines(InputStream in, String source) {
        this.in = in;
        this.source = source;
    }

    /** Moves to the next line, and returns false at the end of the stream. */
    public boolean advance() throws IOException {
        number++;
        start = next;
        end = nextEnd;
        while (end < 0) {
            makeRoom();
            int scanned = filled;
            int read = in.read(buffer, filled, buffer.length - filled);
            if (read < 0) {
                end = filled;
                next = filled;
                return end > start;
            }
            filled += read;
            end = lineEnd(scanned);
        }
        next = end + 1;
        nextEnd = lineEnd(next);
        return true;
    }

    /** Says whether another whole line has arrived already. */
    public boolean hasBufferedLine() {
        return nextEnd >= 0;
    }

    /** Returns where the next line feed is, or -1. It skips eight bytes at a time, by the usual test for a zero byte. */
    private int lineEnd(int from) {
        int at = ByteWords.next(buffer, from, filled, (byte) '\n');
        return at < filled ? at : -1;
    }

    /** Returns a parser of the line. To use it for the next line too, read one object and see that it {@link #isAtEnd}. */
    JsonParser parser() throws IOException {
        if (number == 1
                && length() > 1
                && (buffer[start] == (byte) 0xFF
                        || buffer[start] == (byte) 0xFE
                        || buffer[start] == 0
                        || buffer[start + 1] == 0)) {
            throw new DataException("it is UTF-16 or binary, and Singer messages must be UTF-8 text");
        }
        return parser(startsWith(BYTE_ORDER_MARK) ? start + BYTE_ORDER_MARK.length : start, false);
    }

    /** Returns a parser of an object that starts at a place in the buffer, whatever stands there in place of its brace. */
    JsonParser parserFrom(int place) throws IOException {
        return parser(place, true);
    }

    private JsonParser parser(int place, boolean braced) throws IOException {
        feed.at = place;
        feed.brace = braced ? place : -1;
        if (parser == null || parser.isClosed()) {
            feed.given = 0;
            parser = JSON.createParser(feed);
        }
        return parser;
    }

    /** Returns the place in the buffer of the parser's token. */
    int place(JsonParser parser) {
        return feed.at - feed.given + (int) parser.currentTokenLocation().getByteOffset();
    }

    boolean startsWith(byte[] head) {
        return length() >= head.length && Arrays.equals(buffer, start, start + head.length, head, 0, head.length);
    }

    /** Returns the line up to a place in the buffer. */
    byte[] upTo(int place) {
        return Arrays.copyOfRange(buffer, start, place);
    }

    /** Says whether the object that the parser has read has nothing after it. */
    boolean isAtEnd(JsonParser parser) throws IOException {
        int at = place(parser) + 1;
        if (feed.given > BYTES_A_PARSER) {
            // It holds its longest text, and every name that it has met.
            parser.close();
        }
        while (at < end && (buffer[at] == '\r' || buffer[at] == ' ' || buffer[at] == '\t')) {
            at++;
        }
        return at == end;
    }

    public Json json() {
        return Json.parse(buffer, start, length());
    }

    /** Names the stream in messages. */
    String source() {
        return source;
    }

    byte[] buffer() {
        return buffer;
    }

    int start() {
        return start;
    }

    int length() {
        return end - start;
    }

    long number() {
        return number;
    }

    private void makeRoom() {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, filled - start);
            filled -= start;
            start = 0;
        } else if (filled > Limits.RECORD_SIZE) {
            throw new DataException("it is past the limit of " + Limits.RECORD_SIZE + " bytes in a line");
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * buffer.length, Limits.RECORD_SIZE + 1));
        }
    }
}
