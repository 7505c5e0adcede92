package dev.tapline.redshift;

import dev.tapline.jdbc.internal.read.JdbcTap;
import dev.tapline.redshift.internal.dialect.RedshiftReading;
import dev.tapline.redshift.internal.unload.Unloader;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Tap;
import java.util.List;
import java.util.Optional;

/** Reads Redshift tables, views and queries. Get one from {@code Taps.redshift}; it connects when first used. Thread-safe. */
public final class RedshiftTap extends JdbcTap implements Previewing {
    private final RedshiftConfig config;

    RedshiftTap(RedshiftConfig config) {
        super(
                config.connection,
                new RedshiftReading(config.connection.isBorrowed()),
                config.options,
                config.unloading().map(Unloader::new));
        this.config = config;
    }

    @Override
    public List<String> warnings() {
        return config.warnings;
    }

    /** There is none for a tap on the caller's DataSource or S3 client. */
    @Override
    public Optional<Recipe<Tap>> recipe() {
        return config.borrows() ? Optional.empty() : Optional.of(config::create);
    }

    @Override
    public String toString() {
        return "RedshiftTap[" + config.connection + "]";
    }
}
