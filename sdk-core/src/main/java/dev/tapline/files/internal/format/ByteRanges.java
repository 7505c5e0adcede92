package dev.tapline.files.internal.format;

import java.io.EOFException;
import java.io.IOException;

/** One version of one file, of which any part can be read until its {@link RecordFile} is closed. Thread-safe. */
public final class ByteRanges {
    /** Reads a range that is within the file. */
    public interface Source {
        byte[] read(long offset, int length) throws IOException;
    }

    private final long size;
    private final Source source;

    public ByteRanges(long size, Source source) {
        this.size = size;
        this.source = source;
    }

    public long size() {
        return size;
    }

    /** Each call may cost a request. Throws {@link EOFException} for a range outside the file, as a cut one's index gives. */
    public byte[] read(long offset, int length) throws IOException {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new EOFException();
        }
        return source.read(offset, length);
    }
}
