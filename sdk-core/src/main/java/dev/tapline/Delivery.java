package dev.tapline;

import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.engine.Engine;
import dev.tapline.internal.engine.Route;
import dev.tapline.internal.engine.Sources;
import dev.tapline.internal.engine.Stager;
import dev.tapline.internal.engine.commit.CommitProtocol;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Batcher;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.SourceStream;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
            return new Writer(target, run, schema, partition);
        }
    }

    /** Stages rows out of sight. Used by one thread at a time, and always closed. */
    public static final class Writer implements AutoCloseable {
        private final Schema schema;
        private final PartWriter writer;
        private final Batcher batcher;
        private long rows;
        private @Nullable RuntimeException failure;

        private Writer(TwoPhaseTarget target, RunId run, Schema schema, int partition) {
            Stager.Place place = new Stager.Place(run, "1", partition, schema.stream()).unshared();
            Route route = Route.direct(schema);
            PartWriter opened = target.open(place.attempt(0, OptionalLong.empty(), false), schema, Writer::fail);
            this.schema = schema;
            this.writer = opened;
            this.batcher = new Batcher(batch -> opened.write(route.apply(batch, Writer::fail)));
        }

        /** Takes a row of the delivery's schema. On a bad record, this or a later call throws {@link DataException}, and so does every call after that. */
        public void write(Row row) {
            guarded(() -> batcher.add(row, size(row)));
            rows++;
        }

        /** Returns a small receipt, without which none of the rows is ever committed. */
        public Json finish() {
            guarded(batcher::flush);
            return Pending.toJson(new Load.Part(schema, OptionalLong.empty(), rows, writer.finish()), List.of(schema));
        }

        @Override
        public void close() {
            writer.close();
        }

        // A failure sticks, so that an engine which swallows it cannot commit a part that lacks a batch.
        private void guarded(Runnable work) {
            if (failure != null) {
                throw failure;
            }
            try {
                work.run();
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }

        private static void fail(BadRecord bad) {
            throw new DataException("Bad record in " + bad);
        }

        // Only what can be large matters, since this bounds a batch.
        private long size(Row row) {
            long size = 0;
            for (int i = 0; i < schema.columns().size(); i++) {
                Object value = row.get(i);
                if (value instanceof byte[] bytes) {
                    size += bytes.length;
                } else if (value instanceof String || value instanceof Json) {
                    size += value.toString().length();
                }
            }
            return size;
        }
    }

    private final TwoPhaseTarget target;
    private final Schema schema;
    private final SourceStream source;
    private final CommitProtocol protocol;
    private final RunId run;

    /** A later run of the pipeline, if it is one, clears what this one leaves. */
    Delivery(TwoPhaseTarget target, Schema schema, RetryPolicy retry, String pipeline) {
        RunStatistics statistics = new RunStatistics(Observer.NONE);
        Journal journal = new Journal(Optional.empty(), retry, statistics);
        this.target = target;
        this.schema = schema;
        this.source = SourceStream.named(Sources.idOf("", schema.stream()));
        this.protocol = new CommitProtocol(target, journal);
        this.run = new RunId(pipeline, protocol.begin().run());
        target.warnings().forEach(statistics::warn);
        List<TwoPhaseTarget.Feed> feeds = List.of(new TwoPhaseTarget.Feed(schema, false, source, Set.of()));
        Engine.asCaller(() -> journal.retrier().call(() -> target.check(feeds))).forEach(statistics::warn);
    }

    /**
     * Has the target check the stream, and changes nothing. The target must stay open until the commit or abort.
     *
     * @throws ConfigException if the target cannot take the stream
     */
    public static Delivery begin(TwoPhaseTarget target, Schema schema, RetryPolicy retry) {
        return new Delivery(target, schema, retry, RunId.NO_PIPELINE);
    }

    /** Returns what the tasks need. It may be sent to any JVM. */
    public Ticket ticket() {
        return new Ticket(run, schema);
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
        try {
            return Engine.asCaller(() -> {
                // A part without rows announces the schema, so that the table is created.
                List<Json> parts = receipts.isEmpty() ? List.of(stage(List.of())) : receipts;
                List<Load.Step> steps = parts.stream()
                        .map(part -> Pending.step(part.asObject(), List.of(schema)))
                        .toList();
                Load load = new Load(run, "1-0", schema.stream(), steps, source);
                Pending.Entry entry = new Pending.Entry(load, load.stream(), load.stream(), "", Optional.empty());
                protocol.checkpoint(new Pending(run, List.of(entry), State.EMPTY, false));
                return load.rows();
            });
        } finally {
            abort();
        }
    }

    /** Clears what was staged. It is safe after a commit, whatever its outcome, and never throws. */
    public void abort() {
        protocol.discard(run);
    }

    /** Stages rows here, as the only partition. */
    Json stage(List<Row> rows) {
        try (Writer writer = ticket().open(target, 0)) {
            rows.forEach(writer::write);
            return writer.finish();
        }
    }
}
