package dev.tapline.postgres;

import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Providers;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.StateStoreContract;
import java.util.Map;
import java.util.UUID;

/** The store that a pipeline file names as {@code jdbc}. */
class StateStoreTest extends StateStoreContract {
    private final String name = "it's " + UUID.randomUUID();

    @Override
    protected StateStore store() {
        Map<String, Object> settings = SharedPostgres.SERVER.settings();
        settings.put("name", name);
        return Providers.stateStores().named("jdbc").create(ConnectorConfig.of(settings));
    }
}
