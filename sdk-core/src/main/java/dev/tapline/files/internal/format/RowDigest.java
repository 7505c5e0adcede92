package dev.tapline.files.internal.format;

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
    private static final int BUFFER_CHARS = 1 << 11;
    private static final char NO_CELL = 0xFFFF;
    private static final char END_OF_ROW = 0xFFFE;

    private final Checksum checksum = new Checksum();
    // The checksum is of UTF-16.
    private final ByteBuffer bytes =
            ByteBuffer.allocate(Character.BYTES * BUFFER_CHARS).order(ByteOrder.LITTLE_ENDIAN);
    private final CharBuffer asChars = bytes.asCharBuffer();
    private final char[] chars = new char[BUFFER_CHARS];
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

    /** Adds records that are not the first. */
    void add(CellBlock.Run run) {
        for (int record = run.from(); record < run.to(); record++) {
            run.block().addTo(this, record);
            put(END_OF_ROW);
        }
        rows += run.to() - run.from();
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

    /** Adds some of a text's cells, between each two of which it has one character. */
    void addCells(String text, int[] starts, int[] ends, int first, int end) {
        int length = ends[end - 1] - starts[first];
        if (length >= BUFFER_CHARS) {
            for (int cell = first; cell < end; cell++) {
                addCell(text.substring(starts[cell], ends[cell]));
            }
            return;
        } else if (held + length >= BUFFER_CHARS) {
            flush();
        }
        text.getChars(starts[first], ends[end - 1], chars, held + 1);
        int shift = held - starts[first];
        for (int cell = first; cell < end; cell++) {
            chars[shift + starts[cell]] = (char) (ends[cell] - starts[cell]);
        }
        held += length + 1;
    }

    void addCell(@Nullable String cell) {
        put(cell == null ? NO_CELL : (char) cell.length());
        for (int from = 0, count; cell != null && from < cell.length(); from += count) {
            if (held == BUFFER_CHARS) {
                flush();
            }
            count = Math.min(cell.length() - from, BUFFER_CHARS - held);
            cell.getChars(from, from + count, chars, held);
            held += count;
        }
    }

    private void put(char value) {
        if (held == BUFFER_CHARS) {
            flush();
        }
        chars[held++] = value;
    }

    private void flush() {
        asChars.put(0, chars, 0, held);
        checksum.update(bytes.array(), 0, Character.BYTES * held);
        held = 0;
    }
}
