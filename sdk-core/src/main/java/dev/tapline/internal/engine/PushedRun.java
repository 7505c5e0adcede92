package dev.tapline.internal.engine;

import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.CommitProtocol;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.SourceStream;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.State;
import dev.tapline.state.internal.MemoryStateStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run without a tap or a store, whose one stream is staged by another engine's tasks. */
public final class PushedRun {
    private final TwoPhaseTarget target;
    private final Schema schema;
    private final SourceStream source;
    private final RunStatistics statistics = new RunStatistics(Observer.NONE);
    private final CommitProtocol protocol;
    private final RunId run;

    /** Has the target check the stream. A later run of the pipeline, if it is one, clears what this one leaves. */
    public PushedRun(TwoPhaseTarget target, Schema schema, RetryPolicy retry, String pipeline) {
        Retrier retrier = new Retrier(retry, statistics);
        Journal journal = new Journal(new MemoryStateStore(State.EMPTY), retrier);
        this.target = target;
        this.schema = schema;
        this.source = SourceStream.named(Sources.idOf("", schema.stream()));
        this.protocol = new CommitProtocol(target, journal, retrier, statistics, false);
        this.run = new RunId(pipeline, protocol.begin().run());
        target.warnings().forEach(statistics::warn);
        Engine.asCaller(() -> retrier.call(
                        () -> target.check(List.of(new TwoPhaseTarget.Feed(schema, false, source, Set.of())))))
                .forEach(statistics::warn);
    }

    public RunId id() {
        return run;
    }

    /** Commits what {@link PushedPart}s have staged, and cleans up unless the outcome is unknown. */
    public long commit(List<Json> receipts) {
        try {
            return Engine.asCaller(() -> {
                List<Load.Step> steps = (receipts.isEmpty() ? List.of(emptyPart()) : receipts)
                        .stream()
                                .map(receipt -> Pending.step(receipt.asObject(), List.of(schema)))
                                .toList();
                Load load = new Load(run, "1-0", schema.stream(), steps, source);
                Pending.Entry entry = new Pending.Entry(load, load.stream(), load.stream(), "", Optional.empty());
                protocol.checkpoint(new Pending(run, List.of(entry), State.EMPTY, false));
                return load.rows();
            });
        } finally {
            discard();
        }
    }

    /** Deletes what was staged, unless a commit has begun whose outcome is unknown. */
    public void discard() {
        protocol.discard(run);
    }

    /** Announces the schema, so that the table is created. */
    private Json emptyPart() {
        try (PushedPart part = new PushedPart(target, run, schema, 0)) {
            return part.finish();
        }
    }
}
