package dev.tapline.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.catalog.Catalog;
import dev.tapline.memory.MemoryTarget;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TapManualTest extends TapFixture {
    @Test
    void readsAServicesOwnDatabase(@TempDir Path folder) {
        sql("CREATE TABLE orders AS SELECT 1 AS id, now() AS updated_at, '4111' AS card_number;"
                + " CREATE TABLE customers AS SELECT 'Ada' AS name");
        DataSource pool = POSTGRES.dataSource();
        MemoryTarget target = Targets.memory();
        Path stateFile = folder.resolve("state.json");

        // snippet: postgres-tap
        var config = PostgresConfig.builder().dataSource(pool).schemas(schema).build();
        try (var tap = Taps.postgres(config)) {
            Catalog catalog = tap.discover()
                    .select("orders", s -> s.incremental("updated_at").exclude("card_number"))
                    .select("customers");
            Sync.from(tap)
                    .to(target)
                    .withCatalog(catalog)
                    .withState(StateStores.file(stateFile))
                    .run();
        }
        // end snippet

        assertThat(target.rows("orders").get(0).schema().names()).containsExactly("id", "updated_at");
        assertThat(target.rows("customers")).hasSize(1);
    }
}
