package dev.tapline.retry;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Retries a {@link TransientException}, and nothing else, after a delay that doubles each time and varies at random by
 * up to half. It waits at least as long as the exception's {@linkplain TransientException#retryAfter Retry-After}, and
 * gives up at once if that is more than both an hour and the longest delay. Immutable.
 */
public final class RetryPolicy implements Serializable {
    private static final double GROWTH = 2;
    private static final double JITTER = 0.5;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final int maxAttempts;
    private final Duration initialDelay;
    private final Duration maxDelay;

    private RetryPolicy(int maxAttempts, Duration initialDelay, Duration maxDelay) {
        if (maxAttempts < 1 || initialDelay.isNegative() || maxDelay.toMillis() < 1) {
            throw new ConfigException(
                    "A retry policy needs at least 1 attempt, no negative delay, and a longest delay of at least 1 ms");
        }
        this.maxAttempts = maxAttempts;
        this.initialDelay = initialDelay;
        this.maxDelay = maxDelay;
    }

    /** Returns the default: 5 attempts, with delays from 1 second up to 1 minute. */
    public static RetryPolicy exponential() {
        return new RetryPolicy(5, Duration.ofSeconds(1), Duration.ofMinutes(1));
    }

    /** Returns 5 attempts with no delay between them, for tests. */
    public static RetryPolicy immediate() {
        return exponential().initialDelay(Duration.ZERO);
    }

    /** Returns a single attempt. */
    public static RetryPolicy none() {
        return exponential().maxAttempts(1);
    }

    /**
     * Sets the number of attempts, the first included. The default is 5.
     *
     * @throws ConfigException if it is less than 1
     */
    public RetryPolicy maxAttempts(int attempts) {
        return new RetryPolicy(attempts, initialDelay, maxDelay);
    }

    /**
     * Sets the delay before the second attempt. The default is 1 second.
     *
     * @throws ConfigException if it is negative
     */
    public RetryPolicy initialDelay(Duration delay) {
        return new RetryPolicy(maxAttempts, delay, maxDelay);
    }

    /**
     * Sets the longest delay between two attempts. The default is 1 minute.
     *
     * @throws ConfigException if it is less than 1 ms
     */
    public RetryPolicy maxDelay(Duration delay) {
        return new RetryPolicy(maxAttempts, initialDelay, delay);
    }

    /**
     * Returns the work's result, or throws its last failure. An interrupt ends the retries.
     *
     * @param onRetry told of each fault that is about to be retried
     */
    public <T> T call(Supplier<T> work, Consumer<Throwable> onRetry) {
        IntervalFunction backoff = initialDelay.toMillis() == 0
                ? attempt -> 0L
                : IntervalFunction.ofExponentialRandomBackoff(initialDelay, GROWTH, JITTER, maxDelay);
        Retry retry = Retry.of(
                "tapline",
                RetryConfig.custom()
                        .maxAttempts(maxAttempts)
                        .intervalBiFunction((attempt, outcome) -> Math.max(
                                backoff.apply(attempt),
                                retryAfter(outcome.getLeft()).plusNanos(999_999).toMillis()))
                        .retryOnException(fault -> fault instanceof TransientException
                                && isWorthWaiting(retryAfter(fault))
                                && !Thread.currentThread().isInterrupted())
                        .build());
        retry.getEventPublisher().onRetry(event -> onRetry.accept(requireNonNull(event.getLastThrowable())));
        return retry.executeSupplier(work);
    }

    private boolean isWorthWaiting(Duration asked) {
        return asked.compareTo(LONGEST_RETRY_AFTER) <= 0 || asked.compareTo(maxDelay) <= 0;
    }

    private static Duration retryAfter(Throwable fault) {
        return fault instanceof TransientException asked ? asked.retryAfter().orElse(Duration.ZERO) : Duration.ZERO;
    }

    @Override
    public String toString() {
        return maxAttempts + " attempts, delays from " + initialDelay + " to " + maxDelay;
    }
}
