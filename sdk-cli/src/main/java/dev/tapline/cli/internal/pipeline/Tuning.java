package dev.tapline.cli.internal.pipeline;

import dev.tapline.Sync;
import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.retry.RetryPolicy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pipeline file's {@code parallelism}, {@code checkpoint}, {@code lease} and {@code retry}. */
record Tuning(
        Optional<Integer> parallelism,
        Optional<Integer> checkpointRows,
        Optional<Duration> checkpointInterval,
        Optional<Duration> lease,
        RetryPolicy retry) {
    private static final int MOST_THREADS = 256;
    private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(5);
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,6}) ?(ms|s|m|h|)");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("ms", ChronoUnit.MILLIS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS);

    static Tuning read(Settings pipeline) {
        Settings checkpoint = pipeline.section("checkpoint");
        return new Tuning(
                count(pipeline, "parallelism", MOST_THREADS),
                count(checkpoint, "rows", Integer.MAX_VALUE),
                duration(checkpoint, "interval"),
                duration(pipeline, "lease"),
                retry(pipeline.section("retry")));
    }

    /** Applies these settings. The target's {@code batch_} settings count where there is no {@code checkpoint}. */
    Sync applyTo(Sync sync, InputSettings input) {
        long rows = checkpointRows.map(Integer::longValue).orElse(input.batchRows());
        Duration interval = checkpointInterval.or(input::batchWait).orElse(DEFAULT_INTERVAL);
        Sync tuned = sync.withRetry(retry).withCheckpoints(rows, interval);
        tuned = lease.map(tuned::withLease).orElse(tuned);
        return parallelism.map(tuned::withParallelism).orElse(tuned);
    }

    private static RetryPolicy retry(Settings retry) {
        RetryPolicy policy = RetryPolicy.exponential();
        policy = count(retry, "max_attempts", Integer.MAX_VALUE)
                .map(policy::maxAttempts)
                .orElse(policy);
        policy = duration(retry, "initial_delay").map(policy::initialDelay).orElse(policy);
        return duration(retry, "max_delay").map(policy::maxDelay).orElse(policy);
    }

    private static Optional<Integer> count(Settings settings, String key, int most) {
        return Optional.of(settings.integer(key, 1, most, 0)).filter(count -> count > 0);
    }

    private static Optional<Duration> duration(Settings settings, String key) {
        return settings.parsed(key, "a time such as 500ms, 30s, 5m or 2h", value -> {
            Matcher amount = AMOUNT.matcher(value instanceof Json.Str text ? text.value() : value.toString());
            long number = amount.matches() ? Long.parseLong(amount.group(1)) : 0;
            return number == 0 ? null : Duration.of(number, UNITS.getOrDefault(amount.group(2), ChronoUnit.SECONDS));
        });
    }
}
