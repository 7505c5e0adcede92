package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The properties {@code tapline.kills}, {@code tapline.routes} and {@code tapline.seed} set the campaign's length and its choices. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGKILL")
class CrashCampaignTest {
    private static final int KILLS = Integer.getInteger("tapline.kills", Route.values().length);
    private static final long SEED = Long.getLong("tapline.seed", 1);
    private static final int STEPS = 14;
    private static final CrashCampaign CAMPAIGN = new CrashCampaign();

    @TempDir
    Path folder;

    @BeforeAll
    static void archiveClasses(@TempDir Path folder) {
        Trial trial = new Trial(Route.S3_TO_REDSHIFT_UPSERT, Store.S3, folder, SEED);
        Path pipeline = trial.pipelineFile(Trial.CHECKPOINT_ROWS, false);
        try (Child child = Child.training("sync", pipeline)) {
            child.expect(0);
        }
        trial.assertDone();
    }

    @AfterAll
    static void printFigures() {
        System.out.println("Seed " + SEED + ": " + CAMPAIGN);
    }

    static List<Round> rounds() {
        return Round.split(Route.matching(System.getProperty("tapline.routes", "")), KILLS, STEPS);
    }

    @ParameterizedTest
    @MethodSource("rounds")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everyRowLandsOnceHoweverOftenTheSyncIsKilled(Round round) {
        Random random = round.random(SEED);
        Trial trial = new Trial(round.route(), round.store(), folder, random.nextLong());
        Path pipeline = trial.pipelineFile(Trial.CHECKPOINT_ROWS, false);

        for (Kill kill : Kill.deck(round.route(), round.turn(), random).subList(0, round.size())) {
            CAMPAIGN.kill(trial, pipeline, kill);
            trial.assertSound();
        }

        CAMPAIGN.finish(trial, trial.pipelineFile(10 * Trial.CHECKPOINT_ROWS, false));
    }

    @Test
    void withoutThePendingStepTheCheckFindsDuplicates() {
        Trial trial = new Trial(Route.S3_TO_REDSHIFT_KEYLESS, Store.FILE, folder, SEED);
        Path pipeline = trial.pipelineFile(10 * Trial.CHECKPOINT_ROWS, true);
        CrashCampaign broken = new CrashCampaign();

        broken.kill(trial, pipeline, new Kill("after commit", 1, 0));

        assertThatThrownBy(() -> broken.finish(trial, pipeline))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("rows repeated in orders");
    }
}
