package dev.tapline.reconcile;

/** What {@code Sync.backfill} loads again, of a stream that goes by its name or id. */
public sealed interface Backfill {

    /** Returns the stream's name or id. */
    String stream();

    /**
     * The rows with a replication key from one value, which is included, to another, which is not. A value is a number,
     * a {@code LocalDate}, an {@code Instant} or their text. A time without a zone is in UTC.
     */
    record Range(String stream, Object from, Object to) implements Backfill {}

    /** The rows of one loaded file, by its key in the folder or bucket, or by its full name as a dead letter gives it. */
    record File(String stream, String key) implements Backfill {}

    /** The rows of every loaded file that had bad records. */
    record Rejected(String stream) implements Backfill {}
}
