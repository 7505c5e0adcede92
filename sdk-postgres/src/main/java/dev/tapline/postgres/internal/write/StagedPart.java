package dev.tapline.postgres.internal.write;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.spi.Load;

/**
 * A writer's receipt as it is stored: the unlogged table that has its rows, and what is in it. A part without rows has
 * no such table.
 *
 * @param order its place in its load
 */
record StagedPart(TableName table, long order, Receipt receipt) {
    private static final StoredFormat STORED = new StoredFormat("PostgreSQL receipt", 1);

    static StagedPart of(Load.Part part) {
        return STORED.read(part.receipt(), json -> {
            TableName table =
                    new TableName(json.get("schema").asText(), json.get("table").asText());
            if (!table.name().startsWith(OwnNames.STAGING_PREFIX)) {
                throw new DataException(table + " is not a staging table");
            }
            return new StagedPart(table, json.get("order").asLong(), Receipt.fromJson(json));
        });
    }

    /** Names the table's column for one of the schema's. The stream's own names may be too long, or change. */
    static String column(int position) {
        return "c" + position;
    }

    Json toJson() {
        return receipt.addTo(STORED.stamp()
                .with("schema", table.schema())
                .with("table", table.name())
                .with("order", order));
    }
}
