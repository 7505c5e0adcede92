package dev.tapline.proofs;

import dev.tapline.proofs.model.DatabaseDestination;
import dev.tapline.proofs.model.DatabaseSource;
import dev.tapline.proofs.model.FolderSource;
import dev.tapline.proofs.model.MemoryDestination;
import dev.tapline.proofs.model.Scenario;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds promises 23 to 27 and 29 against random sequences of what people do on an ordinary day. The property {@code
 * tapline.sequences} sets how many each scenario gets, and {@code tapline.seed} the seed of the first. {@code tapline.routes}
 * keeps the scenarios that have it in their names, in upper case, and {@code tapline.crashing} kills PostgreSQL after one commit in four.
 */
class SequenceModelTest {
    private static final int SEQUENCES = Integer.getInteger("tapline.sequences", 1);
    private static final String ROUTES = System.getProperty("tapline.routes", "");
    private static final boolean CRASHING = Boolean.getBoolean("tapline.crashing");
    private static final long SEED = Long.getLong("tapline.seed", 1);

    /** A scenario without a server is so much faster that it gets this many times the sequences. */
    private static final int WITHOUT_A_SERVER = 20;

    static List<Scenario> scenarios() {
        Scenario.Sources folder = (name, home, keyed) -> new FolderSource(home.resolve(name), keyed);
        Scenario.Sources table = tablesOf(Servers.IN_REDSHIFT);
        Scenario.Sources postgresTable = tablesOf(Servers.IN_POSTGRES);
        Scenario.Destinations memory = random -> new MemoryDestination();
        Scenario.Destinations redshift = random -> tableOf(Servers.IN_REDSHIFT, random, false);
        Scenario.Destinations postgres = random -> tableOf(Servers.IN_POSTGRES, random, CRASHING);
        List<Scenario> scenarios = new ArrayList<>();
        for (boolean keyed : List.of(true, false)) {
            scenarios.add(new Scenario("folder to memory", folder, memory, keyed, SEQUENCES * WITHOUT_A_SERVER));
            scenarios.add(new Scenario("folder to Redshift", folder, redshift, keyed, SEQUENCES));
            scenarios.add(new Scenario("Redshift to memory", table, memory, keyed, SEQUENCES));
            scenarios.add(new Scenario("Redshift to Redshift", table, redshift, keyed, SEQUENCES));
            scenarios.add(new Scenario("folder to PostgreSQL", folder, postgres, keyed, SEQUENCES));
            scenarios.add(new Scenario("PostgreSQL to PostgreSQL", postgresTable, postgres, keyed, SEQUENCES));
            scenarios.add(new Scenario(
                    "PostgreSQL to Redshift",
                    postgresTable,
                    random -> tableOf(Servers.IN_REDSHIFT, random, CRASHING),
                    keyed,
                    SEQUENCES));
        }
        return scenarios.stream()
                .filter(scenario -> scenario.route().toUpperCase(Locale.ROOT).contains(ROUTES))
                .toList();
    }

    private static Scenario.Sources tablesOf(SqlServer server) {
        return (name, home, keyed) -> {
            String schema = Servers.newName();
            return new DatabaseSource(server::query, server.tap(schema), schema, keyed);
        };
    }

    private static DatabaseDestination tableOf(SqlServer server, Random random, boolean crashing) {
        String schema = Servers.newName();
        boolean shared = random.nextBoolean();
        Random crashes = new Random(random.nextLong());
        // Between a load's commit and its release, so that no staged row is lost and the run goes on.
        ProtocolSteps steps = new ProtocolSteps(step -> {
            if (crashing && step.equals("after commit") && crashes.nextInt(4) == 0) {
                Servers.crashPostgres();
            }
        });
        TwoPhaseTarget target = server.target(schema, DatabaseDestination.tables(shared));
        return new DatabaseDestination(server::query, crashing ? steps.of(target) : target, schema, shared);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void theTableIsWhatThePromisesSayAfterEveryOperation(Scenario scenario, @TempDir Path folder) {
        scenario.check(SEED, folder);
    }
}
