package dev.tapline.files.internal.ledger;

import dev.tapline.data.Json;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A change to one table's {@link FileLedger}. */
public sealed interface FileMark {
    /** The table is being read whole, and will hold only the files that follow. */
    record Restart() implements FileMark {}

    /**
     * Files whose rows the table already had.
     *
     * @param adopted the keys' digests that a {@link Format1Files} no longer needs
     * @param endsImport whether the files take the place of another tap's bookmark
     */
    record Recognized(List<LoadedFile> files, List<String> adopted, boolean endsImport) implements FileMark {}

    /**
     * A file that has been read to its end.
     *
     * @param sent whether any of its rows were new, which makes it the latest to be loaded
     * @param types those under which rows have been sent, unless the last mark had the same
     */
    record Read(LoadedFile file, boolean sent, ColumnSets columns, Map<String, ColumnType> types) implements FileMark {}

    /** Columns that are to be read as text from their first row on. */
    record ToText(Collection<String> columns) implements FileMark {}

    default Json.Obj toJson(String table) {
        Json.Obj json = Json.object().with("table", table);
        if (this instanceof Read read) {
            return json.with("read", PackedFiles.pack(List.of(read.file())))
                    .with("sent", read.sent())
                    .with("columns", read.columns().toJson())
                    .with("types", ColumnType.toJson(read.types()));
        } else if (this instanceof Recognized recognized) {
            return json.with("recognized", PackedFiles.pack(recognized.files()))
                    .with("adopted", recognized.adopted())
                    .with("ends_import", recognized.endsImport());
        }
        return this instanceof ToText toText ? json.with("to_text", toText.columns()) : json;
    }

    static String tableOf(Json mark) {
        return mark.asObject().get("table").asText();
    }

    static FileMark fromJson(Json json) {
        Json.Obj mark = json.asObject();
        if (mark.find("read").isPresent()) {
            return new Read(
                    PackedFiles.unpack(mark.get("read")).get(0),
                    mark.get("sent").asBoolean(),
                    ColumnSets.fromJson(mark.objectAt("columns")),
                    ColumnType.fromJson(mark.objectAt("types")));
        } else if (mark.find("recognized").isPresent()) {
            return new Recognized(
                    PackedFiles.unpack(mark.get("recognized")),
                    mark.get("adopted").asTexts(),
                    mark.get("ends_import").asBoolean());
        }
        return mark.find("to_text").isPresent() ? new ToText(mark.get("to_text").asTexts()) : new Restart();
    }
}
