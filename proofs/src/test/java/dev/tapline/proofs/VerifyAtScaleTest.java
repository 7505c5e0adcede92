package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.Targets;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.reconcile.VerifyReport;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints what verify costs beside reading both sides. The property {@code tapline.rows} turns it on and sets the size. */
@EnabledIfSystemProperty(named = "tapline.rows", matches = "\\d+")
class VerifyAtScaleTest {

    private static final long ROWS = Long.getLong("tapline.rows", 0);

    /** Drops what it is sent. */
    private static final class Nowhere extends ForwardingTarget {
        Nowhere() {
            super(Targets.memory());
        }

        @Override
        public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
            PartWriter empty = super.open(attempt, schema, rejects);
            return new PartWriter() {
                @Override
                public void write(Batch batch) {}

                @Override
                public Json finish() {
                    return empty.finish();
                }
            };
        }

        @Override
        public Set<Scope.Kind> removable() {
            return Set.of();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void findsAChangedCellAMissingRowAndADuplicate(boolean keyed) {
        try (LocalPostgres postgres = LocalPostgres.start()) {
            Json.Obj login = Json.of(postgres.settings()).asObject();
            postgres.execute(
                    "CREATE SCHEMA shop; CREATE TABLE shop.orders AS SELECT CAST(n AS bigint) AS id, 'customer ' || n % 9973 AS customer,"
                            + " CAST(n % 100000 / 100.0 AS numeric(12,2)) AS total, n % 3 = 0 AS paid, TIMESTAMPTZ '2024-01-01Z' + n * INTERVAL '1 second' AS placed_at,"
                            + " md5(CAST(n AS text)) AS note FROM generate_series(1, " + ROWS + ") n"
                            + (keyed ? "; ALTER TABLE shop.orders ADD PRIMARY KEY (id)" : ""));
            try (Tap source = new Connector("postgres", login.with("schema", "shop")).tap();
                    Tap copy = new Connector("postgres", login.with("schema", "copy")).tap();
                    Target target = new Connector("postgres", login.with("default_target_schema", "copy")).target()) {
                Sync sync = Sync.from(source).to(target).select("orders");
                sync.run();
                postgres.execute(
                        "ALTER TABLE copy.orders DROP CONSTRAINT IF EXISTS orders_pkey; UPDATE copy.orders SET total = total + 0.01 WHERE id = 7;"
                                + " DELETE FROM copy.orders WHERE id = 8; INSERT INTO copy.orders SELECT * FROM copy.orders WHERE id = 9");

                for (int round = 0; round < 2; round++) {
                    timed(
                            keyed,
                            "reading both sides",
                            () -> Stream.of(source, copy)
                                    .map(tap -> Sync.from(tap)
                                            .to(new Nowhere())
                                            .select(
                                                    "orders",
                                                    orders -> orders.exclude(
                                                            tap == copy
                                                                    ? new String[] {"_tapline_version"}
                                                                    : new String[0]))
                                            .run())
                                    .toList());
                    VerifyReport.Comparison found = timed(keyed, "verify", sync::verify).stream("orders");
                    assertThat(List.of(found.missing(), found.extra(), found.different()))
                            .isEqualTo(keyed ? List.of(1L, 1L, 1L) : List.of(2L, 2L, 0L));
                }
            }
        }
    }

    private static <T> T timed(boolean keyed, String what, Supplier<T> work) {
        Duration cpu = cpu();
        long start = System.nanoTime();
        T result = work.get();
        System.out.printf(
                Locale.ROOT,
                "%s, %s: %.1f s, %.1f s of CPU, in a heap of %d MB%n",
                keyed ? "with a key" : "without a key",
                what,
                (System.nanoTime() - start) / 1e9,
                cpu().minus(cpu).toMillis() / 1e3,
                Runtime.getRuntime().maxMemory() >> 20);
        return result;
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
