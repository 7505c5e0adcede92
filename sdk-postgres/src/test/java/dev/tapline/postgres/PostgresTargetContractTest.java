package dev.tapline.postgres;

import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.TableTargetContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresTargetContractTest extends TableTargetContract {
    @RegisterExtension
    final TargetFixture database = new TargetFixture();

    private final PostgresTarget target = database.target(Map.of());

    @Override
    protected TwoPhaseTarget target() {
        return target;
    }

    @Override
    protected List<Row> stored(Schema schema) {
        return database.rows(schema);
    }
}
