package dev.tapline.testkit.contract;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Schema;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableChanges;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Passes every call on to a real target. Override a method to make that one step fail or wait. */
public class ForwardingTarget implements TwoPhaseTarget {
    private final TwoPhaseTarget target;

    public ForwardingTarget(TwoPhaseTarget target) {
        this.target = target;
    }

    @Override
    public Loading loading() {
        return target.loading();
    }

    @Override
    public Set<Scope.Kind> removable() {
        return target.removable();
    }

    @Override
    public boolean appliesDeletes(Schema schema) {
        return target.appliesDeletes(schema);
    }

    @Override
    public boolean upserts(Schema schema) {
        return target.upserts(schema);
    }

    @Override
    public List<String> deletions(Feed feed) {
        return target.deletions(feed);
    }

    @Override
    public List<String> warnings() {
        return target.warnings();
    }

    @Override
    public Optional<TableChanges> changes(Load load) {
        return target.changes(load);
    }

    @Override
    public List<String> check(List<Feed> feeds) {
        return target.check(feeds);
    }

    @Override
    public List<String> preview(List<Feed> feeds) {
        return target.preview(feeds);
    }

    @Override
    public PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects) {
        return target.open(attempt, schema, rejects);
    }

    @Override
    public boolean wouldReplace(String stream, long version) {
        return target.wouldReplace(stream, version);
    }

    @Override
    public void prepare(Load load) {
        target.prepare(load);
    }

    @Override
    public List<String> commit(Load load) {
        return target.commit(load);
    }

    @Override
    public Optional<Contents> contents(Feed feed) {
        return target.contents(feed);
    }

    @Override
    public Outcome abort(Load load) {
        return target.abort(load);
    }

    @Override
    public void release(Load load) {
        target.release(load);
    }

    @Override
    public Set<RunId> leftovers(String pipeline) {
        return target.leftovers(pipeline);
    }

    @Override
    public void discard(RunId run) {
        target.discard(run);
    }
}
