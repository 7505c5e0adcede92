package dev.tapline.jdbc.internal.write;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.spi.Load;
import java.util.List;

/**
 * What one writer staged.
 *
 * @param files the URLs of its files
 * @param demands one for each column of the writer's schema
 * @param sparse whether any row has an absent value that an upsert must leave alone, or is a delete
 */
public record Receipt(List<String> files, Format format, List<ColumnNeed> demands, boolean sparse) {
    private static final StoredFormat FORMAT = new StoredFormat("Redshift receipt", 2);

    /**
     * What follows a row's values.
     *
     * @param tagged its tag
     * @param upsert its place in the load, which decides between records of one key
     * @param masked a 1 or a 0 for each value, as it is absent or not; nothing if none is; or the mask of a delete
     */
    public record Format(boolean zstd, char delimiter, boolean tagged, boolean upsert, boolean masked) {
        public String sql() {
            return "CSV DELIMITER " + Sql.literal(String.valueOf(delimiter)) + (zstd ? " ZSTD" : " GZIP");
        }
    }

    boolean upsert() {
        return format.upsert();
    }

    public Json toJson() {
        return FORMAT.stamp()
                .with("files", files)
                .with("zstd", format.zstd())
                .with("delimiter", String.valueOf(format.delimiter()))
                .with("tagged", format.tagged())
                .with("upsert", format.upsert())
                .with("masked", format.masked())
                .with("sparse", sparse)
                .with("demands", demands.stream().map(ColumnNeed::toJson).toList());
    }

    public static Receipt of(Load.Part part) {
        return FORMAT.read(part.receipt(), Receipt::decode);
    }

    private static Receipt decode(Json.Obj json) {
        return new Receipt(
                json.get("files").asTexts(),
                new Format(
                        json.get("zstd").asBoolean(),
                        json.get("delimiter").asText().charAt(0),
                        isSet(json, "tagged"),
                        json.get("upsert").asBoolean(),
                        isSet(json, "masked")),
                json.get("demands").asList().stream().map(ColumnNeed::fromJson).toList(),
                isSet(json, "sparse"));
    }

    // Format 1 has none of these flags.
    private static boolean isSet(Json.Obj json, String flag) {
        return json.find(flag).map(Json::asBoolean).orElse(false);
    }
}
