package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.spi.Checklist;
import java.util.List;

/** A faster way than one query to read a large stream, in pieces that describe themselves as JSON. Thread-safe. */
public interface BulkReader extends AutoCloseable {
    /** Returns the steps of all the streams, in order. It leaves nothing behind if it fails. */
    List<ReadStep> plan(List<ReadPlanner> streams, Database database);

    /** Passes on the {@linkplain Source#decode decoded} rows of one piece. */
    void read(Json.Obj piece, Source source, Database database, RowSink rows);

    /** Removes whatever was made for the plan that a piece belongs to. */
    void release(Json.Obj piece);

    /** Tries what a bulk read needs, on no table's rows. */
    default void tryOut(Checklist checklist, Database database) {
        checklist.skip("read in bulk", "this database has no way to try it");
    }

    @Override
    void close();
}
