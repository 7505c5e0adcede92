package dev.tapline.spi;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.data.Type;
import dev.tapline.data.UnknownOutcomeException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A target that loads exactly once. Writers stage rows out of sight and return receipts; a commit makes the rows of
 * those receipts visible. The engine's order is: stage, {@link #prepare}, save the load as pending, {@link #commit},
 * save the next state, {@link #release}. Any call may come from a later run than the one that staged the rows, and any
 * call that throws {@link TransientException} may be repeated. Implementations are thread-safe.
 */
public non-sealed interface TwoPhaseTarget extends Target {
    /** What {@link #abort} found. */
    enum Outcome {
        /** The load had been committed. */
        COMMITTED,
        /** The load was not committed and now never can be. */
        ABORTED,
        /** This target cannot rule out a commit, so the load stays pending until one succeeds. */
        STILL_OPEN
    }

    /** How a stream's rows may be divided into loads. */
    enum Loading {
        /** A load at each checkpoint. */
        AT_CHECKPOINTS,
        /** One load, at the end of the run. */
        ONCE,
        /** One load that takes the place of the table's rows, so a stream that resumes from a bookmark is refused. */
        REPLACING
    }

    /**
     * A stream as the target will be sent it.
     *
     * @param whole whether every run is known to send all its rows again
     * @param removes the kinds of scope that its loads may remove, as far as that is known yet
     */
    record Feed(Schema schema, boolean whole, SourceStream source, Set<Scope.Kind> removes) {
        /** Describes a stream that only adds rows, from an unknown source. */
        public Feed(Schema schema, boolean whole) {
            this(schema, whole, SourceStream.UNKNOWN, Set.of());
        }

        /** Says whether its rows take the place of the source's earlier ones. */
        public boolean replaces() {
            return removes.contains(Scope.Kind.OTHER_VERSIONS) || removes.contains(Scope.Kind.WHOLE_SOURCE);
        }
    }

    /** A stream's table as it is now, to be compared with its source. Used by one thread at a time. */
    interface Contents {

        /**
         * How a table holds one of a stream's columns.
         *
         * @param type the type in which it is held, or text if the table has none for it
         * @param change what a load does to a value of that type, such as cutting it. It may return null, and doing it twice must change no more.
         */
        record Form(Type type, Optional<UnaryOperator<@Nullable Object>> change) {}

        /**
         * Which rows to read.
         *
         * @param ofOthers whether to read those of the table's other known sources, in place of the feed's own
         * @param withoutTags the tags of rows to leave out
         * @param located whether the rows need locators
         * @param range if there is one, rows with a value outside it may be left out, but not those without a value
         */
        record Query(boolean ofOthers, Set<String> withoutTags, boolean located, Optional<Scope.Range> range) {}

        /** Returns how a column is held, or nothing if its values are not meant to equal the source's. */
        Optional<Form> form(Column column);

        /** Returns the stream's column by which an upsert skips a record that is older than its row. By default there is none. */
        default Optional<String> newestBy() {
            return Optional.empty();
        }

        /** Says whether a record with a value in {@code _sdc_deleted_at} deletes its row. By default it does not. */
        default boolean deletesMarkedRows() {
            return false;
        }

        /**
         * Passes on the rows, in the table's own types and under the feed's names for the columns, of which any may be
         * lacking. If they are to be located, their {@linkplain Batch#tags tags} are locators for {@link Scope.Located}, which only
         * equal rows share.
         */
        void read(Query query, Consumer<Batch> batches);
    }

    /** Returns a stream's table for reading back, even one that does not exist yet. By default none can be read. */
    default Optional<Contents> contents(Feed feed) {
        return Optional.empty();
    }

    /** Says how a stream may be divided into loads. The default is a load at each checkpoint. */
    default Loading loading() {
        return Loading.AT_CHECKPOINTS;
    }

    /** Returns the kinds of {@link Scope} that a load may remove. By default there are none, and an activation is ignored. */
    default Set<Scope.Kind> removable() {
        return Set.of();
    }

    /** Says whether a record of this schema takes the place of an earlier row of its key. By default it does not. */
    default boolean upserts(Schema schema) {
        return false;
    }

    /**
     * Says whether a {@linkplain dev.tapline.data.Row#isDelete delete} of this schema removes the row of its key. By default it does not,
     * and the target gets it as a record with a time in {@code _sdc_deleted_at}.
     */
    default boolean appliesDeletes(Schema schema) {
        return false;
    }

    /** Describes, for a dry run, what {@link Loading#REPLACING} removes of a stream. By default that is every row of its table. */
    default String replacedRows() {
        return "every row of its table";
    }

    /** Describes, for a dry run, the rows that the target's own settings may delete, other than by {@link Loading#REPLACING}. */
    default List<String> deletions(Feed feed) {
        return List.of();
    }

    /**
     * Refuses streams that could not be loaded side by side. Called before rows move, and again as streams appear.
     *
     * @return warnings for the report
     */
    default List<String> check(List<Feed> feeds) {
        return List.of();
    }

    /** Reaches the destination, changes nothing, and returns what loading these streams would run or create, such as DDL. */
    default List<String> preview(List<Feed> feeds) {
        return List.of();
    }

    /**
     * Starts staging rows of one schema, under a name that is unique to the attempt. Called from any thread or JVM.
     *
     * @param rejects takes each row that cannot be stored as it is; it throws unless the user has chosen to go on
     */
    PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects);

    /**
     * Says whether activating this version could remove rows from the stream's table. If so, the version's rows are a
     * replacement, which the engine commits all at once.
     */
    default boolean wouldReplace(String stream, long version) {
        return false;
    }

    /** Records that a load is about to become pending, where the target needs that to tell its outcome later. */
    default void prepare(Load load) {}

    /**
     * Applies a load's steps in order and all at once. Committing a load again changes nothing, even at the same time.
     * Throw {@link DataException} or {@link ConfigException} if the destination refuses it, and {@link
     * UnknownOutcomeException} if no trace of it is left.
     *
     * @return a sentence for each change made to the table's columns
     */
    List<String> commit(Load load);

    /** Returns what a load that this object has just committed did to its table, if the target counts that. */
    default Optional<TableChanges> changes(Load load) {
        return Optional.empty();
    }

    /** Makes sure, atomically, that a load which has not been committed never will be. */
    default Outcome abort(Load load) {
        return Outcome.STILL_OPEN;
    }

    /** Frees what a finished load staged, where that should not wait for {@link #discard} at the end of the run. */
    default void release(Load load) {}

    /** Lists the runs of a pipeline that have left anything behind. */
    Set<RunId> leftovers(String pipeline);

    /** Deletes all that a run staged or recorded, and no committed row. None of its loads is pending any more. */
    void discard(RunId run);
}
