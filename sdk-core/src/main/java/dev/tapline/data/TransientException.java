package dev.tapline.data;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transient error, such as a dropped connection, and the only kind that Tapline retries. A connector must not throw
 * it for a request that its client has retried already, since the attempts would multiply.
 */
public final class TransientException extends TaplineException {
    private final @Nullable Duration retryAfter;

    /** Makes one whose message says what failed, where, and what to do. */
    public TransientException(String message) {
        super(message);
        this.retryAfter = null;
    }

    /** Makes one with such a message, and a cause or null. */
    public TransientException(String message, @Nullable Throwable cause) {
        super(message, cause);
        this.retryAfter = null;
    }

    private TransientException(TransientException original, Duration retryAfter) {
        super(String.valueOf(original.getMessage()), original.getCause());
        this.retryAfter = retryAfter.isNegative() ? Duration.ZERO : retryAfter;
        setStackTrace(original.getStackTrace());
    }

    /** Returns a copy that asks for at least this delay before the next attempt. By default the retry policy decides. */
    public TransientException withRetryAfter(Duration delay) {
        return new TransientException(this, delay);
    }

    /**
     * Returns a copy that asks for the delay in an HTTP {@code Retry-After} header, which holds seconds or a date. A
     * header that is null or holds neither asks for nothing.
     */
    public TransientException withRetryAfter(@Nullable String header) {
        String text = header == null ? "" : header.strip();
        try {
            return withRetryAfter(
                    text.matches("[\\d.]+")
                            ? Duration.parse("PT" + text + "S")
                            : Duration.between(
                                    Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from)));
        } catch (DateTimeException e) {
            return this;
        }
    }

    /** Returns the delay that the server asked for, if it did. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
