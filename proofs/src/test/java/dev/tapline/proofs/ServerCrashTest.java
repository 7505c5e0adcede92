package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.data.TaplineException;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills PostgreSQL at a step of a sync, or soon after it. The properties {@code tapline.crashes} and {@code
 * tapline.seed} set the campaign's length and its choices.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGKILL")
@DisabledIfSystemProperty(named = "tapline.postgres", matches = "(?!embedded).*", disabledReason = "kills the server")
class ServerCrashTest {
    private static final int CRASHES = Integer.getInteger("tapline.crashes", 4);
    private static final long SEED = Long.getLong("tapline.seed", 1);
    private static final long LONGEST_DELAY_NANOS = 30_000_000;
    private static final Map<String, Integer> OUTCOMES = new TreeMap<>();

    @TempDir
    Path folder;

    @AfterAll
    static void printFigures() {
        System.out.println("Seed " + SEED + ": " + OUTCOMES);
    }

    static List<Round> rounds() {
        return Round.split(Route.matching("^POSTGRES"), CRASHES, 14);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everyRowLandsOnceHoweverOftenTheServerIsKilled(Round round) {
        Random random = round.random(SEED);
        Trial trial = new Trial(round.route(), round.store(), folder, random.nextLong());
        for (Kill kill : Kill.deck(round.route(), round.turn(), random).subList(0, round.size())) {
            trial.changeSource();
            suffer(trial, kill);
        }
        trial.finish();
    }

    @Test
    void aPendingLoadWhoseRowsACrashTookIsReadAgain() {
        Trial trial = new Trial(Route.POSTGRES_TO_POSTGRES_KEYLESS, Store.FILE, folder, SEED);
        try (Connectors connectors = trial.open()) {
            connectors.dieAt("before commit");
        }

        Servers.crashPostgres();

        try (Connectors connectors = trial.open()) {
            assertThat(connectors.sync().run().warnings()).anyMatch(warning -> warning.contains("as after a crash"));
        }
        trial.assertDone();
    }

    private static void suffer(Trial trial, Kill kill) {
        AtomicReference<CompletableFuture<Void>> crash = new AtomicReference<>();
        AtomicBoolean struck = new AtomicBoolean();
        ProtocolSteps steps = new ProtocolSteps(step -> {
            if (step.equals(kill.step()) && !struck.getAndSet(true)) {
                crash.set(CompletableFuture.runAsync(
                        Servers::crashPostgres,
                        CompletableFuture.delayedExecutor(
                                (long) (kill.delay() * LONGEST_DELAY_NANOS), TimeUnit.NANOSECONDS)));
                if (kill.delay() == 0) {
                    crash.get().join();
                }
            }
        });
        Throwable failure;
        try (Connectors connectors = trial.open(
                connector -> connector.type().equals("postgres") ? connector.with("timeout_seconds", 10) : connector)) {
            failure = catchThrowable(() -> connectors.syncWithStaging(steps).run());
        }
        Optional.ofNullable(crash.get()).ifPresent(CompletableFuture::join);
        OUTCOMES.merge(
                !struck.get() ? "never struck" : failure == null ? "ridden out" : "failed the run", 1, Integer::sum);
        if (failure == null) {
            trial.assertLoaded();
        } else {
            assertThat(failure).as("%s", kill).isInstanceOf(TaplineException.class);
            trial.assertSound();
        }
    }
}
