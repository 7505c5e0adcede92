package dev.tapline.files.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/**
 * Lets a decoder take a stream's bytes in large pieces. Over a stream, or the JDK's channel for one, it takes 8 KB at a
 * time and asks after each what is available, which for a file is two system calls. Closing leaves the stream open.
 */
public final class WideChannel implements ReadableByteChannel {
    private final InputStream bytes;
    private final byte[] piece;

    public WideChannel(InputStream bytes, int pieceSize) {
        this.bytes = bytes;
        this.piece = new byte[pieceSize];
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        int count = bytes.read(piece, 0, Math.min(piece.length, into.remaining()));
        into.put(piece, 0, Math.max(count, 0));
        return count;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
