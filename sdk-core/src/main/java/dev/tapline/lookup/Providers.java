package dev.tapline.lookup;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/**
 * The providers of one kind that the thread's context class loader can see.
 *
 * <pre>{@code
 * Tap tap = Providers.taps().named("s3").create(ConnectorConfig.of(settings));
 * }</pre>
 *
 * @param <P> the kind of provider
 */
public final class Providers<P extends Provider<?>> {
    private final String kind;
    private final List<P> all;

    private Providers(String kind, Class<P> service) {
        this.kind = kind;
        this.all = ServiceLoader.load(service).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparing(provider -> provider.name()))
                .toList();
    }

    /** Finds the providers of taps. */
    public static Providers<TapProvider> taps() {
        return new Providers<>("tap", TapProvider.class);
    }

    /** Finds the providers of targets. */
    public static Providers<TargetProvider> targets() {
        return new Providers<>("target", TargetProvider.class);
    }

    /** Finds the providers of state stores. */
    public static Providers<StateStoreProvider> stateStores() {
        return new Providers<>("state store", StateStoreProvider.class);
    }

    /** Returns the providers in the order of their names. */
    public List<P> all() {
        return all;
    }

    /** Returns the names, in order. */
    public List<String> names() {
        return all.stream().map(provider -> provider.name()).toList();
    }

    /**
     * Returns the provider of this name.
     *
     * @throws ConfigException if there is none, or more than one
     */
    public P named(String name) {
        List<P> found =
                all.stream().filter(provider -> provider.name().equals(name)).toList();
        if (found.isEmpty()) {
            throw new ConfigException(
                    "There is no " + kind + " of the type \"" + name + "\". " + Names.hint(name, names()));
        } else if (found.size() > 1) {
            throw new ConfigException("Several classes provide the " + kind + " \"" + name + "\": "
                    + Names.list(found.stream()
                            .map(provider -> provider.getClass().getName())
                            .toList())
                    + ". Keep only one on the class path.");
        }
        return found.get(0);
    }
}
