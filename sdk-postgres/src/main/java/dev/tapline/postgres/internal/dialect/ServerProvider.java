package dev.tapline.postgres.internal.dialect;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.EndpointProvider;
import java.util.List;

/** Lets the state store of type {@code jdbc} take the connection settings of the PostgreSQL tap and target. */
public final class ServerProvider implements EndpointProvider {
    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public List<String> fileSettings() {
        return Server.FILE_SETTINGS;
    }

    @Override
    public Endpoint read(Settings settings) {
        return new Server(settings, null);
    }
}
