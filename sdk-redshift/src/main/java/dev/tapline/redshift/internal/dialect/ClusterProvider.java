package dev.tapline.redshift.internal.dialect;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.Endpoint;
import dev.tapline.jdbc.internal.EndpointProvider;
import java.util.List;

/** Lets the state store of type {@code jdbc} take the connection settings of the Redshift tap and target. */
public final class ClusterProvider implements EndpointProvider {
    @Override
    public String name() {
        return "redshift";
    }

    @Override
    public List<String> fileSettings() {
        return List.of("sslrootcert");
    }

    @Override
    public Endpoint read(Settings settings) {
        return new Cluster(settings, null);
    }
}
