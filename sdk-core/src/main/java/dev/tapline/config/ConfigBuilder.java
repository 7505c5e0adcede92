package dev.tapline.config;

import dev.tapline.data.Json;

/**
 * The base of a config's builder. It gathers the same settings that a config file holds, so that both are checked by
 * the same code.
 *
 * @param <B> the builder's own type
 */
public abstract class ConfigBuilder<B extends ConfigBuilder<B>> {
    private Json.Obj settings = Json.object();

    /** Returns this builder as its own type. */
    protected abstract B self();

    /** Sets a setting to anything that {@link Json#of} takes. */
    protected final B set(String key, Object value) {
        settings = settings.with(key, value);
        return self();
    }

    /** Sets one member of a setting that is an object. */
    protected final B set(String key, String member, Object value) {
        return set(key, settings.objectAt(key).with(member, value));
    }

    /** Returns the settings so far, secrets included, as a config file would hold them. */
    public final Json.Obj toJson() {
        return settings;
    }
}
