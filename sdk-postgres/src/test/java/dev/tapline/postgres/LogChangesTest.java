package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.SyncHandle;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Json;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Target;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ForwardingTarget;
import dev.tapline.transform.Transforms;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogChangesTest extends LogFixture {
    @Test
    void aDestinationThatHasGoneIsNotMadeAgainOfLaterChangesAlone() {
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        Sync sync = logged("t");
        sync.run();
        sql("INSERT INTO t VALUES (1)");
        sync.run();
        sql("DROP TABLE " + copy + ".t; INSERT INTO t VALUES (2)");

        assertThatThrownBy(sync::run).hasMessageContaining("is not there").hasMessageContaining("fullRefresh");
        sync.fullRefresh("t").run();

        assertCopied("t");
    }

    @Test
    void aTableEqualsItsSourceThroughEveryKindOfChange() {
        sql("CREATE TABLE t (id int PRIMARY KEY, name text, doc text, at timestamptz, amount numeric, tags jsonb);"
                + " INSERT INTO t SELECT n, repeat('x', 150), CASE WHEN n < 5 THEN " + BIG
                + " END FROM generate_series(1, 15000) n");
        Sync sync = logged("t");
        assertThat(sync.run().rowsWritten()).isEqualTo(15_000);

        sql("""
                UPDATE t SET name = E'a\\tb', at = now(), amount = 9007199254740993.10, tags = '{"a": 1}' WHERE id = 1;
                UPDATE t SET id = -2 WHERE id = 2;
                UPDATE t SET id = -3 WHERE id = 3; UPDATE t SET id = -33 WHERE id = -3; UPDATE t SET name = NULL WHERE id = -33;
                DELETE FROM t WHERE id IN (4, 5, 6); INSERT INTO t (id) VALUES (4), (0); DELETE FROM t WHERE id = 0""");
        sql("BEGIN; DELETE FROM t; ROLLBACK");
        SyncReport report = sync.run();
        assertCopied("t");
        assertThat(report.rowsRead()).isEqualTo(14).isEqualTo(report.rowsWritten());
        assertThat(sync.verify().isEqual()).isTrue();
        assertThat(sync.run().rowsRead()).isZero();

        sql("INSERT INTO t (id) VALUES (-7); TRUNCATE t; INSERT INTO t (id) VALUES (8)");
        sync.run();
        assertCopied("t");
        POSTGRES.execute("DELETE FROM " + copy + ".t");
        assertThat(sync.verify().isEqual()).isFalse();
    }

    @Test
    void aTableThatIsAddedLaterGetsItsOwnFirstLoadOnTheSameSlot() {
        sql(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int NOT NULL, v text); CREATE UNIQUE INDEX i ON b (id);"
                        + " ALTER TABLE b REPLICA IDENTITY USING INDEX i; CREATE TABLE whole AS SELECT 1 AS id");
        logged("a").run();
        sql("INSERT INTO a VALUES (1); INSERT INTO b VALUES (1), (2)");
        Sync both = logged("a", "b").select("whole", CatalogStream::fullTable);
        assertThat(both.run().rowsWritten()).isEqualTo(4);
        sql("UPDATE b SET id = 3 WHERE id = 1; INSERT INTO a VALUES (2)");

        both.rebuild("a").run();

        Stream.of("a", "b", "whole").forEach(this::assertCopied);
        assertThat(slots()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ALTER TABLE t ADD extra text; INSERT INTO t VALUES (9, 'a', 1, 'new') | false",
                "ALTER TABLE t ADD extra text | false",
                "ALTER TABLE t ALTER name TYPE varchar(20); INSERT INTO t VALUES (9, 'much longer') | false",
                "ALTER TABLE t DROP name; INSERT INTO t VALUES (9, 7) | false",
                "CLUSTER t USING t_pkey | false",
                "ALTER TABLE t ALTER n TYPE bigint USING n * 10000000000 | true",
                "ALTER TABLE t ADD extra int DEFAULT 5 | true",
                "ALTER TABLE t ADD extra float8 DEFAULT random() | true",
                "ALTER TABLE t RENAME name TO title | true",
                "ALTER TABLE t ADD a int; UPDATE t SET a = 1; ALTER TABLE t RENAME a TO b | true",
                "ALTER TABLE t ADD a int; UPDATE t SET a = 1; ALTER TABLE t DROP a, ADD a int | true",
                "ALTER TABLE t RENAME name TO title; UPDATE t SET title = 'c'; ALTER TABLE t RENAME title TO name | true",
                "ALTER TABLE t RENAME id TO k; DELETE FROM t WHERE k = 1; ALTER TABLE t RENAME k TO id | true",
                "ALTER TABLE t ALTER n SET NOT NULL; CREATE UNIQUE INDEX i ON t (n); ALTER TABLE t REPLICA IDENTITY USING INDEX i;"
                        + " UPDATE t SET id = 5 WHERE id = 1; ALTER TABLE t REPLICA IDENTITY DEFAULT | true",
                "ALTER TABLE t DROP name; ALTER TABLE t ADD name text | true"
            })
    void columnsFlowThroughAndWhatTheLogOmitsIsLoadedAgain(String change, boolean again) {
        sql("CREATE TABLE t (id int PRIMARY KEY, name varchar(3), n int); INSERT INTO t VALUES (1, 'a', 1)");
        Sync sync = sync(tap, tap.discover().select("t", CatalogStream::logBased), target);
        sync.run();
        sql("INSERT INTO t VALUES (2, 'b', 2); " + change);

        assertThat(sync.run().warnings()).hasSize(again ? 1 : 0);
        assertCopied("t");
    }

    @Test
    void aPatternFollowsTablesThatComeAndGoAndALostStateLoadsThemAgain() {
        sql(
                "CREATE TABLE a (id int PRIMARY KEY, list text[], bytes bytea, doc jsonb); CREATE TABLE b (id int PRIMARY KEY);"
                        + " INSERT INTO a SELECT 1, ARRAY[big, 'a,\"b'], big::bytea, to_jsonb(big) FROM " + BIG
                        + " large (big)");
        Sync sync = logged("*");
        sync.run();
        sql(
                "INSERT INTO b VALUES (1); ALTER TABLE b RENAME TO c; UPDATE a SET id = 2; CREATE TABLE d (id int PRIMARY KEY)");
        sync.run();
        Stream.of("a", "c", "d").forEach(this::assertCopied);

        sql("INSERT INTO d VALUES (1); DROP TABLE d; INSERT INTO c VALUES (2)");
        sync.run();
        assertCopied("c");
        sql("CREATE TABLE d (id int PRIMARY KEY); DELETE FROM c WHERE id = 1");
        assertThatThrownBy(sync::run).hasMessageContainingAll("stream d", "Sync.fullRefresh");

        sync.withState(StateStores.memory()).run();
        Stream.of("a", "c", "d").forEach(this::assertCopied);
    }

    @Test
    void aPartitionedTableFollowsRowsThatMoveAndPartitionsThatGo() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text, u int NOT NULL DEFAULT 0) PARTITION BY RANGE (id);"
                + " CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); INSERT INTO t VALUES (1, " + BIG
                + "), (2, 'b')");
        Sync sync = logged("t");
        sync.run();
        sql("CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20); UPDATE t SET id = 11 WHERE id = 1");
        assertThat(sync.run().warnings()).isEmpty();
        assertCopied("t");

        sql("CREATE TABLE top (LIKE t INCLUDING DEFAULTS); INSERT INTO top VALUES (25)");
        sql(
                "CREATE TABLE branch (LIKE t INCLUDING DEFAULTS) PARTITION BY RANGE (id); CREATE TABLE twig PARTITION OF branch DEFAULT;"
                        + " INSERT INTO branch VALUES (41)");
        String brief =
                "CREATE TABLE brief PARTITION OF t FOR VALUES FROM (30) TO (40); COMMIT; INSERT INTO t VALUES (31);";
        for (String change : List.of(
                "TRUNCATE low",
                "CREATE UNIQUE INDEX other ON low (u); ALTER TABLE low REPLICA IDENTITY USING INDEX other;"
                        + " INSERT INTO t VALUES (3); UPDATE t SET id = 4 WHERE id = 3; ALTER TABLE low REPLICA IDENTITY DEFAULT",
                brief + " DROP TABLE brief",
                brief + " TRUNCATE brief",
                "ALTER TABLE t DETACH PARTITION brief; INSERT INTO brief VALUES (32, 'c', 0);"
                        + " ALTER TABLE t ATTACH PARTITION brief FOR VALUES FROM (30) TO (40)",
                "ALTER TABLE t ATTACH PARTITION branch FOR VALUES FROM (40) TO (50)",
                "ALTER TABLE t ATTACH PARTITION top DEFAULT",
                "DROP TABLE high")) {
            sql(change);
            assertThat(sync.run().warnings())
                    .as(change)
                    .singleElement()
                    .asString()
                    .contains("loaded again");
            assertCopied("t");
        }
    }

    @Test
    void softDeletesMarkRowsAndKeepTheirValues() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        Sync sync = logged().select("t", stream -> stream.logBased().softDeletes());
        MemoryTarget memory = Targets.memory();
        Sync inMemory = Sync.from(tap)
                .to(memory)
                .withState(StateStores.memory())
                .select("t", stream -> stream.logBased().softDeletes());
        String rows = "SELECT string_agg(id || v || (_sdc_deleted_at IS NULL), ' ' ORDER BY id) FROM " + copy + ".t";
        sync.run();
        inMemory.run();

        sql("DELETE FROM t WHERE id < 3; INSERT INTO t VALUES (2, 'B'), (4, 'd'); DELETE FROM t WHERE id = 4");
        sync.run();
        assertThat(sql(rows)).containsExactly(List.of("1afalse 2Btrue 3ctrue 4dfalse"));
        assertThat(sync.verify().isEqual()).isTrue();

        sql("TRUNCATE t; INSERT INTO t VALUES (3, 'C')");
        sync.run();
        inMemory.run();
        assertThat(sql(rows)).containsExactly(List.of("1afalse 2Bfalse 3Ctrue 4dfalse"));
        assertThat(memory.rows("t"))
                .extracting(row -> row.get("_sdc_deleted_at") == null)
                .containsExactly(false, false, true, false);

        logged("t").run();
        assertCopied("t");
    }

    @Test
    void filesGetEachChangeAsARecord(@TempDir Path folder) throws IOException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text, doc text); INSERT INTO t VALUES (1, 'a', " + BIG + ")");
        List<Json.Obj> records = new ArrayList<>();
        try (Target files = Targets.files(
                FilesTargetConfig.fromMap(Map.of("path", folder, "format", "jsonl", "compression", "none")))) {
            Sync sync = sync(tap, tap.discover().select("t", CatalogStream::logBased), files);
            sync.run();
            sql("UPDATE t SET v = 'b'; DELETE FROM t; TRUNCATE t; INSERT INTO t VALUES (2)");
            sync.run();
            sql("UPDATE t SET id = 3");
            sync.reset();
            sync.run();
        }
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file :
                    all.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
                Files.readAllLines(file)
                        .forEach(line -> records.add(Json.parse(line).asObject()));
            }
        }
        records.sort(
                Comparator.comparing((Json.Obj json) -> json.get("_sdc_lsn").asLong())
                        .thenComparing(json -> json.get("_sdc_change").asLong()));

        assertThat(records)
                .extracting(json -> json.find("id").map(Json::toString).orElse("all")
                        + (json.find("_sdc_deleted_at").isPresent() ? " deleted" : "")
                        + (json.members().containsKey("doc") ? "" : " without doc"))
                .containsExactly("1", "1 without doc", "1 deleted without doc", "all deleted", "2", "all deleted", "3");
    }

    @Test
    void singerLinesCarryDeletesAndTruncationsToAnotherProcess() {
        sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        Catalog catalog = tap.discover().select("t", CatalogStream::logBased);
        StateStore theirs = StateStores.memory();
        for (String change : List.of(
                "SELECT",
                "DELETE FROM t WHERE id = 1",
                "INSERT INTO t VALUES (3); TRUNCATE t; INSERT INTO t VALUES (4)",
                "TRUNCATE t")) {
            sql(change);
            var lines = new ByteArrayOutputStream();
            sync(tap, catalog, Targets.singer(lines)).run();
            Sync.from(Taps.singer(new ByteArrayInputStream(lines.toByteArray())))
                    .to(target)
                    .withState(theirs)
                    .run();
            assertCopied("t");
        }
    }

    @Test
    void hiddenColumnsStayHiddenAndBadValuesAreBadRecords() {
        sql("CREATE TABLE t (id int PRIMARY KEY, card text, at date)");
        List<BadRecord> bad = new ArrayList<>();
        Sync sync = sync(
                        tap,
                        tap.discover().select("t", stream -> stream.logBased().exclude("card")),
                        target)
                .onBadRecord(bad::add);
        sync.run();
        sql("INSERT INTO t VALUES (1, '4111', 'infinity'), (2, '4111', NULL)");
        sync.run();
        assertThat(bad).singleElement().asString().contains("id = 1", "infinity");

        sql("ALTER TABLE t RENAME card TO pan; INSERT INTO t VALUES (3, '4111')");
        assertThatThrownBy(sync::run).hasMessageContaining("hides the column card");
        assertThat(sql("SELECT * FROM " + copy + ".t")).containsExactly(Arrays.asList("2", null));
    }

    @Test
    void checkpointsFallBetweenTransactionsAndARefusedLoadLosesNothing() {
        sql("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        List<Long> committed = new ArrayList<>();
        Sync sync = logged("a", "b").withCheckpoints(2, Duration.ofHours(1)).withListener(event -> {
            if (event instanceof SyncEvent.Committed rows && rows.stream().equals("a")) {
                committed.add(rows.rows());
            }
        });
        sync.run();
        POSTGRES.execute("ALTER TABLE " + copy + ".b ADD CONSTRAINT small CHECK (id < 2)");
        for (int i = 0; i < 4; i++) {
            sql("INSERT INTO a SELECT 10 * " + i + " + generate_series(1, 5); INSERT INTO b VALUES (" + i + ")");
        }

        assertThatThrownBy(sync::run).hasMessageContaining("small");
        POSTGRES.execute("ALTER TABLE " + copy + ".b DROP CONSTRAINT small");
        assertThat(sync.run().stream("a").read()).isEqualTo(5);

        assertThat(committed).isNotEmpty().allMatch(rows -> rows % 5 == 0);
        Stream.of("a", "b").forEach(this::assertCopied);
    }

    @Test
    void aTargetThatTakesOneLoadARunIsFollowedByARunForEach() throws InterruptedException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (0)");
        MemoryTarget memory = Targets.memory();
        List<RunId> runs = new CopyOnWriteArrayList<>();
        Target once = takingOneLoad(memory, load -> runs.add(load.run()));
        BlockingQueue<SyncEvent> events = new LinkedBlockingQueue<>();
        Sync sync = sync(tap, tap.discover().select("t", CatalogStream::logBased), once)
                .map(Transforms.mask("v"));
        try (SyncHandle run =
                sync.withListener(events::add).follow(Duration.ofMillis(20)).start()) {
            await(events, SyncEvent.Committed.class);
            sql("INSERT INTO t VALUES (1, 'secret'); DELETE FROM t WHERE id = 0");
            await(events, SyncEvent.Committed.class);
            assertThat(run.future()).isNotDone();
        }
        assertThat(runs).hasSize(2).doesNotHaveDuplicates();
        assertThat(memory.rows("t")).singleElement().asString().contains("1").doesNotContain("secret");
    }

    @Test
    void aFirstLoadHoldsUpNeitherOtherTablesNorTheSlotWhereATargetTakesOneLoadARun() {
        sql(
                "CREATE TABLE a (id int PRIMARY KEY, v text); CREATE TABLE b (id int PRIMARY KEY); CREATE TABLE c (id int)");
        MemoryTarget memory = Targets.memory();
        List<String> loads = new ArrayList<>();
        Sync sync = Sync.from(tap)
                .to(takingOneLoad(memory, load -> loads.add(load.stream())))
                .withState(store)
                .select("a", CatalogStream::logBased)
                .select("b", CatalogStream::logBased);
        sync.run();
        sql("INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); ALTER TABLE b ADD w int DEFAULT 1");
        loads.clear();
        sync.run();
        assertThat(loads).containsExactly("b", "a");
        assertThat(ids(memory.rows("a"))).containsExactly(1L);

        sql("ALTER TABLE a RENAME v TO w; INSERT INTO a VALUES (2); ALTER TABLE a RENAME w TO v");
        assertThat(sync.run().warnings()).singleElement().asString().contains("next run");
        sql("ALTER TABLE b ADD x int DEFAULT 1");
        String before = sql("SELECT pg_current_wal_flush_lsn()").get(0).get(0);
        sync.run();
        assertThat(ids(memory.rows("a"))).containsExactly(1L, 2L);
        assertThat(is("confirmed_flush_lsn >= '" + before + "' FROM pg_replication_slots"))
                .isTrue();

        assertThatThrownBy(sync.select("c", CatalogStream::fullTable).follow()::run)
                .hasMessageContaining("a pipeline of their own");
    }

    private static Target takingOneLoad(MemoryTarget memory, Consumer<Load> seen) {
        return new ForwardingTarget(memory) {
            @Override
            public Loading loading() {
                return Loading.ONCE;
            }

            @Override
            public List<String> commit(Load load) {
                seen.accept(load);
                return super.commit(load);
            }
        };
    }

    @Test
    void followsUntilCancelledThroughACutConnection() throws InterruptedException {
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        BlockingQueue<SyncEvent> events = new LinkedBlockingQueue<>();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(POSTGRES.jdbcUrl());
            pool.setUsername(POSTGRES.user());
            pool.setPassword(POSTGRES.password());
            DataSource dataSource = pool;
            // snippet: postgres-log
            var tap = Taps.postgres(PostgresConfig.builder()
                    .dataSource(dataSource)
                    .schemas(schema)
                    .build());
            Sync sync = Sync.from(tap).to(target).withState(store).select("*", s -> s.logBased());
            SyncReport report = sync.run();
            // end snippet
            assertThat(report.log()).isPresent();

            try (tap;
                    SyncHandle run = sync.withRetry(RetryPolicy.immediate())
                            .withListener(events::add)
                            .follow(Duration.ofMillis(20))
                            .start()) {
                for (String change : List.of(
                        "INSERT INTO t VALUES (1)",
                        "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots; INSERT INTO t VALUES (2)",
                        "ALTER TABLE t ADD v text; INSERT INTO t VALUES (3, 'c')",
                        "ALTER TABLE t ADD w int DEFAULT 4")) {
                    sql(change);
                    await(events, SyncEvent.Committed.class);
                    assertCopied("t");
                }
                run.cancel();
                assertThatThrownBy(run::await).isInstanceOf(CancellationException.class);
            }
        }
        assertThat(is("NOT bool_or(active) FROM pg_replication_slots")).isTrue();
    }
}
