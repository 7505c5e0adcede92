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
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Stages rows where a crash cannot lose them unnoticed, and later loads them. Thread-safe. */
public interface BulkLoader extends AutoCloseable {
    /** Loads one load's parts, in the transaction of one attempt. */
    interface Transfer {
        /** Loads exactly the rows of these parts into a table, given as SQL, or fails. */
        void copy(String table, Map<String, SqlType> types, List<Load.Part> parts) throws SQLException;

        /**
         * Returns a query for exactly the rows of these parts, with an upsert's trailer, if they can be read where they
         * are staged.
         */
        default Optional<String> query(Map<String, SqlType> types, List<Load.Part> parts) throws SQLException {
            return Optional.empty();
        }

        /**
         * Tries a shortcut for the first rows of a table that this transaction has created with this key. It changes
         * nothing and returns false if there is none, or if two records share a key.
         *
         * @param stamps the SQL, by column, for what all the rows get besides their own values
         */
        default boolean fillNewTable(
                List<String> key, Map<String, SqlType> types, Map<String, String> stamps, List<Load.Part> parts)
                throws SQLException {
            return false;
        }

        /** Returns which of the table's columns the database keeps to itself. */
        default Generated generated() throws SQLException {
            return Generated.NONE;
        }

        /**
         * Says whether the rows that a whole read lacks must go before its own come, as those may take their unique values.
         * The key is that of an upsert, or else empty.
         */
        default boolean needsRoomFirst(List<String> key) throws SQLException {
            return false;
        }

        /** Readies the database to join staged rows with the table as it is now. */
        default void beforeJoining() throws SQLException {}

        /** Checks what the database would otherwise leave until the commit. */
        default void finish() throws SQLException {}

        /** Returns a failure of the load with the row that caused it, if that can be found. It may roll back. */
        default SQLException withRow(SQLException failure) {
            return failure;
        }
    }

    /**
     * A table's columns whose values are the database's business.
     *
     * @param computed those that cannot be written
     * @param identities those that an insert can override, and an update cannot
     */
    record Generated(Set<String> computed, Set<String> identities) {
        static final Generated NONE = new Generated(Set.of(), Set.of());

        /** Returns the start of an INSERT into these columns, which are given as SQL. */
        public String insertInto(String table, String columns) {
            return "INSERT INTO " + table + " (" + columns + ")"
                    + (identities.isEmpty() ? "" : " OVERRIDING SYSTEM VALUE");
        }
    }

    /**
     * What one writer is to stage.
     *
     * @param schema where Tapline may keep tables for it
     */
    record Part(
            Attempt attempt,
            TableOptions options,
            String schema,
            Receipt.Trailer trailer,
            List<StagedColumn> columns) {}

    /** Says whether an absent value gets its column's default, for which appended rows need their masks too. */
    default boolean appliesDefaults() {
        return false;
    }

    /** Fails now, and not after the first rows, if nothing could be staged. */
    void check();

    /** Says what staging and loading take outside the database, for a check; empty if nothing. */
    default String needs() {
        return "access to the staging area";
    }

    /** Opens a writer whose receipt {@link #receipt} can read. */
    PartWriter open(Part part, Consumer<BadRecord> rejects);

    Receipt receipt(Load.Part part);

    /** Returns how writers mend the text in a value, if the user has asked them to. */
    default Optional<UnaryOperator<Object>> mending() {
        return Optional.empty();
    }

    Transfer transfer(Session session, Load load, Destination destination);

    /** Returns the runs of a pipeline that have something staged. */
    Set<RunId> runs(String pipeline);

    void delete(Load load);

    void delete(RunId run);

    @Override
    void close();
}
