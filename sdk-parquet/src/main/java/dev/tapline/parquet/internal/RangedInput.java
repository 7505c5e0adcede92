package dev.tapline.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.DataException;
import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.store.Checksum;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file's ranges as parquet-java reads them. Each read fetches exactly what is asked for, and the footer only once. */
final class RangedInput implements InputFile {
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TRAILER_BYTES = 8;
    private static final int MOST_FOOTER_BYTES = 64 << 20;

    private final ByteRanges bytes;
    private final long tailStart;
    private final long footerChecksum;
    private byte[] tail;

    /** Fetches the footer. */
    RangedInput(String name, ByteRanges bytes) throws IOException {
        this.bytes = bytes;
        byte[] trailer = bytes.read(bytes.size() - TRAILER_BYTES, TRAILER_BYTES);
        String magic = new String(trailer, Integer.BYTES, MAGIC.length(), UTF_8);
        int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted(name);
        } else if (!magic.equals(MAGIC)) {
            if (new String(bytes.read(0, MAGIC.length()), UTF_8).startsWith("PAR")) {
                throw new IOException("it has no footer");
            }
            throw new DataException(
                    "Cannot read " + name + ": it is not Parquet. To leave it out, set search_pattern or search_glob.");
        } else if (length <= 0 || length > bytes.size() - TRAILER_BYTES) {
            throw new IOException("its footer has an impossible length");
        } else if (length > MOST_FOOTER_BYTES) {
            throw new DataException(
                    "Cannot read " + name + ": its footer is past the limit of 64 MB. Write it with larger"
                            + " row groups, or as several files.");
        }
        tailStart = bytes.size() - TRAILER_BYTES - length;
        tail = Arrays.copyOf(bytes.read(tailStart, length), length + TRAILER_BYTES);
        System.arraycopy(trailer, 0, tail, length, TRAILER_BYTES);
        Checksum checksum = new Checksum();
        checksum.update(tail);
        footerChecksum = checksum.getValue();
    }

    static DataException encrypted(String name) {
        return new DataException(
                "Cannot read " + name + ": it is encrypted. Store a copy without Parquet's encryption.");
    }

    long footerChecksum() {
        return footerChecksum;
    }

    /** Frees the footer's bytes, once they have been parsed. */
    void dropFooter() {
        tail = new byte[0];
    }

    @Override
    public long getLength() {
        return bytes.size();
    }

    @Override
    public SeekableInputStream newStream() {
        return new Stream();
    }

    private final class Stream extends SeekableInputStream {
        private long position;

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void seek(long to) {
            position = to;
        }

        @Override
        public int read() throws IOException {
            return Byte.toUnsignedInt(next(1)[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            readFully(into, offset, length);
            return length;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int length = into.remaining();
            readFully(into);
            return length;
        }

        @Override
        public void readFully(byte[] into) throws IOException {
            readFully(ByteBuffer.wrap(into));
        }

        @Override
        public void readFully(byte[] into, int offset, int length) throws IOException {
            readFully(ByteBuffer.wrap(into, offset, length));
        }

        @Override
        public void readFully(ByteBuffer into) throws IOException {
            into.put(next(into.remaining()));
        }

        private byte[] next(int length) throws IOException {
            long inTail = position - tailStart;
            byte[] next = inTail >= 0 && inTail + length <= tail.length
                    ? Arrays.copyOfRange(tail, (int) inTail, (int) inTail + length)
                    : bytes.read(position, length);
            position += length;
            return next;
        }
    }
}
