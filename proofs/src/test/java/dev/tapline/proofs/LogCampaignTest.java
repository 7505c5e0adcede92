package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import dev.tapline.testkit.postgres.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The properties {@code tapline.kills} and {@code tapline.seed} set the campaign's length and its choices. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGKILL")
class LogCampaignTest {
    private static final int KILLS = Integer.getInteger("tapline.kills", 4);
    private static final long SEED = Long.getLong("tapline.seed", 1);
    private static final List<String> CALLS =
            List.of("stage", "prepare", "save pending", "commit", "save state", "release");
    private static final int LONGEST_DELAY_MILLIS = 150;

    @RegisterExtension
    static final LocalPostgres POSTGRES = LocalPostgres.start();

    @TempDir
    Path folder;

    private final Random random = new Random(SEED);
    private final Map<String, Integer> killsByStep = new TreeMap<>();

    /** A pipeline, and how to look into its schema. */
    private record Copy(Path pipeline, String schema, Function<String, List<List<String>>> query) {
        boolean isLoaded() {
            return !query.apply(
                            "SELECT 1 FROM pg_tables WHERE tablename = 'accounts' AND schemaname = '" + schema + "'")
                    .isEmpty();
        }
    }

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void bothDestinationsEqualTheSourceHoweverOftenTheSyncIsKilled() throws InterruptedException {
        WarehouseDestination warehouse = new WarehouseDestination(Mode.UPSERT);
        List<Copy> copies = List.of(
                new Copy(
                        pipeline("postgres", postgres().with("default_target_schema", "copy")),
                        "copy",
                        POSTGRES::query),
                new Copy(pipeline("redshift", warehouse.target()), warehouse.schema, Servers.REDSHIFT::query));
        try (Workload workload = new Workload(POSTGRES, SEED)) {
            for (int kill = 0; kill < KILLS; kill++) {
                Copy copy = copies.get(kill % copies.size());
                kill(copy, kill == KILLS / 2);
                assertThat(POSTGRES.query("SELECT SUM(balance) FROM accounts"))
                        .as("the source's own balances")
                        .containsExactly(List.of("0.00"));
                if (copy.isLoaded()) {
                    assertThat(copy.query().apply("SELECT SUM(balance) FROM " + copy.schema() + ".accounts"))
                            .as("the balances as of a commit, after kill %d", kill)
                            .containsExactly(List.of("0.00"));
                }
            }
            assertThat(workload.commits()).isPositive();
            System.out.println("Seed " + SEED + ": " + workload.commits() + " source commits, kills " + killsByStep);
        }

        for (Copy copy : copies) {
            // Small checkpoints were for the kills, and would make the backlog take minutes.
            Json usual = Json.read(copy.pipeline()).asObject().without("checkpoint");
            Disk.unchecked(() -> Files.writeString(copy.pipeline(), usual.toString()));
            run("sync", copy);
            run("verify", copy);
            for (String table : Workload.TABLES) {
                String columns = table.equals("accounts") ? "id, balance, doc" : "id, account";
                assertThat(Set.copyOf(copy.query()
                                .apply("SELECT " + columns + ", COUNT(*) FROM " + copy.schema() + "." + table
                                        + " GROUP BY " + columns)))
                        .isEqualTo(Set.copyOf(POSTGRES.query("SELECT " + columns + ", 1 FROM " + table)));
            }
        }
        assertThat(POSTGRES.query("SELECT count(*) FROM pg_replication_slots")).containsExactly(List.of("2"));
    }

    @Test
    @EnabledIfSystemProperty(named = "tapline.large", matches = "true")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void aTransactionOfFiveMillionRowsPassesInASmallHeap() {
        POSTGRES.execute("CREATE SCHEMA large; CREATE TABLE large.t (id int PRIMARY KEY, name text)");
        Connector source = postgres().with("schema", "large");
        Copy copy = new Copy(
                pipeline("large", source, postgres().with("default_target_schema", "large_copy")),
                "large_copy",
                POSTGRES::query);
        run("sync", copy);
        POSTGRES.execute("INSERT INTO large.t SELECT n, 'customer ' || n FROM generate_series(1, 5000000) n");

        run("sync", copy);

        assertThat(POSTGRES.query("SELECT count(*), sum(id) FROM large_copy.t"))
                .containsExactly(List.of("5000000", "12500002500000"));
        try (Child child = Child.tapline("state", "reset", copy.pipeline(), "--all")) {
            child.expect(0);
        }
    }

    /** Kills a run at a random step, or a moment after it. One that ends before that is followed by another. */
    private void kill(Copy copy, boolean serverToo) throws InterruptedException {
        for (int occurrence = 1 + random.nextInt(4); ; occurrence = 1) {
            String fatal = (random.nextBoolean() ? "before " : "after ") + CALLS.get(random.nextInt(CALLS.size()));
            try (Child child = Child.tapline("sync", copy.pipeline())) {
                Optional<String> step = child.nextStep();
                while (step.isPresent() && !(step.get().equals(fatal) && --occurrence == 0)) {
                    child.goOn();
                    step = child.nextStep();
                }
                if (step.isEmpty()) {
                    child.expect(0);
                    continue;
                }
                if (serverToo || random.nextBoolean()) {
                    child.goOn();
                    Thread.sleep(random.nextInt(LONGEST_DELAY_MILLIS));
                }
                if (serverToo) {
                    POSTGRES.kill();
                    POSTGRES.restart();
                }
                child.kill();
                if (child.finish() == Child.KILLED || serverToo) {
                    killsByStep.merge(step.get(), 1, Integer::sum);
                    return;
                }
                child.expect(0);
            }
        }
    }

    private static void run(String command, Copy copy) {
        try (Child child = Child.tapline(command, copy.pipeline())) {
            child.expect(0);
        }
    }

    private static Connector postgres() {
        return new Connector("postgres", Json.of(POSTGRES.settings()).asObject());
    }

    private Path pipeline(String name, Connector target) {
        return pipeline(name, postgres(), target);
    }

    private Path pipeline(String name, Connector tap, Connector target) {
        Json pipeline = Json.object()
                .with("tap", tap.toJson())
                .with("target", Watched.target(target))
                .with(
                        "state",
                        Watched.store(
                                new Connector("file", Json.object().with("path", folder.resolve(name + ".state"))),
                                false))
                .with("select", Map.of("*", Map.of("log_based", true)))
                .with("checkpoint", Map.of("rows", 100));
        return Disk.unchecked(() -> Files.writeString(folder.resolve(name + ".json"), pipeline.toString()));
    }
}
