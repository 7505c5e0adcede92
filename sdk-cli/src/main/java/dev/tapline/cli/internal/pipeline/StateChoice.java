package dev.tapline.cli.internal.pipeline;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Providers;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.state.StateStore;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A pipeline file's {@code state}.
 *
 * @param shared a config, perhaps the tap's or the target's, from which the store takes the keys that it knows
 * @param own the settings given in the section itself
 */
record StateChoice(Endpoint shared, Json.Obj own) {
    static StateChoice read(Settings section, Path folder) {
        String type = Endpoint.type(section, Providers.stateStores().names());
        Json.Obj own = Json.object();
        for (String key : section.keys()) {
            own = own.with(key, section.parsed(key, "a value", value -> value).orElse(null));
        }
        return new StateChoice(
                new Endpoint(type, Endpoint.config(section), Json.object(), Optional.empty(), folder),
                own.without("type").without("config"));
    }

    /** Takes the tap and the target, since the one whose config this shares tells what database it is for. */
    StateStore store(List<Endpoint> connectors) {
        StateStoreProvider provider = Providers.stateStores().named(shared.type());
        Json.Obj schema = provider.settingsSchema().objectAt("properties");
        Set<String> known = schema.members().keySet();
        Map<String, Json> settings =
                new LinkedHashMap<>(InputSettings.meantFor(shared.settings(provider::readConfig), known)
                        .members());
        List<String> dialects =
                schema.objectAt("dialect").find("enum").map(Json::asTexts).orElse(List.of());
        connectors.stream()
                .filter(connector -> dialects.contains(connector.type())
                        && shared.config().isPresent()
                        && connector.config().equals(shared.config()))
                .forEach(connector -> settings.put("dialect", Json.of(connector.type())));
        settings.putAll(own.members());
        return provider.create(new ConnectorConfig(new Json.Obj(settings), shared.folder()));
    }

    @Override
    public String toString() {
        return shared.type();
    }
}
