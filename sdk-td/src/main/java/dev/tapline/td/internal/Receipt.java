package dev.tapline.td.internal;

import dev.tapline.data.Json;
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

    Receipt withOneMorePart() {
        return new Receipt(destination, tableId, attempt, parts + 1, types);
    }

    Receipt with(SentTypes sent) {
        return new Receipt(destination, tableId, attempt, parts, sent);
    }

    String partName(int index) {
        return "part-" + attempt + "_" + index;
    }

    Stream<String> partNames() {
        return IntStream.range(0, parts).mapToObj(this::partName);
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
                        new Destination(
                                receipt.get("session").asText(),
                                receipt.get("database").asText(),
                                receipt.get("table").asText(),
                                receipt.textAt("staging")),
                        receipt.get("table_id").asText(),
                        receipt.get("attempt").asText(),
                        Math.toIntExact(receipt.get("parts").asLong()),
                        SentTypes.fromJson(receipt.objectAt("types"))));
    }
}
