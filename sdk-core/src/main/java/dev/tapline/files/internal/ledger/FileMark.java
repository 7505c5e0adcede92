package dev.tapline.files.internal.ledger;

import dev.tapline.data.Json;
import dev.tapline.files.internal.infer.ColumnSets;
import dev.tapline.files.internal.infer.ColumnType;
import dev.tapline.internal.stored.RecordJson;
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
    record Recognized(PackedFiles files, List<String> adopted, boolean endsImport) implements FileMark {}

    /**
     * A file that has been read to its end, or to that of its first part.
     *
     * @param sent whether any of its rows were new, which makes it the latest to be loaded
     * @param types those under which rows have been sent, unless the last mark had the same
     * @param rejects whether any of the records since the last mark were bad
     */
    record Read(
            PackedFiles file,
            boolean sent,
            ColumnSets columns,
            Map<String, ColumnType> types,
            boolean rejects,
            NewestFile named)
            implements FileMark {}

    /**
     * Another part of a file whose earlier ones have been marked. Its entry has the digests of this one alone.
     *
     * @param digested the {@code RowDigest.size} of the part
     */
    record ReadFurther(Read read, long digested) implements FileMark {}

    /** A file is about to be loaded again, so that its earlier bad records no longer count. */
    record Reloading(long id) implements FileMark {}

    /** Another version of a file is about to be upserted, so the table may keep rows that no file has. */
    record Overwriting(long id) implements FileMark {}

    /** The new rows of a file are about to be upserted, perhaps after those of files that came after its earlier ones. */
    record Continuing(long id) implements FileMark {}

    /** Columns that are to be read as text from their first row on. */
    record ToText(List<String> columns) implements FileMark {}

    /** A mark as the engine carries it. */
    record OfTable(String table, FileMark change) {}

    default Json.Obj toJson(String table) {
        return RecordJson.write(new OfTable(table, this));
    }
}
