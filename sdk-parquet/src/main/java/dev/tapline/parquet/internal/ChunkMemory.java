package dev.tapline.parquet.internal;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.io.TemporaryFiles;
import dev.tapline.internal.threads.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the column chunks of the row group that is being read, which parquet-java fetches whole, and its largest pages. Past a share of the heap they
 * go to a mapped temporary file, so that a file's writer does not decide how much heap its reader needs.
 */
final class ChunkMemory implements ByteBufferAllocator, Closeable {
    /** The most bytes that are asked for at once, and so fetched in one request. */
    static final int PIECE_BYTES = 4 << 20;

    private static final long HEAP_BYTES =
            Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors();

    // A process may have only so many mappings.
    private static final int LEAST_MAPPED_BYTES = 1 << 16;

    private final long heapBytes;
    private @Nullable FileChannel file;
    private long onHeap;
    private long inFile;

    ChunkMemory() {
        this(HEAP_BYTES);
    }

    ChunkMemory(long heapBytes) {
        this.heapBytes = heapBytes;
    }

    /** Takes back all that has been handed out. */
    void reset() {
        onHeap = 0;
        inFile = 0;
    }

    /** Counts so many bytes against the heap's share, if there is room for them. */
    boolean takeFromHeap(long size) {
        boolean fits = size < LEAST_MAPPED_BYTES || onHeap + size <= heapBytes;
        onHeap += fits ? size : 0;
        return fits;
    }

    @Override
    public ByteBuffer allocate(int size) {
        return takeFromHeap(size) ? ByteBuffer.allocate(size) : map(size);
    }

    @Override
    public void release(ByteBuffer buffer) {}

    @Override
    public boolean isDirect() {
        return false;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    ByteBuffer map(int size) {
        try {
            FileChannel open = file == null ? TemporaryFiles.open("") : file;
            file = open;
            // A full disk is an exception here, and would be a signal once the file is mapped.
            for (byte[] zeros = new byte[LEAST_MAPPED_BYTES]; open.position() < inFile + size; ) {
                TemporaryFiles.writer(open).write(zeros);
            }
            inFile += size;
            return open.map(FileChannel.MapMode.READ_WRITE, inFile - size, size);
        } catch (ClosedByInterruptException e) {
            throw Threads.cancelled();
        } catch (IOException e) {
            throw new TaplineException("Cannot keep a large row group in the temporary folder: " + e, e);
        }
    }
}
