package dev.tapline.jdbc.internal;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.StateStoreProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.lookup.internal.ConfiguredStore;
import dev.tapline.state.StateStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Offers the store in a database under the name {@code jdbc}. PostgreSQL's settings and Redshift's are much alike, so
 * unless {@code dialect} names one, the keys, the port and last the server itself tell them apart.
 */
public final class JdbcStateProvider extends BuiltInProvider<StateStore> implements StateStoreProvider {
    private static final String CONFIG = "JDBC state config";
    private static final Pattern PORT_IN_URL = Pattern.compile(":(\\d+)/");

    /** What the config says beside how to connect. */
    private record Place(String name, List<EndpointProvider> providers) {
        static Place read(Settings settings) {
            List<EndpointProvider> all = installed();
            settings.keys().forEach(settings::ignore);
            Optional<String> dialect = settings.choice(
                    "dialect", all.stream().map(EndpointProvider::name).toList());
            return new Place(
                    settings.requiredText("name"),
                    all.stream()
                            .filter(provider -> dialect.orElse(provider.name()).equals(provider.name()))
                            .toList());
        }
    }

    private record Candidate(EndpointProvider provider, Endpoint endpoint, List<String> warnings) {}

    public JdbcStateProvider() {
        super("jdbc", "Keeps state in a table of a database.", JdbcStateProvider::schema, JdbcStateProvider::store);
    }

    private static Json.Obj schema() {
        Json.Obj own = Settings.describe(Place::read);
        Map<String, Json> properties =
                new LinkedHashMap<>(own.objectAt("properties").members());
        installed().forEach(provider -> properties.putAll(described(provider)));
        return own.with("properties", properties).with("required", List.of("name"));
    }

    private static StateStore store(ConnectorConfig config) {
        Place place = Settings.read(CONFIG, config.settings(), Place::read);
        if (place.providers().isEmpty()) {
            throw new ConfigException(
                    "A state of type jdbc needs a database's connector on the class path. Add one, or use StateStores.jdbc.");
        }
        List<Candidate> candidates = new ArrayList<>(candidates(place.providers(), config));
        String address = Stream.of("jdbc_url", "host")
                .flatMap(key -> config.settings().textAt(key).stream())
                .collect(Collectors.joining());
        Optional<String> port = config.settings()
                .find("port")
                .map(given -> given.toString().replace("\"", ""))
                .or(() -> PORT_IN_URL
                        .matcher(address)
                        .results()
                        .map(found -> found.group(1))
                        .findFirst());
        candidates.sort(Comparator.comparing((Candidate candidate) -> !port.equals(
                        Optional.of("" + candidate.endpoint().dialect().defaultPort())))
                .thenComparing(
                        candidate -> !address.contains(candidate.provider().name())));
        // Without a port, each would reach another server.
        boolean isGuess = port.isEmpty() && candidates.size() > 1;
        List<Endpoint> endpoints = candidates.stream().map(Candidate::endpoint).toList();
        String advice = isGuess
                ? " If the database is of another kind, set the state's dialect to "
                        + candidates.get(1).provider().name() + "."
                : "";
        StateStore store = new ProbingStore(isGuess ? endpoints.subList(0, 1) : endpoints, place.name(), advice);
        return new ConfiguredStore(store, candidates.get(0).warnings());
    }

    /** Returns those that know the most of the given keys, and take their values. */
    private static List<Candidate> candidates(List<EndpointProvider> providers, ConnectorConfig config) {
        Map<EndpointProvider, Json.Obj> known = new LinkedHashMap<>();
        providers.forEach(provider -> known.put(provider, meantFor(provider, config)));
        int most = known.values().stream()
                .mapToInt(json -> json.members().size())
                .max()
                .orElseThrow();
        known.values().removeIf(json -> json.members().size() < most);
        List<Candidate> candidates = new ArrayList<>();
        List<ConfigException> refusals = new ArrayList<>();
        known.forEach((provider, json) -> {
            try {
                candidates.add(Settings.read(
                        CONFIG,
                        json,
                        settings -> new Candidate(provider, provider.read(settings), settings.takeWarnings())));
            } catch (ConfigException e) {
                refusals.add(e);
            }
        });
        if (candidates.isEmpty()) {
            throw refusals.get(0);
        }
        return candidates;
    }

    /** Keeps the keys that nobody knows, for the provider to warn of. */
    private static Json.Obj meantFor(EndpointProvider provider, ConnectorConfig config) {
        Json.Obj settings = config.settings();
        for (String key : provider.fileSettings()) {
            settings = new ConnectorConfig(settings, config.folder()).resolving(key);
        }
        Map<String, Json> kept = new LinkedHashMap<>(settings.members());
        Set<String> own = described(provider).keySet();
        schema().objectAt("properties").members().keySet().stream()
                .filter(key -> !own.contains(key))
                .forEach(kept::remove);
        return new Json.Obj(kept);
    }

    private static Map<String, Json> described(EndpointProvider provider) {
        return Settings.describe(provider::read).objectAt("properties").members();
    }

    /** Redshift's goes first, as it is what a config that says no more has always meant. */
    private static List<EndpointProvider> installed() {
        return ServiceLoader.load(EndpointProvider.class, JdbcStateProvider.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparing(provider -> !provider.name().equals("redshift")))
                .toList();
    }
}
