package dev.tapline.postgres;

import dev.tapline.catalog.Catalog;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.postgres.internal.log.LoggingTap;
import dev.tapline.postgres.internal.read.PostgresReading;
import dev.tapline.postgres.internal.read.RangeReader;
import dev.tapline.spi.Previewing;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Tap;
import java.util.List;
import java.util.Optional;

/** Reads PostgreSQL's tables, views and queries. Get one from {@code Taps.postgres}; it connects when first used. Thread-safe. */
public final class PostgresTap extends LoggingTap implements Previewing {
    private final PostgresConfig config;

    PostgresTap(PostgresConfig config) {
        this(config, new PostgresReading(config.server().timeout()));
    }

    private PostgresTap(PostgresConfig config, ReadDialect dialect) {
        super(
                config.server(),
                dialect,
                config.options(),
                new RangeReader(config.server(), dialect, config.splitBytes()),
                config.log());
        this.config = config;
    }

    /** Describes the configured schemas and queries. No stream is selected. */
    @Override
    public Catalog discover() {
        return new Catalog(super.discover().streams().stream()
                .map(stream -> config.defaultMethod()
                        .map(stream::withDefaultReplication)
                        .orElse(stream))
                .toList());
    }

    @Override
    public List<String> warnings() {
        return config.warnings();
    }

    /** There is none for a tap on the caller's DataSource. */
    @Override
    public Optional<Recipe<Tap>> recipe() {
        return config.server().isBorrowed() ? Optional.empty() : Optional.of(config::create);
    }

    @Override
    public String toString() {
        return "PostgresTap[" + config.server() + "]";
    }
}
