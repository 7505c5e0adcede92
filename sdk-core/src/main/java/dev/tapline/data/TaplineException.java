package dev.tapline.data;

import org.jspecify.annotations.Nullable;

/**
 * A failure of Tapline or of a system that it talks to. The message says what failed, where, and what to do. The
 * subclasses name the failures that call for a particular response.
 */
public class TaplineException extends RuntimeException {
    /** Makes one whose message says what failed, where, and what to do. */
    public TaplineException(String message) {
        super(message);
    }

    /** Makes one with such a message, and a cause or null. */
    public TaplineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
