package dev.tapline;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.engine.PushedPart;
import dev.tapline.internal.engine.PushedRun;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.Serializable;
import java.util.List;

/**
 * One load of one stream, for an engine such as Spark or Cascading that produces the rows itself. Its tasks stage rows
 * through {@link Writer}s, and its coordinator commits the receipts of those that succeeded, in the order that a {@link
 * Sync} keeps. There is no state store, so nothing finishes or clears a delivery whose coordinator dies.
 */
public final class Delivery {
    /** What a task needs, in any JVM, to stage rows for a delivery. It holds no secret. */
    public record Ticket(RunId run, Schema schema) implements Serializable {
        /**
         * Starts one attempt at a partition. Of two records of a key, that of the higher partition wins.
         *
         * @param target the delivery's target, or a copy built from its recipe
         */
        public Writer open(TwoPhaseTarget target, int partition) {
            return new Writer(new PushedPart(target, run, schema, partition));
        }
    }

    /** Stages rows out of sight. Used by one thread at a time, and always closed. */
    public static final class Writer implements AutoCloseable {
        private final PushedPart part;

        private Writer(PushedPart part) {
            this.part = part;
        }

        /** Takes a row of the delivery's schema. On a bad record, this or a later call throws {@link DataException}, and so does every call after that. */
        public void write(Row row) {
            part.write(row);
        }

        /** Returns a small receipt, without which none of the rows is ever committed. */
        public Json finish() {
            return part.finish();
        }

        @Override
        public void close() {
            part.close();
        }
    }

    private final PushedRun run;
    private final Schema schema;

    private Delivery(PushedRun run, Schema schema) {
        this.run = run;
        this.schema = schema;
    }

    /**
     * Has the target check the stream, and changes nothing. The target must stay open until the commit or abort.
     *
     * @throws ConfigException if the target cannot take the stream
     */
    public static Delivery begin(TwoPhaseTarget target, Schema schema, RetryPolicy retry) {
        return begin(target, schema, retry, RunId.NO_PIPELINE);
    }

    static Delivery begin(TwoPhaseTarget target, Schema schema, RetryPolicy retry, String pipeline) {
        return new Delivery(new PushedRun(target, schema, retry, pipeline), schema);
    }

    /** Returns what the tasks need. It may be sent to any JVM. */
    public Ticket ticket() {
        return new Ticket(run.id(), schema);
    }

    /**
     * Commits the rows of these receipts all at once, and clears what was staged. Without any, the table is still
     * created or replaced. Call it at most once.
     *
     * @param receipts in the order of their partitions
     * @return the number of rows
     * @throws UnknownOutcomeException if the rows may or may not have landed, in which case nothing is cleared
     */
    public long commit(List<Json> receipts) {
        return run.commit(receipts);
    }

    /** Clears what was staged. It is safe after a commit, whatever its outcome, and never throws. */
    public void abort() {
        run.discard();
    }
}
