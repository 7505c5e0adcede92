package dev.tapline.singer.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Cuts a stream into lines of bytes without copying them. The last line need not end in a line break. */
public final class Lines {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxNumberLength(Limits.NUMBER_DIGITS)
                    .maxStringLength(Limits.RECORD_SIZE)
                    .maxNameLength(Limits.RECORD_SIZE)
                    .build())
            .build();

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private final InputStream in;
    private final String source;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private int next;
    private int filled;
    private long number;

    public Lines(InputStream in, String source) {
        this.in = in;
        this.source = source;
    }

    /** Moves to the next line, and returns false at the end of the stream. */
    public boolean advance() throws IOException {
        number++;
        start = next;
        int scanned = start;
        while (true) {
            end = lineEnd(scanned);
            if (end >= 0) {
                next = end + 1;
                return true;
            }
            makeRoom();
            scanned = filled;
            int read = in.read(buffer, filled, buffer.length - filled);
            if (read < 0) {
                end = filled;
                next = filled;
                return end > start;
            }
            filled += read;
        }
    }

    /** Says whether another whole line has arrived already. */
    public boolean hasBufferedLine() {
        return lineEnd(next) >= 0;
    }

    /** Returns where the next line feed is, or -1. It skips eight bytes at a time, by the usual test for a zero byte. */
    private int lineEnd(int from) {
        int at = from;
        for (; at + Long.BYTES <= filled; at += Long.BYTES) {
            long word = (long) WORDS.get(buffer, at) ^ (ONES * '\n');
            if (((word - ONES) & ~word & (ONES << 7)) != 0) {
                break;
            }
        }
        while (at < filled && buffer[at] != '\n') {
            at++;
        }
        return at < filled ? at : -1;
    }

    /** Returns a parser of the line from this offset on. */
    JsonParser parser(int offset) throws IOException {
        if (number == 1
                && length() > 1
                && (buffer[start] == (byte) 0xFF
                        || buffer[start] == (byte) 0xFE
                        || buffer[start] == 0
                        || buffer[start + 1] == 0)) {
            throw new DataException("it is UTF-16 or binary, and Singer messages must be UTF-8 text");
        }
        return JSON.createParser(buffer, start + offset, length() - offset);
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
