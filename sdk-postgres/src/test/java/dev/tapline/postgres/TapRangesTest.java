package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.SyncHandle;
import dev.tapline.SyncReport;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Row;
import dev.tapline.data.TransientException;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import dev.tapline.transform.Transforms;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TapRangesTest extends TapFixture {
    private static final int ROWS = 20_000;
    private static final String FILL =
            "; INSERT INTO t (id, pad) SELECT n, repeat('x', 200) FROM generate_series(1, " + ROWS + ") n";

    private final PostgresTap tap = tap(Map.of("split_megabytes", 1));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(id int PRIMARY KEY, pad text)",
                "(id int, pad text)",
                "(id int, pad text) PARTITION BY LIST ((id % 3)); CREATE TABLE a PARTITION OF t FOR VALUES IN (0);"
                        + " CREATE TABLE b PARTITION OF t DEFAULT"
            })
    void rangesShareTheSnapshotOfTheirPlan(String definition) {
        sql("CREATE TABLE t " + definition + FILL);
        List<String> plans = new ArrayList<>();

        List<Row> rows = read(
                after(plan -> {
                    assertThat(plan).hasSizeGreaterThan(3);
                    plans.add(plan.toString());
                    sql("UPDATE t SET id = id + " + ROWS + " WHERE id % 7 = 0; DELETE FROM t WHERE id % 11 = 0");
                }),
                stream -> stream);

        assertThat(ids(rows)).isEqualTo(range(1, ROWS));
        assertThat(plans).singleElement().asString().contains("ctid >=");
        assertThat(sql("SELECT pid FROM pg_stat_activity WHERE query LIKE '%pg_export_snapshot()'"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VACUUM FULL t",
                "ALTER TABLE t ALTER pad TYPE varchar(300)",
                "CREATE TABLE u AS TABLE t; TRUNCATE t; INSERT INTO t TABLE u",
                "CREATE TABLE u AS TABLE t; DROP TABLE t; ALTER TABLE u RENAME TO t",
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE query LIKE '%pg_export_snapshot()'"
            })
    void aSnapshotThatNoLongerShowsTheRowsIsPlannedAgain(String change) {
        sql("CREATE TABLE t (id int, pad text)" + FILL);
        AtomicInteger plans = new AtomicInteger();

        List<Row> rows = read(
                after(plan -> {
                    if (plans.incrementAndGet() == 1 && change.startsWith("VACUUM")) {
                        POSTGRES.execute("VACUUM FULL " + schema + ".t");
                    } else if (plans.get() == 1) {
                        sql(change);
                    }
                }),
                stream -> stream);

        assertThat(ids(rows)).isEqualTo(range(1, ROWS));
        assertThat(plans).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "; CREATE INDEX ON t (k)"})
    void anIncrementalReadInRangesResumesFromAnyCheckpoint(String index) {
        sql("CREATE TABLE t (id int, pad text, k int GENERATED ALWAYS AS (NULLIF(id * 7 % 3001, 5) * 10) STORED)" + FILL
                + index);
        Catalog catalog = tap.discover().select("t", stream -> stream.incremental("k"));
        List<Split> plan = tap.plan(catalog.selected(), State.EMPTY);
        tap.release(plan);
        assertThat(plan).hasSizeGreaterThan(3);
        MemoryTarget target = Targets.memory();
        AtomicInteger seen = new AtomicInteger();

        SyncReport report = sync(tap, catalog, target)
                .withCheckpoints(500, Duration.ofHours(1))
                .withParallelism(1)
                .map("t", Transforms.filter(row -> {
                    if (seen.incrementAndGet() % 9_000 == 0 && seen.get() < ROWS) {
                        throw new TransientException("cut");
                    }
                    return true;
                }))
                .run();

        assertThat(report.retries()).isPositive();
        assertThat(ids(target.rows("t"))).isEqualTo(range(1, ROWS));
        sql("INSERT INTO t (id) VALUES (" + 3001 * 100 + " + 1286)");
        assertThat(tap.plan(catalog.selected(), report.state())).hasSize(1);
    }

    @Test
    void aPoolOfOneReadsALargeTableInOnePiece() {
        sql("CREATE TABLE t (id int, pad text)" + FILL);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(POSTGRES.dataSource());
            pool.setMaximumPoolSize(1);
            PostgresTap pooled = open(PostgresConfig.builder()
                    .dataSource(pool)
                    .schemas(schema)
                    .splitMegabytes(1)
                    .build());

            try (Stream<Row> abandoned = Taps.rows(pooled, "t")) {
                assertThat(abandoned.findFirst()).isPresent();
            }
            assertThat(read(pooled, stream -> stream)).hasSize(ROWS);
        }
    }

    @Test
    void cancellingEndsACopyThatWaits() {
        PostgresTap slow = tap(Map.of("queries", Map.of("t", Map.of("sql", "SELECT pg_sleep(600) AS " + schema))));
        String running =
                "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'COPY%" + schema + "%'";
        try (SyncHandle run =
                sync(slow, slow.discover().select("t"), Targets.memory()).start()) {
            while (sql(running).isEmpty()) {
                assertThat(run.future()).isNotDone();
            }
        }
        assertThat(sql(running)).isEmpty();
    }

    /** Returns the tap, with something to do between each plan and its reads. */
    private Tap after(Consumer<List<Split>> planned) {
        return (Tap) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Tap.class}, (self, method, arguments) -> {
                    try {
                        Object result = method.invoke(tap, arguments);
                        if (method.getName().equals("plan")) {
                            planned.accept(((List<?>) result)
                                    .stream().map(Split.class::cast).toList());
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
