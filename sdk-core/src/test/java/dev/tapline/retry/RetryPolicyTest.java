package dev.tapline.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.data.UnknownOutcomeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    private final RetryPolicy policy = RetryPolicy.exponential().maxAttempts(3).initialDelay(Duration.ofMillis(1));
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void givesUpOnAPassingFaultAfterItsAttempts() {
        assertThatThrownBy(() -> failWith(new TransientException("busy"))).hasMessage("busy");

        assertThat(attempts).hasValue(3);
    }

    @Test
    void retriesNothingElse() {
        List<RuntimeException> faults = List.of(
                new TaplineException("x"),
                new DataException("x"),
                new ConfigException("x"),
                new UnknownOutcomeException("x"));

        faults.forEach(fault -> assertThatThrownBy(() -> failWith(fault)).isSameAs(fault));

        assertThat(attempts).hasValue(faults.size());
    }

    @Test
    void anInterruptEndsTheWaitAndIsKept() {
        RetryPolicy slow = policy.initialDelay(Duration.ofHours(1)).maxDelay(Duration.ofHours(1));

        assertThatThrownBy(() -> slow.call(
                        () -> {
                            throw new TransientException("busy");
                        },
                        fault -> Thread.currentThread().interrupt()))
                .isInstanceOf(TransientException.class);

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void waitsAsLongAsTheServerAsksEvenPastTheLongestDelay() {
        List<Long> starts = new ArrayList<>();

        RetryPolicy.immediate()
                .maxDelay(Duration.ofMillis(1))
                .call(
                        () -> {
                            starts.add(System.nanoTime());
                            if (starts.size() == 1) {
                                throw new TransientException("busy").withRetryAfter("0.2");
                            }
                            return true;
                        },
                        fault -> {});

        // A lower bound, which a busy machine cannot break.
        assertThat(Duration.ofNanos(starts.get(1) - starts.get(0))).isGreaterThan(Duration.ofMillis(190));
    }

    @Test
    void givesUpAtOnceIfTheServerAsksForADay() {
        assertThatThrownBy(() -> failWith(new TransientException("busy").withRetryAfter("86400")))
                .hasMessage("busy");

        assertThat(attempts).hasValue(1);
    }

    @Test
    void retryAfterIsSecondsOrADateAndOtherwiseNothing() {
        TransientException busy = new TransientException("busy");

        assertThat(busy.withRetryAfter(" 120 ").retryAfter()).contains(Duration.ofMinutes(2));
        assertThat(busy.withRetryAfter("Wed, 21 Oct 2015 07:28:00 GMT").retryAfter())
                .contains(Duration.ZERO);
        assertThat(busy.withRetryAfter("Fri, 01 Jan 2100 00:00:00 GMT")
                        .retryAfter()
                        .orElseThrow())
                .isGreaterThan(Duration.ofDays(365));
        assertThat(Stream.of("", "soon", "-1", "1.2.3", null)
                        .flatMap(text -> busy.withRetryAfter(text).retryAfter().stream()))
                .isEmpty();
    }

    private void failWith(RuntimeException fault) {
        policy.call(
                () -> {
                    attempts.incrementAndGet();
                    throw fault;
                },
                retried -> {});
    }
}
