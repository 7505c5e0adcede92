package dev.tapline.parquet.internal;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.io.TemporaryFiles;
import dev.tapline.internal.threads.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the column chunks of the row group that is being read, which parquet-java fetches whole. Past a share of the heap they
 * go to a mapped temporary file, so that a file's writer does not decide how much heap its reader needs.
 */
final class ChunkMemory implements ByteBufferAllocator, Closeable {
    /** The most bytes that are asked for at once, and so fetched in one request. */
    static final int PIECE_BYTES = 4 << 20;

    private static final long HEAP_BYTES =
            Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors();

    private final long heapBytes;
    private final List<ByteBuffer> mapped = new ArrayList<>();
    private @Nullable FileChannel file;
    private long onHeap;
    private int piece;
    private int usedOfPiece;

    ChunkMemory() {
        this(HEAP_BYTES);
    }

    ChunkMemory(long heapBytes) {
        this.heapBytes = heapBytes;
    }

    /** Takes back all that has been handed out. */
    void reset() {
        onHeap = 0;
        piece = 0;
        usedOfPiece = 0;
    }

    @Override
    public ByteBuffer allocate(int size) {
        if (onHeap + size <= heapBytes || size > PIECE_BYTES) {
            onHeap += size;
            return ByteBuffer.allocate(size);
        }
        if (size > PIECE_BYTES - usedOfPiece) {
            piece++;
            usedOfPiece = 0;
        }
        if (piece == mapped.size()) {
            mapped.add(mapPiece());
        }
        usedOfPiece += size;
        return mapped.get(piece).slice(usedOfPiece - size, size);
    }

    @Override
    public void release(ByteBuffer buffer) {}

    @Override
    public boolean isDirect() {
        return false;
    }

    @Override
    public void close() throws IOException {
        mapped.clear();
        if (file != null) {
            file.close();
        }
    }

    private ByteBuffer mapPiece() {
        try {
            FileChannel open = file == null ? TemporaryFiles.open("") : file;
            file = open;
            // A full disk is an exception here, and would be a signal once the piece is mapped.
            TemporaryFiles.writer(open).write(new byte[PIECE_BYTES]);
            return open.map(FileChannel.MapMode.READ_WRITE, (long) piece * PIECE_BYTES, PIECE_BYTES);
        } catch (ClosedByInterruptException e) {
            throw Threads.cancelled();
        } catch (IOException e) {
            throw new TaplineException("Cannot keep a large row group in the temporary folder: " + e, e);
        }
    }
}
