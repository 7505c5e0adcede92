package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.spi.Tap;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.ProtocolSteps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** An incremental stream that is read from its start, into a table that already has rows. */
class FirstIncrementTest {
    private final Source source = new TableSource(Servers.IN_REDSHIFT, Mode.APPEND);
    private final WarehouseDestination warehouse = new WarehouseDestination(Mode.APPEND);
    private final StateStore store = StateStores.memory();

    @Test
    void rowsThatAnotherToolLoadedStay() {
        source.change("orders", new Random(1));
        Servers.REDSHIFT.execute("CREATE SCHEMA " + warehouse.schema + "; CREATE TABLE " + warehouse.schema
                + ".orders (id BIGINT, note VARCHAR(40));" + " INSERT INTO " + warehouse.schema
                + ".orders VALUES (-1, 'history')");

        sync(store, step -> {});

        assertThat(warehouse.rows("orders"))
                .contains(new Item(-1L, "history"))
                .hasSize(source.rows("orders").size() + 1);
    }

    @Test
    void aLostStateRemovesAndRepeatsNothing() {
        source.change("orders", new Random(1));
        sync(store, step -> {});
        int loaded = warehouse.rows("orders").size();
        source.change("orders", new Random(2));
        List<Integer> sizesSeen = new ArrayList<>();

        sync(StateStores.memory(), step -> {
            if (step.equals("after commit")) {
                sizesSeen.add(warehouse.rows("orders").size());
            }
        });

        assertThat(sizesSeen).isNotEmpty().allMatch(size -> size >= loaded);
        assertThat(warehouse.rows("orders")).containsExactlyInAnyOrderElementsOf(source.rows("orders"));
    }

    private void sync(StateStore state, Consumer<String> observer) {
        try (Tap tap = source.tap().tap();
                TwoPhaseTarget target = warehouse.target().target()) {
            Sync.from(tap)
                    .to(new ProtocolSteps(observer).of(target))
                    .withCatalog(tap.discover().select("orders", stream -> stream.incremental("id")))
                    .withState(state)
                    .withCheckpoints(1, Duration.ofMinutes(5))
                    .run();
        }
    }
}
