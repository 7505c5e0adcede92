package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.MicrometerListener;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.SyncHandle;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.transform.Transforms;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class LogSlotTest extends LogFixture {
    private final Sync sync = logged("t");

    @BeforeEach
    void createTable() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1), (2)");
    }

    @Test
    void advancesWhileOnlyOtherTablesAreBusyAndGoesWithAReset() {
        sync.run();
        sql("CREATE TABLE busy AS SELECT generate_series(1, 50000)");
        sql("CHECKPOINT");
        String busy = sql("SELECT redo_lsn FROM pg_control_checkpoint()").get(0).get(0);
        var registry = new SimpleMeterRegistry();

        SyncReport report =
                sync.withListener(new MicrometerListener(registry, "orders")).run();

        assertThat(is("confirmed_flush_lsn >= '" + busy + "' AND restart_lsn >= '" + busy
                        + "' FROM pg_replication_slots"))
                .isTrue();
        assertThat(report.toJson().objectAt("log").members())
                .containsKeys("lag_bytes", "lag_seconds", "retained_bytes");
        assertThat(registry.get("tapline.log.retained.bytes").gauge().value())
                .isEqualTo((double) report.log().orElseThrow().retainedBytes());

        sync.withState(StateStores.memory(report.state())).reset();
        assertThat(slots()).as("after the reset of a copy").hasSize(1);
        sync.reset();
        assertThat(slots()).isEmpty();
        assertThat(sql("TABLE pg_publication")).isEmpty();
    }

    @Test
    void theServerLearnsNoPositionThatIsNotSaved() {
        MemoryTarget memory = Targets.memory();
        Sync failing = sync(tap, tap.discover().select("t", CatalogStream::logBased), memory);
        failing.run();
        sql("DELETE FROM t WHERE id = 1");
        memory.failing(new DataException("refused"));

        assertThatThrownBy(failing::run).hasMessageContaining("refused");
        failing.run();

        assertThat(ids(memory.rows("t"))).containsExactly(2L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT pg_drop_replication_slot('SLOT') | not on the server any more",
                "SELECT pg_drop_replication_slot('SLOT'), pg_create_logical_replication_slot('SLOT', 'pgoutput') | ahead of stream t",
                "SELECT pg_replication_slot_advance('SLOT', pg_current_wal_lsn()) | ahead of stream t",
                "ALTER PUBLICATION SLOT DROP TABLE t; ALTER PUBLICATION SLOT ADD TABLE t | out of publication",
                "ALTER PUBLICATION SLOT SET (publish = 'truncate') | has been altered",
                "ALTER PUBLICATION SLOT SET TABLE t WHERE (id < 3) | out of publication",
                "DROP PUBLICATION SLOT | out of publication",
                "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY) | has been replaced"
            })
    void aGapStopsTheRunAndNamesAWayOutThatWorks(String mishap, String cause) {
        sync.run();
        sql("DELETE FROM t WHERE id = 1");
        sql(mishap.replace("SLOT", slots().get(0)));

        assertThatThrownBy(sync::run).isInstanceOf(ConfigException.class).hasMessageContainingAll(cause, "Sync.reset");
        assertThatThrownBy(sync::run).hasMessageContaining(cause);
        if (cause.contains("ahead") || mishap.contains(" SET ")) {
            sync.fullRefresh().run();
        } else {
            sync.reset();
        }
        sql("INSERT INTO t VALUES (5)");
        sync.run();
        assertCopied("t");
        assertThat(slots()).hasSize(1);
    }

    @Test
    void anOlderStateAndAStreamThatWasLeftOutAreGapsToo() {
        sql("CREATE TABLE u (id int PRIMARY KEY)");
        State old = logged("t", "u").run().state();
        sql("INSERT INTO t VALUES (3); INSERT INTO u VALUES (1)");
        sync.run();

        assertThat(sql("SELECT tablename FROM pg_publication_tables")).containsExactly(List.of("t"));
        assertThatThrownBy(logged("t", "u")::run).hasMessageContaining("ahead of stream u");
        assertThatThrownBy(sync.withState(StateStores.memory(old))::run).hasMessageContaining("ahead of stream t");
        logged("t", "u").rebuild("u").run();
        assertCopied("u");
    }

    @Test
    void anInvalidatedSlotAndAWrongWalLevelAreNamedAndFollowingOutlastsARestart() throws InterruptedException {
        try (LocalPostgres own = LocalPostgres.start();
                Tap other = Taps.postgres(PostgresConfig.fromMap(own.settings()))) {
            own.execute("CREATE TABLE t (id int PRIMARY KEY)");
            Sync small = Sync.from(other).to(Targets.memory()).withState(store).select("t", CatalogStream::logBased);
            small.run();
            own.execute("ALTER SYSTEM SET max_slot_wal_keep_size TO 0");
            own.execute("SELECT pg_reload_conf()");
            for (int i = 0; i < 2; i++) {
                own.execute("INSERT INTO t VALUES (" + i + "); SELECT pg_switch_wal()");
            }
            own.execute("CHECKPOINT");

            assertThatThrownBy(small::run).hasMessageContainingAll("invalidated", "Sync.reset");
            assertThat(small.fullRefresh().run().rowsWritten()).isEqualTo(2);

            BlockingQueue<SyncEvent> events = new LinkedBlockingQueue<>();
            try (SyncHandle run = small.withRetry(RetryPolicy.none())
                    .withListener(events::add)
                    .follow(Duration.ofMillis(50))
                    .start()) {
                await(events, SyncEvent.LogRead.class);
                own.execute("ALTER SYSTEM SET max_slot_wal_keep_size TO -1");
                own.kill();
                own.restart();
                own.execute("INSERT INTO t VALUES (7)");
                await(events, SyncEvent.Committed.class);
                assertThat(run.progress().rowsWritten()).isPositive();
            }
        }
        try (LocalPostgres own = LocalPostgres.start(Map.of(
                        "wal_level", "replica", "synchronous_standby_names", "*", "synchronous_commit", "local"));
                Tap other = Taps.postgres(PostgresConfig.fromMap(own.settings()))) {
            own.execute("CREATE TABLE t (id int PRIMARY KEY)");
            assertThatThrownBy(Sync.from(other).to(target).withState(store).select("t", CatalogStream::logBased)::run)
                    .hasMessageContainingAll("wal_level is replica", "have every commit wait");
        }
    }

    @Test
    void twoPipelinesHaveASlotEachUnlessTheyNameTheSame() {
        sync.run();
        Sync second = Sync.from(tap)
                .to(Targets.memory())
                .withState(StateStores.memory())
                .select("t", CatalogStream::logBased);
        String first = slots().get(0);
        assertThat(second.run().warnings()).singleElement().asString().contains("also has " + first, "lost");
        assertThat(second.run().warnings()).isEmpty();
        assertThat(slots()).hasSize(2);

        Sync third = Sync.from(tap(Map.of("replication_slot", slots().get(0))))
                .to(Targets.memory())
                .withState(StateStores.memory())
                .select("t", CatalogStream::logBased);
        assertThatThrownBy(third::run).hasMessageContaining("in use by another pipeline");
    }

    @Test
    void aSlotThatIsBeingReadStopsAnotherRunAndAReset() throws InterruptedException {
        BlockingQueue<SyncEvent> events = new LinkedBlockingQueue<>();
        try (SyncHandle following =
                sync.withListener(events::add).follow(Duration.ofMillis(200)).start()) {
            await(events, SyncEvent.LogRead.class);
            assertThatThrownBy(sync::reset).hasMessageContaining("is in use by process");
            assertThatThrownBy(sync::run).hasMessageContaining("in use by another run");
            assertThat(following.future()).isNotDone();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ALTER TABLE t REPLICA IDENTITY NOTHING | no replica identity",
                "ALTER TABLE t DROP CONSTRAINT t_pkey | has no key",
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id) DEFERRABLE | deferrable",
                "ALTER TABLE t ADD n serial UNIQUE; ALTER TABLE t REPLICA IDENTITY USING INDEX t_n_key | not the stream's key",
                "DROP TABLE t; CREATE TABLE t (id int NOT NULL, v text) PARTITION BY HASH (id); CREATE UNIQUE INDEX i ON t (id);"
                        + " ALTER TABLE t REPLICA IDENTITY USING INDEX i | a new partition would have no replica identity",
                "ALTER TABLE t SET UNLOGGED | unlogged"
            })
    void aTableThatCannotBePublishedIsRefusedBeforeAnythingIsMade(String change, String cause) {
        sql(change);

        assertThat(sync.check().toString()).contains(cause);
        assertThatThrownBy(sync::run).isInstanceOf(ConfigException.class).hasMessageContaining(cause);

        assertThat(slots()).isEmpty();
        assertThat(sql("UPDATE t SET v = 'works'; TABLE pg_publication")).isEmpty();
        assertThat(store.load().state()).isEqualTo(State.EMPTY);
    }

    @Test
    void aUserWhoOwnsNothingUsesTheNamedPublicationAndSlot() {
        Map<String, Object> settings = new HashMap<>(role());
        settings.putAll(Map.of("publication", "Their's", "replication_slot", "theirs"));
        String user = schema + "_user";
        sql("GRANT USAGE ON SCHEMA " + schema + " TO " + user + "; GRANT SELECT ON t TO " + user);
        Sync limited = Sync.from(tap(settings)).to(target).withState(store).select("t", CatalogStream::logBased);

        assertThatThrownBy(limited::run).hasMessageContaining("ALTER ROLE " + user + " REPLICATION");
        sql("ALTER ROLE " + user + " REPLICATION");
        assertThatThrownBy(limited::run).hasMessageContaining("CREATE PUBLICATION");
        sql("CREATE PUBLICATION \"Their's\" FOR TABLE t WITH (publish = 'insert')");
        assertThatThrownBy(limited::run).hasMessageContaining("does not have every change");
        assertThat(slots()).isEmpty();
        sql("ALTER PUBLICATION \"Their's\" SET (publish = 'insert, update, delete, truncate')");
        sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        sql("INSERT INTO t VALUES (3)");
        assertThat(limited.check().toString()).contains("replication connection", "0 failed");
        assertThat(limited.run().rowsRead()).isEqualTo(3);
        sql("DELETE FROM t WHERE id = 1");
        limited.run();

        assertCopied("t");
        limited.reset();
        assertThat(sql("TABLE pg_publication")).hasSize(1);
    }

    @Test
    void aSlotThatNoStreamReadsIsNamedAndOneThatNoneNeedsIsDropped() {
        sql("CREATE TABLE u (id int PRIMARY KEY)");
        sync.run();

        assertThat(logged().select("u", CatalogStream::fullTable).run().warnings())
                .singleElement()
                .asString()
                .contains(slots().get(0), "disk");
        assertThat(logged().select("t", CatalogStream::fullTable).run().warnings())
                .isEmpty();
        assertThat(slots()).isEmpty();
        assertThat(sql("TABLE pg_publication")).isEmpty();

        sql("DELETE FROM t WHERE id = 1");
        sync.run();
        assertCopied("t");
    }

    @Test
    void aKeyThatChangesCannotBeAppliedByIsRefused() {
        sql("ALTER TABLE t REPLICA IDENTITY FULL; CREATE TABLE u (a int, b int, PRIMARY KEY (a, b))");

        assertThatThrownBy(sync.map(Transforms.key("v"))::run).hasMessageContaining("by the key [v]");
        assertThatThrownBy(logged("u").map(Transforms.key("b"))::run).hasMessageContaining("by the key [b]");
        assertThatThrownBy(
                        logged().select("t", t -> t.logBased().withMetadata("table-key-properties", List.of("v")))::run)
                .hasMessageContaining("from sharing the key [v]");
        assertThat(slots()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER PUBLICATION p DROP TABLES IN SCHEMA OWN; DELETE FROM t; ALTER PUBLICATION p ADD TABLES IN SCHEMA OWN",
                "ALTER TABLE t SET SCHEMA public; DELETE FROM public.t; ALTER TABLE public.t SET SCHEMA OWN"
            })
    void aTableThatWasOutOfAPublishedSchemaHasAGap(String mishap) {
        sql("CREATE PUBLICATION p FOR TABLES IN SCHEMA " + schema);
        Sync named = Sync.from(tap(Map.of("publication", "p")))
                .to(target)
                .withState(store)
                .select("t", CatalogStream::logBased);
        named.run();
        sql("ALTER TABLE t ADD w int; DELETE FROM t WHERE id = 1");
        named.run();
        assertCopied("t");

        sql(mishap.replace("OWN", schema));

        assertThatThrownBy(named::run).hasMessageContaining("out of publication");
    }

    @Test
    void aLackOfSlotsAndAColumnThatClashesAreNamedBeforeAnythingIsMade() {
        sql("ALTER TABLE t ADD _sdc_deleted_at timestamptz");
        assertThatThrownBy(logged().select("t", t -> t.logBased().softDeletes())::run)
                .hasMessageContaining("has a column _sdc_deleted_at");
        assertThat(slots()).isEmpty();

        sql("SELECT pg_create_physical_replication_slot('taken' || n)"
                + " FROM generate_series(1, current_setting('max_replication_slots')::int) n");
        assertThatThrownBy(sync::run).hasMessageContaining("no free replication slot");
        assertThat(sql("TABLE pg_publication")).isEmpty();
    }

    @Test
    void aReaderThatTheServerStillCountsAfterAnOutageIsEnded() throws IOException {
        AtomicBoolean down = new AtomicBoolean();
        PGSimpleDataSource source = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                if (down.get()) {
                    throw new SQLException("the network is down", "08001");
                }
                return super.getConnection();
            }
        };
        try (DeafRelay relay = new DeafRelay(POSTGRES.port())) {
            source.setUrl(POSTGRES.jdbcUrl());
            source.setPortNumbers(new int[] {relay.port()});
            source.setUser(POSTGRES.user());
            source.setPassword(POSTGRES.password());
            Sync relayed = Sync.from(open(PostgresConfig.builder()
                            .dataSource(source)
                            .schemas(schema)
                            .build()))
                    .to(target)
                    .withState(store)
                    .select("t", CatalogStream::logBased);
            relayed.run();
            sql("DELETE FROM t WHERE id = 1");
            relayed.withListener(event -> down.compareAndSet(false, event instanceof SyncEvent.Committed))
                    .run();
            assertThat(is("active FROM pg_replication_slots")).isTrue();

            down.set(false);
            sql("INSERT INTO t VALUES (3)");
            relayed.run();
        }
        assertCopied("t");
    }

    @Test
    void lookingAtAStreamMakesNoSlot() {
        assertThat(Taps.rows(tap, tap.discover().stream("t").logBased())).hasSize(2);
        sync.dryRun();
        assertThat(slots()).isEmpty();
    }
}
