package dev.tapline.postgres;

import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.postgres.internal.dialect.Server;
import dev.tapline.spi.Tap;

/** Offers the PostgreSQL tap by name. */
final class PostgresTapProvider {
    private PostgresTapProvider() {}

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
}
