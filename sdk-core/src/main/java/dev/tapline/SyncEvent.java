package dev.tapline;

import dev.tapline.data.BadRecord;
import java.time.Duration;
import java.time.Instant;

/** Something that a run did. {@link Started} comes first, and {@link Finished} or {@link Failed} last. */
public sealed interface SyncEvent {
    /** The run has begun. */
    record Started(Instant at) implements SyncEvent {}

    /** Rows are moving. Sent at most once a second. */
    record Progressed(SyncProgress progress) implements SyncEvent {}

    /** Rows of a stream, by its name at the tap, are in the destination. */
    record Committed(String stream, long rows) implements SyncEvent {}

    /** The changes of a log have been committed up to a position. A following run sends it at each turn. */
    record LogRead(SyncReport.Log log) implements SyncEvent {}

    /** A bad record has been set aside. After a retry the same one may come again. */
    record Rejected(BadRecord record) implements SyncEvent {}

    /** A transient error is about to be retried. */
    record Retrying(Throwable fault) implements SyncEvent {}

    /** The target has added or widened a column. */
    record SchemaChanged(String change) implements SyncEvent {}

    /** A warning has been added to the report. */
    record Warned(String warning) implements SyncEvent {}

    /** The run has succeeded, or was {@linkplain SyncReport#skipped skipped}. */
    record Finished(SyncReport report) implements SyncEvent {}

    /** The run has failed or been cancelled. */
    record Failed(Throwable cause, Duration elapsed) implements SyncEvent {}
}
