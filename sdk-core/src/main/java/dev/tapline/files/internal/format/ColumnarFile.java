package dev.tapline.files.internal.format;

import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.spi.internal.ColumnBatcher;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that states its columns' types and keeps them apart, in groups of rows. Its rows are read as {@link Slice}s and
 * never as lines, and a column that is left out is neither fetched nor part of the file's digest.
 */
public abstract class ColumnarFile extends RecordFile {
    private static final int FIRST_ROWS = 8;

    /** Rows that can be read without the others, and the bytes that they take in the file. */
    public record RowGroup(long rows, long bytes) {}

    /** Why the cell at a position makes its row a bad record. */
    public record Fault(int position, String reason) {}

    /**
     * Consecutive rows.
     *
     * @param firstLine the number of the first in the file, from 1
     * @param vectors by position; null for a column that is left out
     * @param faults by row
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Slice(
            long firstLine, int rows, long bytes, @Nullable ColumnVector[] vectors, Map<Integer, Fault> faults) {}

    /** Reads one column of one row group from its start. */
    public interface Cursor {
        /**
         * Sets the first cells of a vector of the stated kind to the next values, and returns about how many bytes they
         * are. A value that the type cannot hold is set to null and reported with its row.
         */
        long read(ColumnVector into, int rows, ObjIntConsumer<String> faults) throws IOException;
    }

    private final Map<Integer, Column> readAs = new HashMap<>();
    private BitSet leftOut = new BitSet();
    private RowDigest digest = new RowDigest();
    private Map<Integer, Cursor> cursors = Map.of();
    private @Nullable ColumnVector[] vectors = {};
    private int firstGroup;
    private int nextGroup;
    private int endGroup = Integer.MAX_VALUE;
    private long nextRow;
    private long leftInGroup;
    private int rowsAtOnce = FIRST_ROWS;

    protected ColumnarFile(String name) {
        super(name);
    }

    public abstract List<RowGroup> rowGroups();

    /** Returns a {@link Checksum} of all that the file says about itself. */
    public abstract long footerChecksum();

    /** Fetches some columns of a row group, in place of the last one, and returns their cursors by position. */
    protected abstract Map<Integer, Cursor> fetch(int rowGroup, BitSet positions) throws IOException;

    /** Names by position the columns that are not to be read. Call it before reading. */
    public final void leaveOut(BitSet positions) {
        leftOut = positions.get(0, columns().size());
    }

    public final BitSet leftOut() {
        return leftOut;
    }

    /** Reads only the row groups from {@code first} to before {@code end}. Call it before reading. */
    public final void keepTo(int first, int end) {
        firstGroup = first;
        nextGroup = first;
        endGroup = end;
        nextRow = rowGroups().stream().limit(first).mapToLong(RowGroup::rows).sum();
    }

    public final boolean isReadFromStart() {
        return firstGroup == 0;
    }

    /** Makes a column's vectors belong to a column that holds every value of the stated type, and is of its kind. */
    public final void readAs(int position, Column column) {
        readAs.put(position, column);
        vectors = new ColumnVector[0];
    }

    @Override
    public final boolean hasRows() {
        return rowGroups().stream().anyMatch(group -> group.rows() > 0);
    }

    @Override
    public final void start(RowDigest ofFile) {
        digest = ofFile;
    }

    @Override
    public final void skip(ContentDigest earlier) throws IOException {
        passOver(earlier.rows() - digest.rows());
    }

    @Override
    public final boolean passOver(long rows) throws IOException {
        long left = rows;
        for (Slice slice; left > 0 && (slice = nextSlice(left)) != null; ) {
            left -= slice.rows();
        }
        return left <= 0;
    }

    @Override
    protected final @Nullable Line read() {
        throw new IllegalStateException("A columnar file has no lines");
    }

    /** Returns at most so many of the next rows, and no more than make a batch; or null at the end. */
    public final @Nullable Slice nextSlice(long most) throws IOException {
        if (leftInGroup == 0 && !fetchNextGroup()) {
            return null;
        }
        int capacity = ColumnBatcher.capacity(cursors.size());
        int rows = (int) Math.min(Math.min(most, leftInGroup), Math.min(rowsAtOnce, capacity));
        @Nullable ColumnVector[] filled = new ColumnVector[columns().size()];
        Map<Integer, Fault> faults = new HashMap<>();
        long bytes = 0;
        for (Map.Entry<Integer, Cursor> cursor : cursors.entrySet()) {
            int position = cursor.getKey();
            ColumnVector vector = emptyVector(position, capacity);
            bytes += cursor.getValue()
                    .read(vector, rows, (reason, row) -> faults.putIfAbsent(row, new Fault(position, reason)));
            filled[position] = vector;
        }
        Slice slice = new Slice(nextRow + 1, rows, bytes, filled, faults);
        if (nextRow == 0) {
            digest.addHeader(columns());
        }
        digest.add(slice);
        vectors = filled;
        nextRow += rows;
        leftInGroup -= rows;
        // A dictionary can make long values of very few bytes, so only reading tells how many rows fill a batch.
        rowsAtOnce = (int) Math.max(1, Math.min(8L * rowsAtOnce, rows * ColumnBatcher.MOST_BYTES / Math.max(1, bytes)));
        return slice;
    }

    private boolean fetchNextGroup() throws IOException {
        List<RowGroup> groups = rowGroups();
        cursors = Map.of();
        for (; leftInGroup == 0 && nextGroup < Math.min(endGroup, groups.size()); nextGroup++) {
            leftInGroup = groups.get(nextGroup).rows();
        }
        BitSet positions = new BitSet();
        positions.set(0, columns().size());
        positions.andNot(leftOut);
        if (leftInGroup > 0 && !positions.isEmpty()) {
            cursors = fetch(nextGroup - 1, positions);
        }
        return leftInGroup > 0;
    }

    private ColumnVector emptyVector(int position, int capacity) {
        ColumnVector last = position < vectors.length ? vectors[position] : null;
        if (last != null) {
            return last.successor();
        }
        Column own = Column.of(columns().get(position), statedType(position).orElse(Type.TEXT));
        return new ColumnVector(readAs.getOrDefault(position, own), capacity);
    }
}
