package dev.tapline.spi;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TransientException;
import dev.tapline.state.State;
import java.util.List;
import java.util.Optional;

/**
 * A source of rows. In each run the engine calls {@link #plan}, then {@link #read} for each split, and {@link #advance}
 * at each checkpoint. After a {@link TransientException} it drops what is not yet committed and plans again from the
 * saved state. Whoever made a tap closes it; a sync does not.
 */
public interface Tap extends AutoCloseable {
    /** Describes the streams on offer. */
    Catalog discover();

    /**
     * Divides the work. The order of the splits is the order of the rows: it decides which record of a key wins, and
     * only an unbroken prefix is ever committed.
     *
     * @param selected the selected streams only
     */
    List<Split> plan(Catalog selected, State from);

    /**
     * Sends a split's rows to {@code out} and returns once all are sent; ending early must be an exception. Called
     * from several threads at once, possibly on a copy built from {@link #recipe} in another JVM.
     */
    void read(Split split, Output out);

    /**
     * Returns the state that accounts for exactly the rows before the marks. A stream's progress belongs in its own
     * {@linkplain State#bookmark bookmark}, so that it can be kept when another stream's load is refused.
     *
     * @param marks what was passed to {@link Output#mark} since {@code from}, in plan order; never empty
     */
    default State advance(State from, List<Json> marks) {
        return from;
    }

    /**
     * Returns the state from which a stream is read from its start. By default that has no bookmark for it; a tap keeps
     * there what must outlast a reset, such as the types that the destination's columns have been given.
     */
    default State forget(State from, String streamId) {
        return from.withBookmark(streamId, Json.object());
    }

    /**
     * Returns all of a stream's columns, in the types in which a run from this state would send them. A target is
     * checked against them before any row is read. By default they are the catalog's.
     */
    default Schema schema(CatalogStream stream, State from) {
        return stream.schema();
    }

    /**
     * Names, without secrets, the place that a stream's rows come from, such as a server and a table, or a folder and a
     * pattern. A table tells its sources apart by it. By default it is empty, and the stream's id has to do.
     */
    default String origin(CatalogStream stream) {
        return "";
    }

    /** Returns the kind of scope that reading a stream may remove, so that a run can be refused or rehearsed first. */
    default Optional<Scope.Kind> removes(CatalogStream stream) {
        return Optional.empty();
    }

    /**
     * Says whether a stream's rows are known by their values alone, as those of a table are and those of a log are not.
     * A table without a key then leaves out the ones that it has; see {@link Output#repeatsMatchedBy}.
     */
    default boolean mayResend(CatalogStream stream) {
        return false;
    }

    /**
     * Says whether the tap learns its columns as it reads, so that a row which it {@linkplain #mayResend resends} may
     * come under other columns and types. A table then knows a row by the fields that have a value. False by default.
     */
    default boolean learnsColumns() {
        return false;
    }

    /** Returns what the report of every run should say of this tap, such as a setting that has no effect. */
    default List<String> warnings() {
        return List.of();
    }

    /**
     * Is told each state once it has been saved, and so that no later run will ask for what came before it. A source
     * that keeps changes until they are acknowledged may now drop them. It may be called from another thread while a
     * split is read, and a call may be missed in a crash. A failure is a warning. By default it does nothing.
     */
    default void acknowledge(State saved) {}

    /** Frees what a plan made at the source, once no split of it will be read any more, whatever the outcome. */
    default void release(List<Split> plan) {}

    /** Returns how to rebuild this tap, or nothing if it cannot leave this JVM. */
    default Optional<Recipe<Tap>> recipe() {
        return Optional.empty();
    }

    /** Tries what reading the selected streams will need. By default it reports that nothing was tried. */
    default void tryOut(Checklist checklist, Catalog selected) {
        checklist.skip("read rows", "this tap has no way to try a read");
    }

    @Override
    default void close() {}
}
