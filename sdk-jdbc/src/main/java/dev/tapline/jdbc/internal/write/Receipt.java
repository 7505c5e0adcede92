package dev.tapline.jdbc.internal.write;

import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.spi.Load;
import java.util.ArrayList;
import java.util.List;

/**
 * What the target must know of the rows that one writer staged. A {@link BulkLoader} stores it with its own members.
 *
 * @param needs one for each column of the writer's schema
 * @param sparse whether any row has an absent value that an upsert must leave alone, or is a delete
 */
public record Receipt(Trailer trailer, List<ColumnNeed> needs, boolean sparse) {
    /**
     * What follows a row's values and its version, if it has one.
     *
     * @param tagged its tag
     * @param upsert its place in the load, which decides between records of one key
     * @param masked a 1 or a 0 for each value, as it is absent or not; nothing if none is; or the mask of a delete
     */
    public record Trailer(boolean tagged, boolean upsert, boolean masked) {}

    /** Returns the columns of the staged rows of this receipt's part, in order. */
    public List<String> stagedColumns(Load.Part part, Destination destination) {
        List<String> staged = new ArrayList<>(destination.names(part.schema().names()));
        part.version().ifPresent(version -> staged.add(OwnNames.VERSION));
        if (trailer.tagged()) {
            staged.add(OwnNames.TAG);
        }
        if (trailer.upsert()) {
            staged.addAll(List.of(OwnNames.PART, OwnNames.ROW));
        }
        if (trailer.masked()) {
            staged.add(OwnNames.ABSENT);
        }
        return staged;
    }

    public Json.Obj addTo(Json.Obj json) {
        return json.with("tagged", trailer.tagged())
                .with("upsert", trailer.upsert())
                .with("masked", trailer.masked())
                .with("sparse", sparse)
                .with("demands", needs.stream().map(ColumnNeed::toJson).toList());
    }

    public static Receipt fromJson(Json.Obj json) {
        return new Receipt(
                new Trailer(isSet(json, "tagged"), json.get("upsert").asBoolean(), isSet(json, "masked")),
                json.get("demands").asList().stream().map(ColumnNeed::fromJson).toList(),
                isSet(json, "sparse"));
    }

    // Format 1 has none of these flags.
    private static boolean isSet(Json.Obj json, String flag) {
        return json.find(flag).map(Json::asBoolean).orElse(false);
    }
}
