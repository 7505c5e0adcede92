package dev.tapline.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Row;
import dev.tapline.data.TransientException;
import dev.tapline.internal.sql.Statements;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.redshift.internal.dialect.RedshiftReading;
import dev.tapline.redshift.internal.unload.UnloadArea;
import dev.tapline.redshift.internal.unload.UnloadedFile;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Split;
import dev.tapline.state.State;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@StandInOnly
class TapFaultsTest extends TapFixture {
    private final MemoryTarget target = Targets.memory();

    @BeforeEach
    void createTable() {
        warehouse.execute("CREATE TABLE t (id int, k int)");
        fill(3_000, "n, n / 3");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 1_500, 2_999})
    void aCutInMidResultFailsOrIsRetriedButNeverActivatesAShortTable(int after) {
        RedshiftTap tap = tap();
        Catalog catalog = tap.discover().select("t");
        sync(tap, catalog, target).run();
        List<Row> before = target.rows("t");
        warehouse.execute("UPDATE t SET k = -1");

        REDSHIFT.faults().cutAfterRows("SELECT t\\.", after);
        assertThatThrownBy(sync(tap, catalog, target).withRetry(RetryPolicy.none())::run)
                .isInstanceOf(TransientException.class);
        assertThat(target.rows("t")).isEqualTo(before);

        REDSHIFT.faults().cutAfterRows("SELECT t\\.", after);
        sync(tap, catalog, target).run();
        assertThat(target.rows("t"))
                .hasSize(3_000)
                .allMatch(row -> Long.valueOf(-1).equals(row.get("k")));
    }

    @Test
    void aCutIncrementalReadLoadsEachRowOnce() {
        RedshiftTap tap = tap();
        REDSHIFT.faults().cutAfterRows("SELECT t\\.", 2_500);
        sync(tap, tap.discover().select("t", s -> s.incremental("k")), target)
                .withCheckpoints(1, Duration.ofHours(1))
                .run();
        assertThat(ids(target.rows("t"))).hasSize(3_000).doesNotHaveDuplicates();
    }

    @Test
    void aCallersPoolWithTheRingBufferOnNeverActivatesAShortTable() {
        try (HikariDataSource pool = pool("")) {
            RedshiftTap tap = open(RedshiftConfig.builder()
                    .dataSource(pool)
                    .schemas(warehouse.schema)
                    .build());
            Catalog catalog = tap.discover().select("t");
            for (int after = 150; after < 3_000; after += 700) {
                REDSHIFT.faults().cutAfterRows("SELECT t\\.", after);
                sync(tap, catalog, target).run();
                assertThat(target.rows("t")).hasSize(3_000);
            }
        }
    }

    @Test
    void aResultThatEndsEarlyOnALiveConnectionIsCaughtByTheCount() {
        try (HikariDataSource pool = new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return withMaxRows(REDSHIFT.connect());
            }
        }) {
            RedshiftTap tap = open(RedshiftConfig.builder()
                    .dataSource(pool)
                    .schemas(warehouse.schema)
                    .build());
            assertThatThrownBy(sync(tap, tap.discover().select("t"), target).withRetry(RetryPolicy.none())::run)
                    .hasMessageContaining("50 rows of 3000");
            assertThat(target.streams()).isEmpty();
        }
    }

    @Test
    void anOriginIsTheSameThroughACallersPoolAndHoldsNoLogin() {
        try (HikariDataSource pool = pool("")) {
            RedshiftTap borrowing = open(RedshiftConfig.builder()
                    .dataSource(pool)
                    .schemas(warehouse.schema)
                    .query("a", "SELECT 'secret' AS a")
                    .query("b", "SELECT 'other' AS a")
                    .build());
            Catalog catalog = borrowing.discover();

            assertThat(borrowing.origin(catalog.stream("t")))
                    .isEqualTo(tap().origin(catalog.stream("t")))
                    .matches("redshift://[\\w.]+:" + REDSHIFT.port() + "/dev/" + warehouse.schema + "\\.t");
            assertThat(borrowing.origin(catalog.stream("a")))
                    .doesNotContain("secret")
                    .isNotEqualTo(borrowing.origin(catalog.stream("b")));
        }
    }

    @Test
    void aCallersPoolStaysOpenWithItsSettings() throws SQLException {
        try (HikariDataSource pool = pool("SET timezone TO 'Asia/Tokyo'; SET extra_float_digits TO 0")) {
            try (RedshiftTap tap = Taps.redshift(RedshiftConfig.builder()
                    .dataSource(pool)
                    .query("t", "SELECT current_setting('timezone') AS zone")
                    .build())) {
                assertThat(read(tap, s -> s)).hasToString("[{\"zone\":\"UTC\"}]");
                assertThat(tap.recipe()).isEmpty();
            }
            try (Connection connection = pool.getConnection()) {
                assertThat(new Statements(connection, Duration.ofMinutes(1))
                                .query(
                                        "SELECT current_setting('timezone') || current_setting('extra_float_digits')",
                                        row -> row.getString(1)))
                        .containsExactly("Asia/Tokyo0");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT t\\.", "UNLOAD"})
    void anInterruptCancelsAStatementThatHangs(String statement) throws InterruptedException {
        RedshiftTap tap = tap(statement.equals("UNLOAD"), Map.of());
        Sync sync = sync(tap, tap.discover().select("t"), target);
        REDSHIFT.faults().stall(statement);
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        Thread runner = new Thread(() -> failure.complete(catchThrowable(sync::run)));
        runner.start();
        while (!REDSHIFT.faults().pending().isEmpty() && runner.isAlive()) {
            runner.join(10);
        }
        runner.interrupt();
        assertThat(failure).succeedsWithin(Duration.ofSeconds(25)).isInstanceOf(CancellationException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT t\\.", "UNLOAD"})
    void aStatementThatHangsEndsAtTheDeadline(String statement) {
        RedshiftTap tap = tap(statement.equals("UNLOAD"), Map.of("timeout_seconds", 1));
        Sync sync = sync(tap, tap.discover().select("t"), target);
        REDSHIFT.faults().stall(statement);

        assertThatThrownBy(sync::run).hasMessageContaining("raise timeout_seconds");
    }

    @Test
    void aSmallTableIsNotUnloadedAndALargeOneHasASplitAFile() {
        RedshiftTap small = tap(true, Map.of("unload_min_rows", 3_001));
        Catalog catalog = small.discover().selectAll();
        assertThat(small.plan(catalog, State.EMPTY)).hasSize(1);
        assertThat(files()).isEmpty();

        RedshiftTap large =
                tap(true, Map.of("unload_min_rows", 3_000, "aws_redshift_unload_role_arn", REDSHIFT.iamRole()));
        List<Split> plan = large.plan(catalog, State.EMPTY);
        assertThat(plan).hasSize(5);
        assertThat(statements()).noneMatch(sql -> sql.contains("ACCESS_KEY"));
        large.release(plan);
        assertThat(files()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aFileThatDisagreesWithItsManifestIsRefused(int rowsInManifest) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write("1\n2\n".getBytes(UTF_8));
        }
        Warehouse.S3.put(warehouse.bucket, "part", packed.toByteArray());
        Source source = new Source(
                "t",
                "t",
                "t",
                List.of(),
                List.of(new RedshiftReading(false).column("id", "int", 0, 0, true)),
                List.of());
        try (UnloadArea area =
                new UnloadArea(config(warehouse, true, Map.of()).unloading().orElseThrow())) {
            UnloadedFile file =
                    new UnloadedFile(area.files().list("part", key -> true).get(0), rowsInManifest, "N");
            assertThatThrownBy(() -> file.read(area.files(), source, row -> {}))
                    .isInstanceOf(TransientException.class)
                    .hasMessageContaining("manifest");
        }
    }

    @Test
    void anUnloadWhoseReplyIsLostLeavesNoFiles() {
        REDSHIFT.faults().loseReplyTo("UNLOAD");
        assertThat(read(tap(true, Map.of()), s -> s)).hasSize(3_000);
        assertThat(files()).isEmpty();
    }

    @Test
    void aLaterRunClearsAbandonedFilesButNotThoseOfALiveRun() {
        RedshiftTap tap = tap(true, Map.of());
        Catalog catalog = tap.discover().selectAll();
        tap.plan(catalog, State.EMPTY);
        List<String> abandoned = files();
        tap.plan(catalog, State.EMPTY);
        List<String> live =
                files().stream().filter(key -> !abandoned.contains(key)).toList();
        abandoned.forEach(key -> Warehouse.S3.setLastModified(
                warehouse.bucket, key, Instant.now().minus(Duration.ofDays(2))));

        sync(tap, catalog, target).run();

        assertThat(files()).isNotEmpty().isEqualTo(live);
    }

    private static HikariDataSource pool(String settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(REDSHIFT.jdbcUrl());
        pool.setUsername(REDSHIFT.user());
        pool.setPassword(REDSHIFT.password());
        pool.setMaximumPoolSize(1);
        pool.setConnectionInitSql(settings.isEmpty() ? null : settings);
        return pool;
    }

    /** Makes the real driver end results early, as its ring buffer does only now and then. */
    private static Connection withMaxRows(Connection real) {
        return (Connection) Proxy.newProxyInstance(
                TapFaultsTest.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    return method.getName().equals("createStatement") ? withMaxRows((Statement) result) : result;
                });
    }

    /** Sets the limit at the last moment, since the tap sets one of its own. */
    private static Statement withMaxRows(Statement real) {
        return (Statement) Proxy.newProxyInstance(
                TapFaultsTest.class.getClassLoader(), new Class<?>[] {Statement.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("executeQuery")) {
                        real.setMaxRows(50);
                    }
                    return method.invoke(real, arguments);
                });
    }
}
