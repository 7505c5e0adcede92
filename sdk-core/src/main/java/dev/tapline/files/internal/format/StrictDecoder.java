package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * Decodes in large pieces, and fails at a wrong byte only after giving all the text before it, so that its line is known.
 * The JDK's readers do neither. Closing leaves the stream open.
 */
public final class StrictDecoder extends Reader {
    private final InputStream source;
    private final CharsetDecoder decoder;
    private ByteBuffer bytes;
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
            fetch();
        }
        int count = Math.min(length, chars.remaining());
        chars.get(buffer, offset, count);
        return count;
    }

    @Override
    public void close() {}

    boolean isUtf8() {
        return decoder.charset().equals(UTF_8);
    }

    /** Takes back the last text of a UTF-8 stream, so that it can be had as bytes. */
    void unread(String text) {
        byte[] again = (text + chars).getBytes(UTF_8);
        chars.position(chars.limit());
        ByteBuffer all = ByteBuffer.allocate(Math.max(bytes.capacity(), again.length + bytes.remaining()));
        bytes = all.put(again).put(bytes).flip();
    }

    /** Returns the whole lines among the next bytes, and stays where it is. No decoded text may be waiting. */
    byte[] peekLines(int most) throws IOException {
        while (!ended && bytes.remaining() < Math.min(most, bytes.capacity())) {
            fetch();
        }
        int end = bytes.position() + Math.min(most, bytes.remaining());
        while (end > bytes.position() && bytes.get(end - 1) != '\n') {
            end--;
        }
        return Arrays.copyOfRange(bytes.array(), bytes.position(), end);
    }

    void skipBytes(int count) {
        bytes.position(bytes.position() + count);
    }

    private void fetch() throws IOException {
        if (bytes.position() > 0) {
            bytes.compact().flip();
        }
        int count = source.read(bytes.array(), bytes.limit(), bytes.capacity() - bytes.limit());
        ended = count < 0;
        bytes.limit(bytes.limit() + Math.max(count, 0));
    }
}
