package dev.tapline.proofs;

import dev.tapline.proofs.model.FolderSource;
import dev.tapline.proofs.model.MemoryDestination;
import dev.tapline.proofs.model.RedshiftDestination;
import dev.tapline.proofs.model.RedshiftSource;
import dev.tapline.proofs.model.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds promises 23 to 27 and 29 against random sequences of what people do on an ordinary day. The property {@code
 * tapline.sequences} sets how many each scenario gets, and {@code tapline.seed} the seed of the first.
 */
class SequenceModelTest {
    private static final int SEQUENCES = Integer.getInteger("tapline.sequences", 1);
    private static final long SEED = Long.getLong("tapline.seed", 1);

    /** A scenario without a server is so much faster that it gets this many times the sequences. */
    private static final int WITHOUT_A_SERVER = 20;

    static List<Scenario> scenarios() {
        Scenario.Sources folder = (name, home, keyed) -> new FolderSource(home.resolve(name), keyed);
        Scenario.Sources table = (name, home, keyed) -> new RedshiftSource(Servers.REDSHIFT, Servers.newName(), keyed);
        Scenario.Destinations memory = random -> new MemoryDestination();
        Scenario.Destinations redshift = random ->
                new RedshiftDestination(Servers.REDSHIFT, Servers.S3, Servers.newName(), random.nextBoolean());
        List<Scenario> scenarios = new ArrayList<>();
        for (boolean keyed : List.of(true, false)) {
            scenarios.add(new Scenario("folder to memory", folder, memory, keyed, SEQUENCES * WITHOUT_A_SERVER));
            scenarios.add(new Scenario("folder to Redshift", folder, redshift, keyed, SEQUENCES));
            scenarios.add(new Scenario("Redshift to memory", table, memory, keyed, SEQUENCES));
            scenarios.add(new Scenario("Redshift to Redshift", table, redshift, keyed, SEQUENCES));
        }
        return scenarios;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void theTableIsWhatThePromisesSayAfterEveryOperation(Scenario scenario, @TempDir Path folder) {
        scenario.check(SEED, folder);
    }
}
