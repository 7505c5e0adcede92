package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;

/** Standard error. On a terminal its last line can be a status, which the next status or message takes the place of. */
public final class StatusStream extends PrintStream {
    private static final byte[] ERASE_LINE = "\r\033[K".getBytes(UTF_8);

    private final boolean interactive;
    private boolean showing;

    public StatusStream(OutputStream out, boolean interactive) {
        super(out, true, UTF_8);
        this.interactive = interactive;
    }

    boolean isInteractive() {
        return interactive;
    }

    /** Shows a status, which is an ordinary line unless this is a terminal. */
    synchronized void status(String text) {
        if (interactive) {
            print(text);
            showing = true;
        } else {
            println(text);
        }
    }

    synchronized void clearStatus() {
        if (showing) {
            showing = false;
            super.write(ERASE_LINE, 0, ERASE_LINE.length);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        clearStatus();
        super.write(bytes, offset, length);
    }
}
