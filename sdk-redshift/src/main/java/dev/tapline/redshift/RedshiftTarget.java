package dev.tapline.redshift;

import dev.tapline.jdbc.internal.write.JdbcTarget;
import dev.tapline.redshift.internal.dialect.RedshiftWriting;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.Optional;

/**
 * Loads each stream into a table: rows are staged on S3 as compressed CSV, and each load is one transaction that
 * shapes the table, runs COPY and marks the load as committed in the ledger of the table's schema.
 */
public final class RedshiftTarget extends JdbcTarget implements TwoPhaseTarget {
    private final RedshiftTargetConfig config;

    RedshiftTarget(RedshiftTargetConfig config) {
        super(config.connection, new RedshiftWriting(), database -> config.newLoader(), config.options);
        this.config = config;
    }

    @Override
    public List<String> warnings() {
        return config.warnings;
    }

    /** There is none for a target on the caller's DataSource or S3 client. */
    @Override
    public Optional<Recipe<Target>> recipe() {
        return config.borrows() ? Optional.empty() : Optional.of(config::create);
    }
}
