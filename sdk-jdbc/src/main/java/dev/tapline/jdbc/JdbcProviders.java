package dev.tapline.jdbc;

import dev.tapline.lookup.TapProvider;
import dev.tapline.lookup.internal.BuiltInProvider;
import dev.tapline.lookup.internal.DataSourceTaps;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Tap;
import javax.sql.DataSource;

/** Offers the tap by name, and to {@code Taps.jdbc}. */
final class JdbcProviders {
    private JdbcProviders() {}

    public static final class OfTap extends BuiltInProvider<Tap> implements TapProvider, DataSourceTaps {
        public OfTap() {
            super(
                    "jdbc",
                    "Reads tables, views and queries through any JDBC driver on the class path.",
                    JdbcConfig::settingsSchema,
                    config -> JdbcConfig.of(config.settings(), null, config.folder())
                            .create());
        }

        @Override
        public Previewing on(DataSource dataSource) {
            return JdbcConfig.builder().dataSource(dataSource).build().create();
        }
    }
}
