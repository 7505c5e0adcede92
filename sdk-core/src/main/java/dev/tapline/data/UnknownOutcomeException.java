package dev.tapline.data;

import org.jspecify.annotations.Nullable;

/**
 * A load may or may not have been committed. Nothing has been cleaned up, and the state still names the load as
 * pending. The message says whether the next run can settle it or a person must.
 */
public final class UnknownOutcomeException extends TaplineException {
    /** Makes one whose message says what failed, where, and what to do. */
    public UnknownOutcomeException(String message) {
        super(message);
    }

    /** Makes one with such a message, and a cause or null. */
    public UnknownOutcomeException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
