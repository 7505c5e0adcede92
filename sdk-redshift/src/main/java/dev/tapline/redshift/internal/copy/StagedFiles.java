package dev.tapline.redshift.internal.copy;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.spi.Load;
import java.util.List;

/**
 * A writer's receipt as it is stored: the URLs of its files, their format, and what is in them.
 *
 * @param nulls one for each column of the writer's schema; none before format 3, which had the marker in every column
 */
record StagedFiles(List<String> urls, Format format, List<NullSpelling> nulls, Receipt receipt) {
    private static final StoredFormat STORED = new StoredFormat("Redshift receipt", 3);

    record Format(boolean zstd, char delimiter) {
        String sql(Session session) {
            return "CSV DELIMITER " + session.literal(String.valueOf(delimiter)) + (zstd ? " ZSTD" : " GZIP");
        }
    }

    static StagedFiles of(Load.Part part) {
        return STORED.read(
                part.receipt(),
                json -> new StagedFiles(
                        json.get("files").asTexts(),
                        new Format(
                                json.get("zstd").asBoolean(),
                                json.get("delimiter").asText().charAt(0)),
                        json.find("nulls").map(Json::asTexts).orElse(List.of()).stream()
                                .map(NullSpelling::valueOf)
                                .toList(),
                        Receipt.fromJson(json)));
    }

    Json toJson() {
        return receipt.addTo(STORED.stamp()
                .with("files", urls)
                .with("nulls", nulls.stream().map(NullSpelling::name).toList())
                .with("zstd", format.zstd())
                .with("delimiter", String.valueOf(format.delimiter())));
    }
}
