package dev.tapline.internal.io;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what modules on Tapline's own class path add to a list of built-in services. */
public final class ModuleServices<T> {
    private final Class<T> service;
    private final List<T> builtIn;
    private volatile @Nullable List<T> all;

    public ModuleServices(Class<T> service, List<T> builtIn) {
        this.service = service;
        this.builtIn = builtIn;
    }

    /** Returns the first that passes a test. The class path is searched only if no built-in one does. */
    public Optional<T> find(Predicate<T> test) {
        return builtIn.stream()
                .filter(test)
                .findFirst()
                .or(() -> all().stream().filter(test).findFirst());
    }

    /** Returns the built-in ones, and then those of modules. */
    public List<T> all() {
        List<T> found = all;
        if (found == null) {
            Stream<T> added = ServiceLoader.load(service, service.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get);
            found = Stream.concat(builtIn.stream(), added).toList();
            all = found;
        }
        return found;
    }
}
