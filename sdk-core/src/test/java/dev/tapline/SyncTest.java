package dev.tapline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Column;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.memory.MemoryTap;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.singer.MetadataColumns;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.transform.Transforms;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SyncTest {
    enum Status {
        NEW,
        PAID
    }

    record Order(int id, String card, BigDecimal total, Status status, Instant at) {}

    private static final List<Order> ORDERS = List.of(
            new Order(1, "4111", new BigDecimal("19.99"), Status.NEW, Instant.EPOCH),
            new Order(2, null, new BigDecimal("5.00"), Status.PAID, null));

    private final MemoryTap tap = Taps.of("orders", Order.class, ORDERS);
    private final MemoryTarget target = Targets.memory();
    private final Sync sync = Sync.from(tap).to(target);

    @Test
    void movesJavaRecordsAndLeavesNoThreadBehind() {
        sync.withState(StateStores.memory()).run();

        assertThat(target.rows("orders", Order.class)).isEqualTo(ORDERS);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("tapline"));
    }

    @Test
    void theReportPrintsAsATable() {
        SyncReport report = new SyncReport(
                "r",
                Instant.EPOCH,
                SyncReport.Outcome.SUCCEEDED,
                Optional.empty(),
                List.of(
                        new SyncReport.StreamReport(
                                "orders",
                                12_345,
                                12_344,
                                1,
                                0,
                                0,
                                Optional.empty(),
                                99,
                                List.of("a.csv", "b.csv"),
                                Map.of()),
                        new SyncReport.StreamReport("a", 0, 0, 0, 0, 0, Optional.empty(), 0, List.of(), Map.of())),
                7,
                1,
                2,
                Duration.ofMillis(1_540),
                new SyncReport.Waits(Duration.ofSeconds(2), Duration.ZERO, Duration.ofMillis(700)),
                List.of("orders.note was added as text"),
                List.of("mind the gap"),
                State.EMPTY,
                Optional.empty());

        assertThat(report).hasToString("""
                stream    read  written  rejected  bytes  from
                ------  ------  -------  --------  -----  ----------------
                orders  12,345   12,344         1     99  a.csv and 1 more
                a            0        0         0      0
                12,344 rows written in 1.5 s, 1 commit, 2 retries
                Time on all threads: tap 2.0 s, transforms 0.0 s, target 0.7 s
                Also finished an earlier run's commit of 7 rows
                Schema: orders.note was added as text
                Warning: mind the gap""");
    }

    @Test
    void mapFiltersChangesAndRenames() {
        Transform withCents = input -> {
            Schema output = input.keep("id"::equals)
                    .with(Column.of("cents", Type.DECIMAL))
                    .named("totals");
            return new Transform.Bound(
                    output,
                    row -> row.as(output)
                            .with("cents", row.get("total", BigDecimal.class).movePointRight(2)));
        };

        SyncReport report = sync.map("orders", Transform.rows(row -> row.get("card") == null ? null : row))
                .map("orders", withCents)
                .run();

        assertThat(target.rows("totals")).map(Row::toString).containsExactly("{\"id\":1,\"cents\":1999}");
        assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                .containsExactly(2L, 1L, 0L);
    }

    @Test
    void mapOfAStreamThatDoesNotExistIsRefused() {
        assertThatThrownBy(sync.map("order", Transform.rows(row -> row))::run)
                .hasMessageContaining("Did you mean \"orders\"?");
    }

    @Test
    void aBadRecordFailsTheRunAndLoadsNothing() {
        assertThatThrownBy(Sync.from(tap.withKey("card")).to(target)::run)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("stream orders", "column card", "the key has no value", "onBadRecord");

        assertThat(target.streams()).isEmpty();
    }

    @Test
    void onBadRecordSetsItAsideWithoutItsExcludedColumns() {
        List<BadRecord> bad = new ArrayList<>();
        Tap keyed = tap.withKey("at");

        SyncReport report = Sync.from(keyed)
                .to(target)
                .withCatalog(keyed.discover().select("orders", s -> s.exclude("total")))
                .onBadRecord(bad::add)
                .run();

        assertThat(bad)
                .singleElement()
                .satisfies(
                        record -> assertThat(record.values().members()).containsOnlyKeys("id", "card", "status", "at"));
        assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                .containsExactly(2L, 1L, 1L);
    }

    @Test
    void noSelectedStreamIsAnErrorThatListsTheStreams() {
        Catalog none = Catalog.of(tap.discover().stream("orders").selected(false));

        assertThatThrownBy(sync.withCatalog(none)::run).hasMessageContainingAll("No stream is selected", "orders");
    }

    @Test
    void anIncrementalStreamIsRefusedWithoutAStore() {
        Catalog incremental = tap.discover().select("orders", s -> s.incremental("at"));

        assertThatThrownBy(sync.withCatalog(incremental)::run).hasMessageContainingAll("INCREMENTAL", "withState");
    }

    @Test
    void aRecoveredLoadIsKnownAgainAlthoughATransformStampsItsRows() {
        Schema numbers = Schema.of("numbers", Column.of("n", Type.INTEGER));
        AtomicLong stamps = new AtomicLong();
        MemoryTarget keyless = Targets.memory().failing(new TransientException("no route"));
        Sync stamped = Sync.from(Taps.of(numbers, List.of(Row.of(numbers, 1))))
                .to(keyless)
                .withState(StateStores.memory())
                .withRetry(RetryPolicy.none())
                .map(Transforms.compute("stamp", Type.INTEGER, row -> stamps.incrementAndGet()))
                .map(MetadataColumns.transform());
        assertThatThrownBy(stamped::run).isInstanceOf(UnknownOutcomeException.class);

        assertThat(stamped.run().recoveredRows()).isOne();
        assertThat(keyless.rows("numbers")).hasSize(1);
    }
}
