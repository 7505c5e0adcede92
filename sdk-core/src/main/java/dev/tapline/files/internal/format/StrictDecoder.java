package dev.tapline.files.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Decodes in large pieces, and fails at a wrong byte only after giving all the text before it, so that its line is known.
 * The JDK's readers do neither. Closing leaves the stream open.
 */
public final class StrictDecoder extends Reader {
    private final InputStream source;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes;
    private final CharBuffer chars;
    private boolean ended;

    public StrictDecoder(InputStream source, Charset charset, int pieceSize) {
        this.source = source;
        this.decoder = charset.newDecoder();
        this.bytes = ByteBuffer.allocate(pieceSize).flip();
        this.chars = CharBuffer.allocate(pieceSize).flip();
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        while (!chars.hasRemaining()) {
            CoderResult result = decoder.decode(bytes, chars.clear(), ended);
            if (chars.flip().hasRemaining()) {
                break;
            } else if (result.isError()) {
                result.throwException();
            } else if (ended) {
                return -1;
            }
            bytes.compact();
            int count = source.read(bytes.array(), bytes.position(), bytes.remaining());
            ended = count < 0;
            bytes.position(bytes.position() + Math.max(count, 0)).flip();
        }
        int count = Math.min(length, chars.remaining());
        chars.get(buffer, offset, count);
        return count;
    }

    @Override
    public void close() {}
}
