package dev.tapline.postgres;

import dev.tapline.Taps;
import dev.tapline.catalog.Catalog;
import dev.tapline.data.Row;
import dev.tapline.postgres.internal.dialect.PostgresSql;
import dev.tapline.spi.Tap;
import dev.tapline.testkit.contract.TapContract;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;

class PostgresTapContractTest extends TapContract {
    private final String schema = SharedPostgres.newSchema();

    @BeforeEach
    void createTable() {
        SharedPostgres.SERVER.execute("CREATE TABLE " + schema + ".items (id bigint, name text, price numeric)");
    }

    @Override
    protected Tap tap() {
        Map<String, Object> settings = SharedPostgres.SERVER.settings();
        settings.put("schema", schema);
        return Taps.postgres(PostgresConfig.fromMap(settings));
    }

    @Override
    protected void add(List<Row> rows) {
        SharedPostgres.SERVER.execute(rows.stream()
                .map(row -> "(%s, %s, %s)"
                        .formatted(
                                row.get("id"),
                                row.get("name") instanceof String name ? PostgresSql.DIALECT.literal(name) : "NULL",
                                row.get("price")))
                .collect(Collectors.joining(", ", "INSERT INTO " + schema + ".items VALUES ", "")));
    }

    @Override
    protected Catalog catalog(Tap tap) {
        return tap.discover().select("items", stream -> stream.incremental("id"));
    }
}
