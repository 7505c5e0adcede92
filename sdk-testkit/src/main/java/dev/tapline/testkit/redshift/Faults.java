package dev.tapline.testkit.redshift;

import dev.tapline.testkit.redshift.wire.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Failures to stage in a {@link LocalRedshift}. Each fires once, at the next statement of any connection that
 * <em>starts with</em> a match of its regular expression. Case is ignored and {@code .} matches line breaks, so
 * {@code "COMMIT"} does not match {@code SET status = 'committed'}, and {@code ".*ledger"} matches any statement that
 * names the ledger. A statement fires at most one fault, the oldest that matches. Safe for use from several threads.
 */
public final class Faults {
    private final List<Armed> armed = new ArrayList<>();

    private record Armed(Pattern statement, Fault fault) {}

    Faults() {}

    /** Cuts the connection instead of running the statement. Its transaction rolls back. */
    public void cutBefore(String statementRegex) {
        arm(statementRegex, new Fault.CutBefore());
    }

    /** Runs the statement, then cuts the connection without a reply. A COMMIT, or autocommit, takes effect. */
    public void loseReplyTo(String statementRegex) {
        arm(statementRegex, new Fault.LoseReply());
    }

    /** Answers the statement with error 1023 instead of running it, and aborts its transaction. */
    public void conflictOn(String statementRegex) {
        arm(statementRegex, new Fault.Conflict());
    }

    /** Answers that some schema does not exist, as an SVV view can while another session drops one. */
    public void dropSchemaDuring(String statementRegex) {
        arm(statementRegex, new Fault.DroppedSchema());
    }

    /**
     * Holds the statement until the client cancels it or its {@code statement_timeout} passes, which is SQLSTATE 57014.
     * It never runs; after ten minutes the connection is cut.
     */
    public void stall(String statementRegex) {
        arm(statementRegex, new Fault.Stall());
    }

    /**
     * Answers neither the statement nor a cancel, as if the network had gone, until the client hangs up. The statement
     * never runs, and its transaction then rolls back.
     */
    public void fallSilentAt(String statementRegex) {
        arm(statementRegex, new Fault.Silence());
    }

    /** Cuts the connection after so many rows of the result, over all fetches, or at the end of a shorter one. */
    public void cutAfterRows(String statementRegex, long rows) {
        if (rows < 0) {
            throw new IllegalArgumentException("rows must not be negative: " + rows);
        }
        arm(statementRegex, new Fault.CutAfterRows(rows));
    }

    /** The regular expressions of the faults that have not fired, so that a test can assert there are none. */
    public synchronized List<String> pending() {
        return armed.stream().map(fault -> fault.statement().pattern()).toList();
    }

    /** Forgets the faults that have not fired. */
    public synchronized void clear() {
        armed.clear();
    }

    private synchronized void arm(String regex, Fault fault) {
        armed.add(new Armed(Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL), fault));
    }

    synchronized Optional<Fault> take(String sql) {
        for (int i = 0; i < armed.size(); i++) {
            if (armed.get(i).statement().matcher(sql).lookingAt()) {
                return Optional.of(armed.remove(i).fault());
            }
        }
        return Optional.empty();
    }
}
