package dev.tapline.testkit.redshift.wire;

/** A failure to stage for one statement. */
public sealed interface Fault {
    /** The connection ends and the statement never runs. */
    record CutBefore() implements Fault {}

    /** The statement runs, under autocommit it commits, and the connection ends with no reply. */
    record LoseReply() implements Fault {}

    /** The statement does not run, and its transaction is aborted with error 1023. */
    record Conflict() implements Fault {}

    /** The statement fails as a system view does when another session drops a schema under it. */
    record DroppedSchema() implements Fault {}

    /** The statement does not run, and gets no answer until it is cancelled. */
    record Stall() implements Fault {}

    /** The statement does not run, and the connection stays open and says nothing more, even after a cancel. */
    record Silence() implements Fault {}

    /** The connection ends after so many rows, or after the last row of a shorter result. */
    record CutAfterRows(long rows) implements Fault {}
}
