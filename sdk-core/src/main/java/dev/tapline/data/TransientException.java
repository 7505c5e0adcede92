package dev.tapline.data;

import org.jspecify.annotations.Nullable;

/**
 * A transient error, such as a dropped connection, and the only kind that Tapline retries. A connector must not throw
 * it for a request that its client has retried already, since the attempts would multiply.
 */
public final class TransientException extends TaplineException {
    /** Makes one whose message says what failed, where, and what to do. */
    public TransientException(String message) {
        super(message);
    }

    /** Makes one with such a message, and a cause or null. */
    public TransientException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
