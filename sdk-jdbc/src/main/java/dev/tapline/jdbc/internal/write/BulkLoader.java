package dev.tapline.jdbc.internal.write;

import dev.tapline.data.BadRecord;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Stages rows where a crash cannot lose them unnoticed, and later loads them. Thread-safe. */
public interface BulkLoader extends AutoCloseable {
    /** Loads one load's parts, in the transaction of one attempt. */
    @FunctionalInterface
    interface Transfer {
        /** Loads exactly the rows of these parts into a table, given as SQL, or fails. */
        void copy(String table, Map<String, SqlType> types, List<Load.Part> parts) throws SQLException;
    }

    /** Fails now, and not after the first rows, if nothing could be staged. */
    void check();

    /** Says what staging and loading take outside the database, for a check. */
    default String needs() {
        return "access to the staging area";
    }

    /** Opens a writer whose receipt {@link #receipt} can read. */
    PartWriter open(
            Attempt attempt,
            TableOptions options,
            Receipt.Trailer trailer,
            List<StagedColumn> columns,
            Consumer<BadRecord> rejects);

    Receipt receipt(Load.Part part);

    Transfer transfer(Session session, Load load, Destination destination);

    /** Returns the runs of a pipeline that have something staged. */
    Set<RunId> runs(String pipeline);

    void delete(Load load);

    void delete(RunId run);

    @Override
    void close();
}
