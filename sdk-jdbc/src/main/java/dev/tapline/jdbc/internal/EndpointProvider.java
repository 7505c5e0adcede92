package dev.tapline.jdbc.internal;

import dev.tapline.config.Settings;

/** The service by which a connector lends its connection settings to the state store of type {@code jdbc}. */
public interface EndpointProvider {
    Endpoint read(Settings settings);
}
