package dev.tapline.data;

import org.jspecify.annotations.Nullable;

/** Data cannot be read or stored as it is. Running again cannot help until the data or its handling changes. */
public final class DataException extends TaplineException {
    /** Makes one whose message says what failed, where, and what to do. */
    public DataException(String message) {
        super(message);
    }

    /** Makes one with such a message, and a cause or null. */
    public DataException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
