package dev.tapline.files.internal.format;

import dev.tapline.data.internal.ByteWords;
import dev.tapline.files.internal.store.Checksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running checksum of a file's records, good and bad. It shows that a new version starts with the rows of an old one,
 * whatever has become of their line ends, their compression or the totals below them. Ledgers depend on its value.
 */
public final class RowDigest {
    private static final int BUFFER_BYTES = 1 << 12;
    private static final char NO_CELL = 0xFFFF;
    private static final char END_OF_ROW = 0xFFFE;

    private final Checksum checksum = new Checksum();
    // The checksum is of UTF-16. Past its limit, the buffer has room for the eight characters of one step.
    private final ByteBuffer chars =
            ByteBuffer.allocate(BUFFER_BYTES + 2 * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final CharBuffer asChars = chars.asCharBuffer();
    private final char[] piece = new char[BUFFER_BYTES / Character.BYTES];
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

    /** Adds a cell as {@link #addCell} would add its text, eight bytes at a time. */
    void addAscii(ByteWords text, int from, int to) {
        put((char) (to - from));
        for (int at = from; at < to; at += Long.BYTES) {
            if (held >= BUFFER_BYTES) {
                flush();
            }
            long eight = text.at(at);
            chars.putLong(held, widened(eight)).putLong(held + Long.BYTES, widened(eight >>> Integer.SIZE));
            held += Character.BYTES * Math.min(Long.BYTES, to - at);
        }
    }

    /** Makes four characters of the lower four bytes. */
    private static long widened(long bytes) {
        long pairs = (bytes & 0xFFFF) | (bytes & 0xFFFF0000L) << Character.SIZE;
        return (pairs | pairs << Byte.SIZE) & 0x00FF00FF00FF00FFL;
    }

    void addCell(@Nullable String cell) {
        put(cell == null ? NO_CELL : (char) cell.length());
        for (int from = 0, count; cell != null && from < cell.length(); from += count) {
            if (held >= BUFFER_BYTES) {
                flush();
            }
            count = Math.min(cell.length() - from, (BUFFER_BYTES - held) / Character.BYTES);
            cell.getChars(from, from + count, piece, 0);
            asChars.put(held / Character.BYTES, piece, 0, count);
            held += Character.BYTES * count;
        }
    }

    private void put(char value) {
        if (held >= BUFFER_BYTES) {
            flush();
        }
        chars.putChar(held, value);
        held += Character.BYTES;
    }

    private void flush() {
        checksum.update(chars.array(), 0, held);
        held = 0;
    }
}
