package dev.tapline.lookup.internal;

import dev.tapline.data.Json;
import dev.tapline.lookup.ConnectorConfig;
import dev.tapline.lookup.Provider;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One of Tapline's own providers. Each is a public class inside a package-private one, next to its config, so that
 * {@code ServiceLoader} can reach it and a program cannot.
 */
public abstract class BuiltInProvider<T> implements Provider<T> {
    private final String name;
    private final String description;
    private final Supplier<Json.Obj> schema;
    private final Function<ConnectorConfig, T> connector;

    protected BuiltInProvider(
            String name, String description, Supplier<Json.Obj> schema, Function<ConnectorConfig, T> connector) {
        this.name = name;
        this.description = description;
        this.schema = schema;
        this.connector = connector;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String description() {
        return description;
    }

    @Override
    public final Json.Obj settingsSchema() {
        return schema.get();
    }

    @Override
    public final T create(ConnectorConfig config) {
        return connector.apply(config);
    }
}
