package dev.tapline.redshift;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.lookup.internal.ConfiguredStore;
import dev.tapline.state.JdbcStateStore;
import dev.tapline.state.StateStore;
import java.util.List;

/** Offers the store in a database under the name {@code jdbc}. */
public final class JdbcStateProvider implements StateStoreProvider {
    @Override
    public String name() {
        return "jdbc";
    }

    @Override
    public String description() {
        return "Keeps state in a table of a Redshift database.";
    }

    @Override
    public Json.Obj settingsSchema() {
        return Settings.describe(Place::new).with("required", List.of("name"));
    }

    @Override
    public StateStore create(ConnectorConfig config) {
        Place place = Settings.read("JDBC state config", config.resolving("sslrootcert"), Place::new);
        return new ConfiguredStore(
                new JdbcStateStore(
                        place.connection().dataSource(),
                        place.name(),
                        place.connection().timeout()),
                place.warnings());
    }

    private record Place(RedshiftConnection connection, String name, List<String> warnings) {
        Place(Settings settings) {
            this(new RedshiftConnection(settings, null), settings.requiredText("name"), settings.takeWarnings());
        }
    }
}
