package dev.tapline.data;

import org.jspecify.annotations.Nullable;

/** A setting, catalog, credential or privilege is wrong. Running again cannot help until it is changed. */
public final class ConfigException extends TaplineException {
    /** Makes one whose message says what failed, where, and what to do. */
    public ConfigException(String message) {
        super(message);
    }

    /** Makes one with such a message, and a cause or null. */
    public ConfigException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
