package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.util.Throwables.getStackTrace;

import dev.tapline.Sync;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.spi.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Repairs and backfills that need a log, a mode or a hook. The proofs have the rest. */
class RepairTest extends LogFixture {
    @BeforeEach
    void fill() {
        sql("CREATE TABLE orders (id INT PRIMARY KEY, day DATE); INSERT INTO orders"
                + " SELECT n, DATE '2024-01-01' + n FROM generate_series(1, 60) n");
    }

    @Test
    void aRowThatIsWronglyMarkedAsDeletedIsMissingAndNoneIsRemoved() {
        Sync sync = logged("orders").select("orders", CatalogStream::softDeletes);
        sync.run();
        sql("DELETE FROM orders WHERE id = 50");
        assertThatThrownBy(sync::forceRepair).hasMessageContaining("soft deletes");
        sync.run();
        sql("UPDATE " + copy + ".orders SET _sdc_deleted_at = now() WHERE id = 5");

        assertThat(sync.repair().stream("orders").missing()).isOne();
        assertThat(sql("SELECT id, day FROM " + copy + ".orders WHERE _sdc_deleted_at IS NOT NULL"))
                .containsExactly(List.of("50", "2024-02-20"));

        sql("INSERT INTO " + copy + ".orders (id) VALUES (99)");
        sync.fullRefresh().run();
        assertThat(sync.verify().isEqual()).isTrue();
        assertThat(sql("SELECT id FROM " + copy + ".orders WHERE _sdc_deleted_at IS NOT NULL"))
                .hasSize(2);
    }

    @Test
    void aRepairDoesNotAddWhatTheLogWillAddAgain() {
        try (Target appending = target(Map.of("mode", "append"))) {
            Sync sync = into(appending).select("orders", CatalogStream::logBased);
            sync.run();
            sql("INSERT INTO orders VALUES (100, NULL)");

            assertThatThrownBy(sync::repair).hasMessageContaining("could repeat");
        }
    }

    @Test
    void theSecretsInAHookAreInNoPlanErrorOrHistory() {
        List<String> hooks = List.of(
                "SELECT CAST('host=db password=hunter22' AS INT)",
                "SELECT 'postgres://ann:hunter33@db/shop'",
                "UNLOAD ('SELECT 1') TO 's3://b/k' SECRET_ACCESS_KEY 'hunter44'");
        try (Target hooked = target(Map.of("tables", Map.of("orders", Map.of("after_load", hooks))))) {
            Sync sync = into(hooked).select("orders");

            assertThat(sync.dryRun().toString())
                    .contains("host=db password=****")
                    .doesNotContain("hunter");
            assertThat(getStackTrace(catchThrowable(sync::run)))
                    .contains("after_load")
                    .doesNotContain("hunter");
            assertThat(sync.history().get(0).error().orElseThrow()).doesNotContain("hunter");
        }
    }

    @Test
    void aHookThatDropsItsNewTableIsRefused() {
        String drop = "DROP TABLE " + copy + ".orders";
        try (Target hooked = target(Map.of("tables", Map.of("orders", Map.of("before_load", drop))))) {
            assertThatThrownBy(into(hooked).select("orders")::run).hasMessageContaining("before_load has dropped it");
        }
    }

    @Test
    void aBackfillKeepsARowThatHasMovedOutOfItsRange() {
        Sync sync = into(target).select("orders", orders -> orders.incremental("day"));
        sync.run();
        sql("UPDATE orders SET day = '2024-01-15' WHERE id = 40; DELETE FROM orders WHERE id = 41");

        sync.backfill("orders", "2024-02-01", "2024-03-01");

        assertCopied("orders");
    }

    @Test
    void aNewColumnAsTheReplicationKeyRepeatsNoRowOfATableWithoutAKey() {
        sql("CREATE TABLE events AS SELECT * FROM orders");
        into(target).select("events", events -> events.incremental("day")).run();
        sql("ALTER TABLE events ADD changed DATE; UPDATE events SET changed = day");
        Sync sync = into(target).select("events", events -> events.incremental("changed"));

        assertThatThrownBy(() -> sync.backfill("events", "2024-02-01", "2024-03-01"))
                .hasMessageContaining("have no changed");
        assertThatThrownBy(sync::run).hasMessageContaining("would repeat rows");
        sync.rebuild().run();
        assertCopied("events");
    }

    private Sync into(Target destination) {
        return Sync.from(tap).to(destination).withState(store);
    }
}
