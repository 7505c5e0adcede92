package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.data.DataException;
import dev.tapline.data.TransientException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Transform;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ListenerTest {
    record Item(long id, String name) {}

    private final List<SyncEvent> events = new ArrayList<>();
    private final MemoryTarget target = Targets.memory().rejecting(row -> "b".equals(row.get("name")));
    private final Sync sync = Sync.from(Taps.of("items", Item.class, List.of(new Item(1, "a"), new Item(2, "b"))))
            .to(target)
            .withRetry(RetryPolicy.immediate())
            .onBadRecord(bad -> {})
            .withListener(event -> {
                if (!(event instanceof SyncEvent.Progressed)) {
                    events.add(event);
                }
            });

    @Test
    void hearsEachStepInOrder() {
        target.failing(new TransientException("busy"));
        SyncReport report =
                sync.withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)).run();

        assertThat(events)
                .extracting(event -> event.getClass().getSimpleName())
                .containsExactly("Started", "Rejected", "Retrying", "Committed", "Finished");
        assertThat(events)
                .contains(
                        new SyncEvent.Started(Instant.EPOCH),
                        new SyncEvent.Committed("items", 1),
                        new SyncEvent.Finished(report));
        assertThat(report.toJson().listAt("streams").get(0))
                .hasToString(
                        "{\"name\":\"items\",\"read\":2,\"written\":1,\"rejected\":1,\"filtered\":0,\"skipped\":0,\"inserted\":1,\"updated\":0,\"deleted\":0,\"bytes\":2,\"sources\":[],\"read_as_null\":{}}");
    }

    @Test
    void hearsOfAFailureLast() {
        target.failing(new DataException("no room"));
        Throwable failure = catchThrowable(sync::run);

        assertThat(events)
                .last()
                .isInstanceOfSatisfying(
                        SyncEvent.Failed.class,
                        failed -> assertThat(failed.cause()).isSameAs(failure));
    }

    @Test
    void aListenerThatThrowsChangesNothing() {
        assertThat(sync.withListener(event -> {
                            throw new IllegalStateException();
                        })
                        .run()
                        .rowsWritten())
                .isEqualTo(1);
    }

    @Test
    void theReportSaysWhichSideTookTheTime() {
        long[] spent = {0};
        SyncReport.Waits waits = sync.map(Transform.rows(row -> {
                    long start = System.nanoTime();
                    LockSupport.parkNanos(5_000_000);
                    spent[0] += System.nanoTime() - start;
                    return row;
                }))
                .run()
                .waits();

        assertThat(waits.transforms()).isGreaterThanOrEqualTo(Duration.ofNanos(spent[0]));
        assertThat(List.of(waits.tap(), waits.target())).allMatch(time -> time.toNanos() > 0);
    }

    @Test
    void micrometerGetsRowsRetriesAndOutcomes() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        Sync measured = sync.withListener(new MicrometerListener(registry, "nightly"));
        target.failing(new TransientException("busy"), new DataException("no room"));
        assertThatExceptionOfType(DataException.class).isThrownBy(measured::run);
        measured.run();

        assertThat(registry.get("tapline.rows.written")
                        .tags("sync", "nightly", "stream", "items")
                        .counter()
                        .count())
                .isEqualTo(1);
        assertThat(registry.get("tapline.rows.read").counter().count()).isEqualTo(2);
        assertThat(registry.get("tapline.retries").counter().count()).isEqualTo(1);
        assertThat(registry.get("tapline.runs")
                        .tag("outcome", "failure")
                        .timer()
                        .count())
                .isEqualTo(1);
        assertThat(registry.get("tapline.runs")
                        .tag("outcome", "success")
                        .timer()
                        .count())
                .isEqualTo(1);
    }
}
