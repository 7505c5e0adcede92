package dev.tapline.files.internal.format;

import dev.tapline.files.internal.store.Checksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running checksum of a file's records, good and bad. It shows that a new version starts with the rows of an old one,
 * whatever has become of their line ends, their compression or the totals below them. Ledgers depend on its value.
 */
public final class RowDigest {
    private static final int BUFFER_CHARS = 1 << 10;
    private static final char NO_CELL = 0xFFFF;
    private static final char END_OF_ROW = 0xFFFE;

    private final Checksum checksum = new Checksum();
    private final char[] chars = new char[BUFFER_CHARS];
    private final ByteBuffer bytes = ByteBuffer.allocate(2 * BUFFER_CHARS).order(ByteOrder.LITTLE_ENDIAN);
    private int held;
    private long rows;
    private long sum;
    private int firstRow;

    void addHeader(List<String> columns) {
        columns.forEach(this::addCell);
        put(END_OF_ROW);
    }

    public void add(Line line) {
        if (line.json != null) {
            addCell(line.json);
        } else {
            line.addCellsTo(this);
        }
        put(END_OF_ROW);
        if (++rows == 1) {
            firstRow = Long.hashCode(value());
        }
    }

    /** Adds up the rows' hashes, so that the digests of a file's parts add up to that of the whole. */
    void add(ColumnarFile.Slice slice) {
        long[] hashes = SliceHashes.of(slice);
        if (rows == 0) {
            firstRow = Long.hashCode(value() + hashes[0]);
        }
        for (long hash : hashes) {
            sum += hash;
        }
        rows += hashes.length;
    }

    public long rows() {
        return rows;
    }

    /** Returns a short checksum of the header and the first record. */
    public int firstRow() {
        return firstRow;
    }

    /** Returns how many bytes have gone into the checksum, which is none for a columnar file. */
    public long size() {
        flush();
        return checksum.size();
    }

    public long value() {
        flush();
        return checksum.getValue() + sum;
    }

    /** Adds a cell as {@link #addCell} would add its text. */
    void addAscii(byte[] text, int from, int to) {
        put((char) (to - from));
        for (int at = from; at < to; ) {
            if (held == BUFFER_CHARS) {
                flush();
            }
            int count = Math.min(to - at, BUFFER_CHARS - held);
            for (int i = 0; i < count; i++) {
                chars[held + i] = (char) text[at + i];
            }
            held += count;
            at += count;
        }
    }

    void addCell(@Nullable String cell) {
        if (cell == null) {
            put(NO_CELL);
            return;
        }
        int length = cell.length();
        put((char) length);
        int from = 0;
        while (length - from > BUFFER_CHARS - held) {
            int to = from + BUFFER_CHARS - held;
            cell.getChars(from, to, chars, held);
            held = BUFFER_CHARS;
            flush();
            from = to;
        }
        cell.getChars(from, length, chars, held);
        held += length - from;
    }

    private void put(char value) {
        if (held == BUFFER_CHARS) {
            flush();
        }
        chars[held++] = value;
    }

    private void flush() {
        bytes.asCharBuffer().put(chars, 0, held);
        checksum.update(bytes.array(), 0, 2 * held);
        held = 0;
    }
}
