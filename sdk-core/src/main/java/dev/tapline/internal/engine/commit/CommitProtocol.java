package dev.tapline.internal.engine.commit;

import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.state.StateConflictException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Stage, save as pending, commit each load, save the next state, clean up. Nothing is deleted while the store may still
 * name it as pending, and nothing of another run's until a save of this run's has made that run stale.
 */
public final class CommitProtocol {
    private final TwoPhaseTarget target;
    private final Journal journal;
    private final Retrier retrier;
    private final RunStatistics statistics;
    private final Map<String, String> recoveredDigests = new HashMap<>();
    private Set<RunId> leftovers = Set.of();

    public CommitProtocol(TwoPhaseTarget target, Journal journal) {
        this.target = target;
        this.journal = journal;
        this.retrier = journal.retrier();
        this.statistics = retrier.statistics();
    }

    /** Finishes what an earlier run left pending. The rows of a load that is refused will be read again. */
    public void recover() {
        journal.pending().ifPresent(pending -> {
            Settlement settled = settle(pending);
            settled.committed().forEach(entry -> recoveredDigests.put(entry.source(), entry.digest()));
            journal.save(settled.stateAfter(journal.state()));
            statistics.recovered(settled.rows());
            settled.refusal()
                    .ifPresent(e ->
                            statistics.warn("An earlier run's load was dropped, to be read again: " + e.getMessage()));
            cleanUp(() -> target.discard(pending.run()));
        });
    }

    /** Says whether these are the very rows that this run has just committed for an earlier one. */
    public boolean hasRecovered(String source, String digest) {
        return !digest.isEmpty() && digest.equals(recoveredDigests.get(source));
    }

    public RunId begin() {
        RunId run = journal.begin();
        if (!journal.isDurable()) {
            return new RunId(RunId.NO_PIPELINE, run.run());
        }
        findLeftovers();
        return run;
    }

    public void findLeftovers() {
        leftovers = retrier.call(() -> target.leftovers(journal.pipeline()));
    }

    public void checkpoint(Pending pending) {
        if (pending.entries().isEmpty()) {
            if (!pending.next().equals(journal.state())) {
                journal.save(pending.next());
                sweep();
            }
            return;
        }
        long start = System.nanoTime();
        pending.entries().forEach(entry -> retrier.run(() -> target.prepare(entry.load())));
        statistics.meter().spend(Meter.Side.TARGET, System.nanoTime() - start);

        journal.savePending(pending);
        Settlement settled = settle(pending);
        journal.save(settled.stateAfter(journal.state()));

        sweep();
        if (settled.refusal().isPresent()) {
            throw settled.refusal().get();
        }
    }

    /** Frees a finished checkpoint's files, so that a long run does not hold on to all that it has staged. */
    public void release(Pending finished) {
        finished.entries().forEach(entry -> cleanUp(() -> target.release(entry.load())));
    }

    /** Clears other runs' leftovers even if this run had nothing to save. */
    public void end() {
        if (!leftovers.isEmpty()) {
            try {
                journal.save(journal.state());
                sweep();
            } catch (StateConflictException e) {
                // What looked like leftovers belongs to a live run, and this one has nothing more to do.
            }
        }
    }

    /** Deletes what this run staged, unless a later run may need it to finish a pending commit. */
    public void discard(RunId run) {
        cleanUp(() -> {
            if (journal.rulesOut(run)) {
                target.discard(run);
            }
        });
    }

    private Settlement settle(Pending pending) {
        try {
            return statistics.meter().timed(Meter.Side.TARGET, () -> new Settlement(pending, target, retrier));
        } catch (Settlement.Unsettled e) {
            if (journal.isStale()) {
                throw new StateConflictException(journal.location());
            }
            throw journal.isDurable() ? e.explain(journal.location()) : e.explainWithoutStore();
        }
    }

    private void sweep() {
        leftovers.forEach(run -> cleanUp(() -> target.discard(run)));
        leftovers = Set.of();
    }

    private void cleanUp(Threads.Wait work) {
        statistics.cleanUp("Could not clear staged data, which a later run on this state will clear", work);
    }
}
