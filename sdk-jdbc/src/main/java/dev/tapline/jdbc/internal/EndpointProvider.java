package dev.tapline.jdbc.internal;

import dev.tapline.config.Settings;
import java.util.List;

/** The service by which a connector lends its connection settings to the state store of type {@code jdbc}. */
public interface EndpointProvider {
    /** Returns the type of the connector's tap and target. */
    String name();

    Endpoint read(Settings settings);

    /** Returns the settings that name files, which a pipeline file gives relative to itself. */
    List<String> fileSettings();
}
