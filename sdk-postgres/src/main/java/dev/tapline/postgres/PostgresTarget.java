package dev.tapline.postgres;

import dev.tapline.jdbc.internal.write.JdbcTarget;
import dev.tapline.postgres.internal.write.PostgresWriting;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.Optional;

/**
 * Loads each stream into a table: COPY stages the rows in the database, and each load is one transaction that shapes
 * the table, moves them into it and marks the load as committed in Tapline's ledger.
 */
public final class PostgresTarget extends JdbcTarget implements TwoPhaseTarget {
    private final PostgresTargetConfig config;

    PostgresTarget(PostgresTargetConfig config) {
        super(config.server(), new PostgresWriting(), config::newLoader, config.options());
        this.config = config;
    }

    /** Returns a sentence for each of the config's keys that has no effect. */
    @Override
    public List<String> warnings() {
        return config.warnings();
    }

    /** There is none for a target on the caller's DataSource. */
    @Override
    public Optional<Recipe<Target>> recipe() {
        return config.server().isBorrowed() ? Optional.empty() : Optional.of(config::create);
    }
}
