package dev.tapline.internal.io;

import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Holds one compressed file, with all its members, to the {@linkplain Limits#EXPANSION limit} on how much it may grow. */
public final class Expansion {
    /** A file is past the limit. The message says so, and what to do. */
    public static final class TooGreat extends IOException {
        TooGreat() {
            super("it unpacks to more than " + Limits.EXPANSION
                    + " times its size, which is the limit. If it is really data, store it uncompressed");
        }
    }

    private long packed;
    private long unpacked;

    /** Counts the file's own bytes as they are read. */
    public InputStream packed(InputStream bytes) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) {
                packed += Math.max(count, 0);
            }
        };
    }

    /** Counts what comes out of the file, and throws {@link TooGreat} once that is too much. */
    public InputStream unpacked(InputStream bytes) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) throws TooGreat {
                grow(Math.max(count, 0));
            }
        };
    }

    /** Counts what the file has given other than as a stream, and throws once that is too much. */
    public void grow(long count) throws TooGreat {
        unpacked += count;
        check(packed, unpacked);
    }

    /** Holds to the limit something whose two sizes are known. */
    public static void check(long packed, long unpacked) throws TooGreat {
        if (unpacked > Limits.ALWAYS_UNPACKED && unpacked / Limits.EXPANSION > packed) {
            throw new TooGreat();
        }
    }
}
