package dev.tapline.postgres;

import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.TargetProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.util.List;

/** Offers the PostgreSQL connectors by name. */
final class PostgresProviders {
    private PostgresProviders() {}

    public static final class OfTap extends BuiltInProvider<Tap> implements TapProvider {
        public OfTap() {
            super(
                    "postgres",
                    "Reads PostgreSQL tables, views and queries.",
                    // No one key is required, since jdbc_url can stand in for each.
                    () -> PostgresConfig.settingsSchema().without("required"),
                    config -> PostgresConfig.fromMap(Server.resolvingFiles(config))
                            .create());
        }
    }

    public static final class OfTarget extends BuiltInProvider<Target> implements TargetProvider {
        public OfTarget() {
            super(
                    "postgres",
                    "Loads PostgreSQL tables.",
                    () -> PostgresTargetConfig.settingsSchema().without("required"),
                    config -> PostgresTargetConfig.fromMap(Server.resolvingFiles(config))
                            .create());
        }

        @Override
        public List<String> capabilities() {
            return List.of("activate-version", "hard-delete", "target-schema");
        }
    }
}
