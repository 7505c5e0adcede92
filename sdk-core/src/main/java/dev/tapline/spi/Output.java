package dev.tapline.spi;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Takes one split's rows, on the thread that reads it. A call blocks while the target is busy, and throws if the run
 * has failed or been cancelled: let that exception pass.
 */
public interface Output {
    /** What {@link #repeatsMatchedBy} returns if the destination keeps one row of each key, however it got the others. */
    String BY_KEY = "key";
    /** Sends rows. A {@link Batcher} makes batches of a good size. */
    void rows(Batch batch);

    /** Adds to the size of a stream's source text, for the report. A {@link Batcher} does this. */
    default void bytesRead(String stream, long bytes) {}

    /** Says how much of the split's {@linkplain Split#weight weight} has been read, for showing progress. */
    default void progress(long weight) {}

    /** Sends Singer's ACTIVATE_VERSION: the table is to hold only the rows of this version. */
    void activate(String stream, long version);

    /**
     * Says that some of a stream's rows were passed over, or that nothing was found to read. A read that would have
     * replaced the table then leaves it as it is.
     *
     * @param reason completes the sentence "The read was not whole: ..."
     */
    default void incomplete(String stream, String reason) {}

    /** Says whether rows of this schema have a key when they reach the target, which a transform may give or take. */
    default boolean hasKey(Schema schema) {
        return !schema.key().isEmpty();
    }

    /** Says whether the destination keeps the {@linkplain #tag tags} of such rows. Only a table that appends them does. */
    default boolean keepsTags(Schema schema) {
        return false;
    }

    /**
     * Tags the rows that are sent from here on, so that a later run can {@link #remove} them. Flush first.
     *
     * @param tag at most 32 letters, digits, hyphens and underscores, which no other source would choose
     */
    default void tag(String tag) {}

    /**
     * Removes the rows that have a tag, in the commit of the rows up to the next mark. Only for a stream for which
     * {@link Tap#removes} names {@link Scope.Kind#TAGGED}.
     */
    default void remove(String stream, String tag) {
        throw new UnsupportedOperationException("This output cannot remove rows");
    }

    /**
     * Says whether rows may be sent again without repeating in the destination, and names the way in which it knows
     * them: {@link #BY_KEY}, or a way that holds only for rows which were first sent under the same name. In the latter
     * case, send all the copies of a row between the same two marks. It needs {@link Tap#mayResend}.
     */
    default Optional<String> repeatsMatchedBy(Schema schema) {
        return Optional.empty();
    }

    /**
     * Shows the columns of a file or message before any of its values is sent or rejected. Throws if a column that the
     * run hides is missing, and another has come that was never seen beside it, and so may hold its values.
     *
     * @param source names the file or message
     * @param seenTogether the columns of each other file or schema that is known
     */
    default void checkColumns(String stream, String source, Set<String> present, List<Set<String>> seenTogether) {}

    /**
     * Says whether the run keeps a column's values, or some of its fields, from the destination, so that {@link
     * #checkColumns} watches for it. By default it does not.
     */
    default boolean hides(String stream, String column) {
        return false;
    }

    /**
     * Says that a checkpoint may fall here: a run that resumes from the state which {@link Tap#advance} makes of this
     * mark, and of those before it, sends exactly the rows that follow.
     */
    void mark(Json position);

    /** For an {@link OutsideTap}: passes on what a stream's SCHEMA message says of it, before its rows. */
    default void notice(String stream, OutsideTap.Notice notice) {}

    /** For an {@link OutsideTap}: says that its input has ended where it may have been cut, so that it replaces nothing. */
    default void mayBeCut() {}

    /**
     * Returns how many of the split's records so far were bad, whether the tap, a transform or the target found them so.
     * Flush first. By default it is 0.
     */
    default long rejected() {
        return 0;
    }

    /** Reports a record that cannot be read. Throws, unless the user has chosen to go on. */
    void reject(BadRecord bad);

    /**
     * Counts lines that were read and left out because they are no records, such as titles and totals, as read and as
     * skipped. Say which they were with {@link #warn}. By default it does nothing.
     *
     * @param source names the file
     */
    default void skip(String stream, String source, long lines) {}

    /** Counts a column's cells that held a word such as {@code NA} and were sent as null. By default it does nothing. */
    default void readAsNull(String stream, String column, long cells) {}

    /**
     * Returns the result of a request that sends no rows itself, such as one for a page. After a transient error only the
     * request is repeated, under the sync's retry policy; if the attempts run out, the run ends. By default it is made once.
     */
    default <T> T retrying(Supplier<T> request) {
        return request.get();
    }

    /** Adds a warning to the report. It must hold no value from a row. */
    void warn(String message);

    /** Says whether rows that have been sent can still be taken back, as the file tap does when a column turns out to be text. */
    default boolean canReplan() {
        return false;
    }

    /** Says whether the run has too few splits to keep its threads busy, so that a read may gain from a helper. */
    default boolean hasSpareThreads() {
        return false;
    }

    /** Registers how another thread can end a read that an interrupt does not, such as one blocked on a socket. */
    void onCancel(Runnable unblock);
}
