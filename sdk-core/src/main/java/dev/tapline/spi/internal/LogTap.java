package dev.tapline.spi.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A tap with a change log. The engine plans LOG_BASED streams here. {@link #plan} reads them whole and leaves no trace
 * at the source, for whatever keeps no state.
 */
public interface LogTap extends Tap {
    /** The column that orders a change's transaction among others, where changes are records. */
    Column POSITION = Column.of("_sdc_lsn", Type.INTEGER);
    /** The column that orders a change within its transaction. */
    Column CHANGE = Column.of("_sdc_change", Type.INTEGER);

    /** The names of the columns that a record of a change has beside its table's. */
    List<String> OF_A_CHANGE = List.of(POSITION.name(), CHANGE.name(), DeletedAt.COLUMN.name());

    /** A target that only looks at rows, and so is not worth a place in the log. */
    interface Preview {}

    /** A target whose run cannot learn what was stored: only the state that a later run is given tells that. */
    interface Unconfirmed {}

    /** How a stream's changes reach the destination. */
    enum Form {
        /** A table applies them. */
        APPLIED,
        /** A table applies them, but marks a deleted row and keeps it. */
        MARKED,
        /** Each is a record with its position. */
        RECORDS,
        /** Each is such a record, and a truncation is a new version. */
        SINGER
    }

    /** A selected stream that is read from the log. */
    record Subscription(CatalogStream stream, Form form) {}

    /** What the engine's {@link Output} does for a log. */
    interface Changes {
        /** Applies or records, in the stream's form, that all of its rows have gone. It is not for {@link Form#SINGER}. */
        void truncate(Schema schema, Form form, Instant at, long position, long change);

        /** Says whether updates need their unchanged values too: a transform reads them, or the row may not have landed. */
        boolean needsWholeRows(Schema schema);

        /** Says that a row of the stream's next batch is an update, which becomes a delete if it is filtered out. */
        void markUpdate(String stream, int row);
    }

    /** How far a run is behind, and how much log the source keeps for it. */
    record Status(long lagBytes, Duration lag, long retainedBytes) {}

    /** One run's use of the log, by one thread at a time. It ends after the run's last {@link #acknowledge}. */
    interface Reading extends AutoCloseable {
        /** Plans a whole read of each stream that has no position, or that has changed in a way that the log omits. */
        List<Split> firstLoads(State from);

        /**
         * Plans the changes up to the present as one split of no stream, which must be read in this JVM and whose
         * last mark stands for all. Returns nothing if a stream needs a first load.
         *
         * @param passedOver the names of streams, but not of all, whose changes are left for a later run
         */
        Optional<Split> changes(State from, Set<String> passedOver);

        /** Says whether the last changes have shown that a stream needs a first load after all. */
        boolean foundGap();

        /** May also be called after {@link #close}. */
        Status status();

        @Override
        void close();
    }

    /**
     * Refuses streams that cannot be read from the log, and changes nothing. Returns the state with the names of what
     * the source will keep for the pipeline, which is saved before any of that is made.
     *
     * @param pipeline tells the state from a copy of it; empty if it is not kept here
     */
    State claim(State saved, List<Subscription> streams, String pipeline);

    /** Starts a run on a claimed state. A mark falls between transactions, about once in so many rows. */
    Reading open(State saved, List<Subscription> streams, long rowsAMark);

    /** Frees what the source keeps for a state that has no use for it, and then returns the state without its names. */
    State free(State state, String pipeline);

    /** Returns the warning for a run that reads no log, if the source keeps one for this state. */
    Optional<String> unread(State state);
}
