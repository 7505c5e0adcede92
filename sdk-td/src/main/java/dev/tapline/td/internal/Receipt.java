package dev.tapline.td.internal;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Load;
import dev.tapline.td.internal.encode.SentTypes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one writer uploaded, and where to. A pending load is finished from its receipts, whatever the settings are by
 * then.
 *
 * @param tableId the id of the table that the session loads, which a rename does not change
 */
record Receipt(Destination destination, String tableId, String attempt, int parts, SentTypes types) {
    private static final StoredFormat FORMAT = new StoredFormat("Treasure Data receipt", 2);

    static List<Receipt> of(Load load) {
        return load.parts().stream().map(part -> fromJson(part.receipt())).toList();
    }

    static String partName(String attempt, int index) {
        return "part-" + attempt + "_" + index;
    }

    Stream<String> partNames() {
        return IntStream.range(0, parts).mapToObj(index -> partName(attempt, index));
    }

    Json toJson() {
        return FORMAT.stamp()
                .with("session", destination.session())
                .with("database", destination.database())
                .with("table", destination.table())
                .with("staging", destination.staging().orElse(null))
                .with("table_id", tableId)
                .with("attempt", attempt)
                .with("parts", parts)
                .with("types", types.toJson());
    }

    static Receipt fromJson(Json json) {
        return FORMAT.read(
                json,
                receipt -> new Receipt(
                        RecordJson.read(receipt, Destination.class),
                        receipt.get("table_id").asText(),
                        receipt.get("attempt").asText(),
                        Math.toIntExact(receipt.get("parts").asLong()),
                        SentTypes.fromJson(receipt.objectAt("types"))));
    }
}
