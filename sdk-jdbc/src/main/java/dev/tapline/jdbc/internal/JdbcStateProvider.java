package dev.tapline.jdbc.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.lookup.internal.ConfiguredStore;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.JdbcStateStore;
import java.util.List;
import java.util.ServiceLoader;

/** Offers the store in a database under the name {@code jdbc}. */
public final class JdbcStateProvider extends BuiltInProvider<StateStore> implements StateStoreProvider {
    public JdbcStateProvider() {
        super(
                "jdbc",
                "Keeps state in a table of a database.",
                () -> Settings.describe(Place::new).with("required", List.of("name")),
                JdbcStateProvider::store);
    }

    private static StateStore store(ConnectorConfig config) {
        Place place = Settings.read("JDBC state config", config.resolving("sslrootcert"), Place::new);
        return new ConfiguredStore(
                new JdbcStateStore(
                        place.connection().dataSource(),
                        place.name(),
                        place.connection().timeout()),
                place.warnings());
    }

    private static EndpointProvider endpoints() {
        return ServiceLoader.load(EndpointProvider.class, JdbcStateProvider.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new ConfigException(
                                "A state of type jdbc needs a database's connector on the class path. Add one, or use StateStores.jdbc."));
    }

    private record Place(Endpoint connection, String name, List<String> warnings) {
        Place(Settings settings) {
            this(endpoints().read(settings), settings.requiredText("name"), settings.takeWarnings());
        }
    }
}
