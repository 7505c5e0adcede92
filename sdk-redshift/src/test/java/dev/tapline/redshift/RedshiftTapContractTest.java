package dev.tapline.redshift;

import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Row;
import dev.tapline.redshift.internal.dialect.RedshiftSql;
import dev.tapline.spi.Tap;
import dev.tapline.testkit.contract.TapContract;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedshiftTapContractTest {
    @Nested
    class OverJdbc extends Contract {
        OverJdbc() {
            super(false);
        }
    }

    @Nested
    class ByUnload extends Contract {
        ByUnload() {
            super(true);
        }
    }

    abstract static class Contract extends TapContract {
        @RegisterExtension
        final Warehouse warehouse = new Warehouse();

        private final boolean unload;

        Contract(boolean unload) {
            this.unload = unload;
        }

        @BeforeEach
        void createTable() {
            warehouse.execute("CREATE TABLE items (id bigint, name varchar(64), price decimal(38,2))");
        }

        @Override
        protected Tap tap() {
            return Taps.redshift(TapFixture.config(warehouse, unload, Map.of()));
        }

        @Override
        protected void add(List<Row> rows) {
            warehouse.execute(rows.stream()
                    .map(row -> "(" + row.get("id") + ", "
                            + (row.get("name") instanceof String name ? RedshiftSql.DIALECT.literal(name) : "NULL")
                            + ", "
                            + row.get("price") + ")")
                    .collect(Collectors.joining(", ", "INSERT INTO items VALUES ", "")));
        }

        @Override
        protected Catalog catalog(Tap tap) {
            // Only the rows below the window are unloaded.
            return tap.discover()
                    .select("items", stream -> stream.incremental("id").withMetadata("lookback", 2));
        }
    }
}
