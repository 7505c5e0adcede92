package dev.tapline.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncEvent;
import dev.tapline.SyncHandle;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.internal.threads.Threads;
import dev.tapline.postgres.PostgresConfig;
import dev.tapline.postgres.PostgresTargetConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/** A million changes from PostgreSQL's log, beside a loop that only receives them; and the delay when following. */
final class PostgresLog {
    private static final int CHANGES = 1_000_000;
    private static final int DELAYS = 5;
    private static final String TARGET = "log-target.json";
    private static final String STATE = "log-state.json";
    private static final String DIGEST =
            "SELECT count(*), sum(hashtext((id, placed_at, customer, total, paid)::text)) FROM ";
    // Each transaction has 60 inserts, 30 updates and 10 deletes.
    private static final String WORKLOAD = """
            DO $$ BEGIN SET synchronous_commit TO off; FOR i IN 0..%d LOOP
              INSERT INTO orders SELECT n, now(), 'customer number ' || n, n / 100.0, false FROM generate_series(60 * i, 60 * i + 59) n;
              UPDATE orders SET paid = true WHERE id BETWEEN 30 * i AND 30 * i + 29;
              DELETE FROM orders WHERE id BETWEEN 10 * i AND 10 * i + 9;
              COMMIT;
            END LOOP; END $$""";

    private final Rig rig;
    private final LocalPostgres postgres;
    // The destination has a server of its own, or each run would lengthen the log that the next one reads.
    private final LocalPostgres copies = LocalPostgres.start();
    private final String state;
    private final String slot;

    /** Each run starts from a copy of the slot and of the state as they were after the first load. */
    private PostgresLog(Rig rig) {
        this.rig = rig;
        this.postgres = rig.sandbox().postgres();
        postgres.execute(
                "CREATE TABLE orders (id bigint PRIMARY KEY, placed_at timestamptz, customer text, total numeric(12,2), paid boolean)");
        Json target = Json.of(copies.settings()).asObject().with("default_target_schema", "loaded");
        Uncheck.run(() -> Files.writeString(rig.folder().resolve(TARGET), target.toString()));
        WithTapline.sync(rig.folder(), "table");
        this.state = Uncheck.get(() -> Files.readString(rig.folder().resolve(STATE)));
        this.slot = requireNonNull(postgres.query("SELECT slot_name FROM pg_replication_slots")
                .get(0)
                .get(0));
        postgres.execute("SELECT pg_copy_logical_replication_slot('" + slot + "', 'start')");
        postgres.execute(WORKLOAD.formatted(CHANGES / 100 - 1));

        postgres.execute("CHECKPOINT");
    }

    static List<Comparison> comparisons(Rig rig) {
        PostgresLog log = new PostgresLog(rig);
        Comparison.Side bare = new Comparison.Side("a loop that only receives them", check -> {
            log.rewind();
            return rig.run(Libraries.POSTGRES, BareLoop.class, log.postgres.jdbcUrl(), log.slot);
        });
        return List.of(
                new Comparison(log.drain("Log to JSON Lines", "files"), bare, Comparison.Metric.WALL, 2),
                new Comparison(log.drain("Log to PostgreSQL", "table"), bare, Comparison.Metric.WALL, 2),
                new Comparison(
                        new Comparison.Side("Delay when following", check -> log.delay(Sync::follow)),
                        new Comparison.Side(
                                "following every 100 ms",
                                check -> log.delay(sync -> sync.follow(Duration.ofMillis(100)))),
                        Comparison.Metric.WALL,
                        Comparison.NO_GOAL));
    }

    private Comparison.Side drain(String name, String destination) {
        return new Comparison.Side(name, check -> {
            rewind();
            Cost cost = rig.run(Libraries.POSTGRES, WithTapline.class, destination);
            boolean right = rig.printed().contains(Integer.toString(CHANGES))
                    && (!check
                            || destination.equals("files")
                            || postgres.query(DIGEST + "orders").equals(copies.query(DIGEST + "loaded.orders")));
            if (!right) {
                throw new IllegalStateException("The destination does not have the changes");
            }
            return cost;
        });
    }

    private void rewind() {
        copies.execute("TRUNCATE loaded.orders");
        postgres.execute("SELECT pg_drop_replication_slot('%1$s'), pg_copy_logical_replication_slot('start', '%1$s')"
                .formatted(slot));
        Uncheck.run(() -> Files.writeString(rig.folder().resolve(STATE), state));
    }

    /** Returns the median time from a source commit until the destination's commit is reported. */
    private Cost delay(UnaryOperator<Sync> following) {
        postgres.execute("CREATE TABLE IF NOT EXISTS pings (id serial PRIMARY KEY)");
        BlockingQueue<SyncEvent> events = new LinkedBlockingQueue<>();
        List<Cost> delays = new ArrayList<>();
        try (Tap tap = Taps.postgres(rig.sandbox().postgresConfig());
                Target target = Targets.postgres(
                        PostgresTargetConfig.fromFile(rig.folder().resolve(TARGET)))) {
            Sync sync =
                    Sync.from(tap).to(target).withState(StateStores.memory()).select("pings", CatalogStream::logBased);
            sync.run();
            try (SyncHandle run =
                    following.apply(sync.withListener(events::add)).start()) {
                while (delays.size() < DELAYS) {
                    // The commits are spread evenly over the default interval.
                    Threads.await(() -> Thread.sleep((2L * delays.size() + 1) * 1_000 / DELAYS));
                    postgres.execute("INSERT INTO pings DEFAULT VALUES");
                    long start = System.nanoTime();
                    Threads.await(() -> {
                        while (!(events.take() instanceof SyncEvent.Committed)) {
                            if (run.future().isDone()) {
                                run.await();
                            }
                        }
                    });
                    delays.add(new Cost(Double.NaN, (System.nanoTime() - start) / 1e9, Double.NaN));
                }
            }
            sync.reset();
        }
        return Cost.median(delays);
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            System.out.println(sync(folder, arguments.get(0)));
        }

        static long sync(Path folder, String destination) {
            try (Tap tap = Taps.postgres(PostgresConfig.fromFile(folder.resolve("tap-postgres.json")));
                    Target target = destination.equals("table")
                            ? Targets.postgres(PostgresTargetConfig.fromFile(folder.resolve(TARGET)))
                            : Targets.files(FilesTargetConfig.fromMap(
                                    Map.of("path", folder.resolve("out"), "format", "jsonl", "compression", "none")))) {
                return Sync.from(tap)
                        .to(target)
                        .withState(StateStores.file(folder.resolve(STATE)))
                        .select("orders", CatalogStream::logBased)
                        .run()
                        .rowsWritten();
            }
        }
    }

    static final class BareLoop implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws SQLException {
            Json.Obj config = Json.read(folder.resolve("tap-postgres.json")).asObject();
            try (Connection connection = DriverManager.getConnection(
                    arguments.get(0) + "&replication=database&preferQueryMode=simple&assumeMinServerVersion=10",
                    config.get("user").asText(),
                    config.get("password").asText())) {
                PGReplicationStream stream = connection
                        .unwrap(PGConnection.class)
                        .getReplicationAPI()
                        .replicationStream()
                        .logical()
                        .withSlotName(arguments.get(1))
                        .withSlotOption("proto_version", 1)
                        .withSlotOption("publication_names", arguments.get(1))
                        .start();
                for (int changes = 0; changes < CHANGES; ) {
                    byte type = requireNonNull(stream.read()).get();
                    changes += type == 'I' || type == 'U' || type == 'D' ? 1 : 0;
                }
            }
        }
    }
}
