package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tapline.data.TaplineException;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Records the requests of a clean sync, and then fails one of them in one way, again and again. The properties {@code
 * tapline.faults} and {@code tapline.seed} set the campaign's length and its choices.
 */
class FaultCampaignTest {
    private static final int FAULTS = Integer.getInteger("tapline.faults", 12);
    private static final long SEED = Long.getLong("tapline.seed", 1);
    private static final int MOST_FAULTS_A_ROUND = 10;
    private static final Map<String, Integer> OUTCOMES = new TreeMap<>();

    @TempDir
    Path folder;

    @AfterEach
    void clearFaults() {
        Servers.clearFaults();
    }

    @AfterAll
    static void printFigures() {
        System.out.println("Seed " + SEED + ": " + OUTCOMES);
    }

    static List<Round> rounds() {
        // Only a stand-in can be told to fail a request.
        return Round.split(Route.matching("^(?!POSTGRES)"), FAULTS, MOST_FAULTS_A_ROUND);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aFaultEndsInTheRightRowsOrInAnErrorThatARerunMends(Round round) {
        Random random = round.random(SEED);
        Trial trial = new Trial(round.route(), round.store(), folder, random.nextLong());
        List<Request> ofFirstRun = finish(trial);
        trial.changeSource();
        List<Request> ofLaterRun = finish(trial);

        for (int i = 0; i < round.size(); i++) {
            // Only a first run creates the tables and the state.
            boolean first = random.nextInt(4) == 0;
            Trial victim = first
                    ? new Trial(round.route(), round.store(), folder.resolve("first" + i), random.nextLong())
                    : trial;
            Request request = pick(first ? ofFirstRun : ofLaterRun, random);
            Mishap mishap = pick(Mishap.of(request), random);
            try {
                suffer(victim, request, mishap);
                victim.changeOneStream();
                victim.finish();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(mishap + " at " + request + (first ? " of a first run" : ""), e);
            }
        }
    }

    private static List<Request> finish(Trial trial) {
        Request.Recorder recorder = new Request.Recorder();
        try (Connectors connectors = trial.open()) {
            connectors.sync(new ProtocolSteps(recorder)).run();
        }
        List<Request> requests = recorder.requests();
        trial.assertDone();
        return requests;
    }

    private static void suffer(Trial trial, Request request, Mishap mishap) {
        trial.changeSource();
        List<BooleanSupplier> armed = new ArrayList<>();
        Consumer<String> armAtItsStep = step -> {
            if (step.equals(request.step()) && armed.isEmpty()) {
                armed.add(mishap.arm().get());
            }
        };
        Throwable failure;
        try (Connectors connectors = trial.open(mishap::impatient)) {
            armAtItsStep.accept(Request.START);
            failure = catchThrowable(
                    () -> connectors.sync(new ProtocolSteps(armAtItsStep)).run());
        }
        boolean struck = armed.stream().anyMatch(BooleanSupplier::getAsBoolean);
        Servers.clearFaults();
        OUTCOMES.merge(!struck ? "never struck" : failure == null ? "ridden out" : "failed the run", 1, Integer::sum);
        if (failure == null) {
            trial.assertLoaded();
        } else {
            assertThat(failure)
                    .isInstanceOf(TaplineException.class)
                    .message()
                    .containsPattern("Cannot | answered |stays pending|retries are used up");
            trial.assertSound();
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
