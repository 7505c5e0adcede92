package dev.tapline.internal.engine;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.CommitProtocol;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Commits loads that are no part of a sync, by the same protocol, and so exactly once. */
public final class Amendment implements AutoCloseable {

    private final Run run;
    private final CommitProtocol protocol;
    private final RunId id;
    private final Revisit loading;
    private int loads;

    Amendment(Run run, CommitProtocol protocol) {
        this.run = run;
        this.protocol = protocol;
        this.id = protocol.begin();
        this.loading = new Revisit(run, id);
    }

    /** Returns the way to read rows that are to be loaded, whose bad records go where a sync's do. */
    public Revisit loading() {
        return loading;
    }

    /** Returns a way to read rows only to look at them. */
    public Revisit reading() {
        return Revisit.forReading(run.job(), run.journal());
    }

    public boolean failsOnBadRecord() {
        return run.streams().failsOnBadRecord();
    }

    public void warn(String warning) {
        run.statistics().warn(warning);
    }

    /** Stages the batches that {@code rows} hands over, which have been selected and transformed already. */
    public Revisit.Read stage(CatalogStream stream, Consumer<Consumer<Batch>> rows) {
        String source = stream.name();
        return run.retrier().call(() -> {
            run.streams().restartBadRecords();
            SegmentQueue queue = new SegmentQueue(0, 1);
            Stager.Place place = new Stager.Place(id, loading.nextPass(), 0, source);
            try (Stager stager = new Stager(run.target()::open, place, queue)) {
                rows.accept(batch -> {
                    stager.count(counts -> counts.read(source, batch.rows().size(), ""));
                    stager.write(source, batch, bad -> {
                        run.streams().onBadRecord(bad);
                        stager.count(counts -> counts.add(source, Count.REJECTED, 1));
                    });
                });
                stager.end();
            }
            return loading.drain(queue);
        });
    }

    /** Removes some scopes and then applies what was staged, in one transaction, and saves the state that follows. */
    public void commit(CatalogStream stream, List<Scope> scopes, Revisit.Read staged, State next) {
        String source = stream.name();
        Schema output = loading.output(stream);
        List<Load.Step> steps = new ArrayList<>(scopes);
        steps.addAll(staged.steps());
        Load load = new Load(
                id,
                ++loads + "-0",
                output.stream(),
                steps,
                loading.feed(stream, output).source());
        Pending pending = new Pending(
                id, List.of(new Pending.Entry(load, source, stream.id(), "", Optional.empty())), next, false);
        run.streams().flushBadRecords();
        run.sources().remember(List.of(source));
        protocol.checkpoint(pending);
        run.target().changes(load).ifPresent(changes -> staged.counts().changed(source, changes));
        run.statistics().committed(staged.counts(), true);
        protocol.release(pending);
    }

    @Override
    public void close() {
        protocol.discard(id);
    }
}
