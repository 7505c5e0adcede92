package dev.tapline.export.internal;

import static dev.tapline.internal.io.TemporaryFiles.onDisk;

import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.io.TemporaryFiles;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/**
 * Rows of one schema in a temporary file, in groups that can each be read back in order. A group is a chain of blocks, each
 * of which names the one before, so that memory does not grow with the rows.
 */
public final class RowSpool implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int BATCH_ROWS = 4_096;
    /** Where the block before starts, and how many rows and bytes follow. */
    private static final int HEADER_BYTES = Long.BYTES + 2 * Integer.BYTES;

    private static final long NO_BLOCK = -1;
    private static final byte ABSENT = 0;
    private static final byte NULL = 1;
    private static final byte PACKED = 2;
    private static final byte BOXED = 3;

    /** The rows that were added under it. */
    public static final class Group {
        private long lastBlock = NO_BLOCK;
    }

    private record Block(long start, int rows, int bytes) {}

    private final Schema schema;
    private final FileChannel file = onDisk(() -> TemporaryFiles.open(""));
    private ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private long flushed;

    public RowSpool(Schema schema) {
        this.schema = schema;
    }

    /** Returns the bytes that all the groups take. */
    public long size() {
        return flushed + buffer.position();
    }

    public void add(Group group, ColumnVector[] vectors, int[] rows) {
        int start = room(HEADER_BYTES).position();
        buffer.putLong(group.lastBlock).putInt(rows.length).putInt(0);
        for (ColumnVector vector : vectors) {
            for (int row : rows) {
                put(vector, row);
            }
        }
        buffer.putInt(start + HEADER_BYTES - Integer.BYTES, buffer.position() - start - HEADER_BYTES);
        group.lastBlock = flushed + start;
        if (buffer.position() >= BUFFER_BYTES / 2) {
            flush();
        }
    }

    /** Hands over a group's rows, with its small blocks joined into batches of the usual size. */
    public void read(Group group, Consumer<Batch> reader) {
        flush();
        Deque<Block> blocks = new ArrayDeque<>();
        for (long at = group.lastBlock; at != NO_BLOCK; ) {
            ByteBuffer header = read(at, HEADER_BYTES);
            long before = header.getLong();
            blocks.push(new Block(at + HEADER_BYTES, header.getInt(), header.getInt()));
            at = before;
        }
        while (!blocks.isEmpty()) {
            List<Block> joined = new ArrayList<>();
            int rows = 0;
            for (long bytes = 0; !blocks.isEmpty() && rows < BATCH_ROWS && bytes < BATCH_BYTES; ) {
                Block block = blocks.pop();
                joined.add(block);
                rows += block.rows();
                bytes += block.bytes();
            }
            reader.accept(batch(joined, rows));
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    private Batch batch(List<Block> blocks, int rows) {
        ColumnVector[] vectors = schema.columns().stream()
                .map(column -> new ColumnVector(column, rows))
                .toArray(ColumnVector[]::new);
        int first = 0;
        for (Block block : blocks) {
            ByteBuffer cells = read(block.start(), block.bytes());
            for (ColumnVector vector : vectors) {
                for (int row = first; row < first + block.rows(); row++) {
                    take(cells, vector, row);
                }
            }
            first += block.rows();
        }
        return Batch.of(schema, new Columns(schema, vectors, new long[rows], new BitSet()));
    }

    private void put(ColumnVector vector, int row) {
        if (!vector.hasValue(row)) {
            room(1).put(vector.isAbsent(row) ? ABSENT : NULL);
        } else if (!vector.isPacked(row)) {
            // As chars, since it may have half of a surrogate pair.
            Object value = vector.value(row);
            String text = value instanceof BigDecimal ? value.toString() : Values.text(value);
            room(1 + Integer.BYTES + 2 * text.length()).put(BOXED).putInt(text.length());
            buffer.asCharBuffer().put(text);
            buffer.position(buffer.position() + 2 * text.length());
        } else if (vector.kind() == Type.Kind.TEXT) {
            int length = vector.detail(row);
            room(1 + Integer.BYTES + length)
                    .put(PACKED)
                    .putInt(length)
                    .put(vector.utf8(), (int) vector.number(row), length);
        } else {
            room(1 + Long.BYTES + Integer.BYTES).put(PACKED).putLong(vector.number(row));
            if (hasDetail(vector)) {
                buffer.putInt(vector.detail(row));
            }
        }
    }

    private static void take(ByteBuffer cells, ColumnVector into, int row) {
        byte state = cells.get();
        if (state == NULL) {
            into.set(row, null);
        } else if (state == BOXED) {
            int length = cells.getInt();
            into.set(
                    row,
                    unspelled(into.kind(), cells.asCharBuffer().limit(length).toString()));
            cells.position(cells.position() + 2 * length);
        } else if (state == PACKED && into.kind() == Type.Kind.TEXT) {
            byte[] text = new byte[cells.getInt()];
            cells.get(text);
            into.setUtf8(row, text);
        } else if (state == PACKED && hasDetail(into)) {
            into.setNumber(row, cells.getLong(), cells.getInt());
        } else if (state == PACKED) {
            into.setNumber(row, cells.getLong());
        }
    }

    private static Object unspelled(Type.Kind kind, String text) {
        return switch (kind) {
            case DECIMAL -> new BigDecimal(text);
            case BINARY -> HexFormat.of().parseHex(text);
            case JSON -> Json.parse(text);
            default -> text;
        };
    }

    private static boolean hasDetail(ColumnVector vector) {
        return vector.kind() == Type.Kind.DECIMAL || vector.kind() == Type.Kind.TIMESTAMP;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), buffer.position() + bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private void flush() {
        for (buffer.flip(); buffer.hasRemaining(); ) {
            flushed += onDisk(() -> file.write(buffer, flushed));
        }
        // Hundreds of streams may each have a spool.
        buffer = buffer.capacity() > BUFFER_BYTES ? ByteBuffer.allocate(BUFFER_BYTES) : buffer.clear();
    }

    private ByteBuffer read(long start, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        return onDisk(() -> {
            IOUtils.readFully(file.position(start), bytes);
            return bytes.flip();
        });
    }
}
