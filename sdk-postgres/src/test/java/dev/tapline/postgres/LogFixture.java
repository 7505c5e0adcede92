package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.junit.jupiter.api.AfterEach;

/** Replicates a test's schema into another, and drops what the test left on the server. */
abstract class LogFixture extends TapFixture {
    /** A value that is stored in TOAST. */
    static final String BIG = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 300) n)";

    final String copy = SharedPostgres.newSchema();
    final PostgresTap tap = tap(Map.of("split_megabytes", 1));
    final Target target = target(Map.of());

    Target target(Map<String, ?> more) {
        Map<String, Object> settings = POSTGRES.settings();
        settings.put("default_target_schema", copy);
        settings.putAll(more);
        return Targets.postgres(PostgresTargetConfig.fromMap(settings));
    }

    @AfterEach
    void dropSlots() {
        target.close();
        sql("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE NOT temporary");
        sql("SELECT pubname FROM pg_publication").forEach(name -> sql("DROP PUBLICATION " + Sql.name(name.get(0))));
    }

    Sync logged(String... tables) {
        Sync sync = Sync.from(tap).to(target).withState(store).withRetry(RetryPolicy.immediate());
        for (String table : tables) {
            sync = sync.select(table, CatalogStream::logBased);
        }
        return sync;
    }

    void assertCopied(String table) {
        String columns = sql("SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute WHERE attrelid = '"
                        + table + "'::regclass AND attnum > 0 AND NOT attisdropped")
                .get(0)
                .get(0);
        assertThat(sql("SELECT " + columns + " FROM " + copy + "." + table))
                .containsExactlyInAnyOrderElementsOf(sql("SELECT " + columns + " FROM " + table));
    }

    List<String> slots() {
        return sql("SELECT slot_name FROM pg_replication_slots WHERE NOT temporary").stream()
                .map(row -> row.get(0))
                .toList();
    }

    boolean is(String condition) {
        return "t".equals(sql("SELECT " + condition).get(0).get(0));
    }

    static void await(BlockingQueue<SyncEvent> events, Class<? extends SyncEvent> kind) throws InterruptedException {
        for (SyncEvent event = events.take(); !kind.isInstance(event); event = events.take()) {
            assertThat(event).isNotInstanceOf(SyncEvent.Failed.class);
        }
    }
}
