package dev.tapline.internal.engine;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.engine.commit.CommitProtocol;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.commit.Lease;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.job.Portability;
import dev.tapline.internal.engine.job.Restart;
import dev.tapline.internal.engine.log.Following;
import dev.tapline.internal.engine.log.LogSchedule;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Load;
import dev.tapline.spi.Relay;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.MemoryStateStore;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The way into the engine. */
public final class Engine {
    /** What a run would load, and what the target would do for it. */
    public record Rehearsal(
            List<Schema> schemas, List<String> statements, List<String> deletions, List<String> warnings) {}

    private Engine() {}

    /**
     * Runs a job on the calling thread and a few others, all of which are done with it when this returns.
     *
     * @return false, having done nothing, if another run holds the lease
     */
    public static boolean run(Job job, RunStatistics statistics) {
        return job.host().follow().isPresent()
                ? Following.run(job, statistics, () -> run(job, statistics, Engine::load))
                : run(job, statistics, Engine::load);
    }

    private static void load(Run run, Optional<CommitProtocol> protocol) {
        acknowledgeSaves(run.job(), run.journal(), run.statistics());
        try (LogSchedule schedule = run.schedule()) {
            if (protocol.isPresent()) {
                new StagedRun(run, schedule, (TwoPhaseTarget) run.job().target(), protocol.get()).run();
            } else {
                new RelayedRun(run, schedule, (Relay) run.job().target()).run();
            }
            schedule.retire(run.journal(), run.retrier());
        }
    }

    /** Runs as {@link #run} does, with loads of the caller's making in place of the tap's plan. */
    public static boolean amend(Job job, RunStatistics statistics, Consumer<Amendment> work) {
        Revisit.requireSupport(job);
        return run(job, statistics, (run, protocol) -> {
            try (Amendment amendment = new Amendment(run, protocol.orElseThrow())) {
                work.accept(amendment);
                protocol.get().end();
            }
        });
    }

    /** Lets the caller read the source and the destination, and changes neither, nor the state. */
    public static <T> T inspect(Job job, Function<Revisit, T> work) {
        Revisit.requireSupport(job);
        return asCaller(() -> {
            Journal journal = journal(job, new Retrier(job.retry(), new RunStatistics(Observer.NONE)));
            if (journal.pending().isPresent()) {
                throw new TaplineException(
                        "The state in " + journal.location() + " has a pending commit, so there is no telling"
                                + " what the destination should hold. Wait for the run that is making it, or sync to finish it.");
            }
            return work.apply(Revisit.forReading(job, journal));
        });
    }

    private static boolean run(Job job, RunStatistics statistics, BiConsumer<Run, Optional<CommitProtocol>> work) {
        return asCaller(() -> {
            Portability.check(job);
            Retrier retrier = new Retrier(job.retry(), statistics);
            Journal journal = journal(job, retrier);
            statistics.finish(journal.state());
            Optional<Duration> term = job.host().lease();
            if (term.isEmpty()) {
                sync(job, journal, retrier, statistics, work);
                return true;
            }
            store(job, "A lease needs");
            if (!journal.lease(term.get(), job.host().clock())) {
                return false;
            }
            try (Lease lease = new Lease(journal, term.get(), statistics)) {
                sync(job, journal, retrier, statistics, work);
                return true;
            }
        });
    }

    /** Reaches the store, the tap and the target, and changes none of them. */
    public static Rehearsal rehearse(Job job) {
        return asCaller(() -> {
            Portability.check(job);
            RunStatistics statistics = new RunStatistics(Observer.NONE);
            Retrier retrier = new Retrier(job.retry(), statistics);
            Journal journal = journal(job, retrier);
            if (journal.pending().isPresent()) {
                statistics.warn("An earlier run's commit is pending, and would be finished first");
            }
            Run run = Run.prepare(
                    job, journal, retrier, statistics, job.badRecords().apply(job));
            Streams streams = run.streams();
            State from = run.start();

            if (run.job().catalog().isPresent() && !job.hasOutsideTap()) {
                Catalog offered = retrier.call(job.tap()::discover);
                streams.toPlan().streams().forEach(stream -> offered.stream(stream.id()));
            }
            LogSchedule.rehearse(run.job(), streams.toPlan(), streams::output, journal, retrier);
            List<Schema> schemas = streams.catalogSchemas(from);
            List<String> statements = List.of();
            List<String> deletions = List.of();
            if (job.target() instanceof TwoPhaseTarget target) {
                List<TwoPhaseTarget.Feed> feeds =
                        schemas.stream().map(schema -> run.feed(schema, from)).toList();
                retrier.call(() -> target.check(feeds)).forEach(statistics::advise);
                statements = retrier.call(() -> target.preview(feeds));
                deletions = Deletions.of(job, target, feeds);
            }
            return new Rehearsal(schemas, statements, deletions, statistics.warnings());
        });
    }

    /** Finishes what is pending, whose state would undo this, and then forgets one stream's progress or all. */
    public static State reset(Job job, Optional<String> stream) {
        return asCaller(() -> {
            RunStatistics statistics = new RunStatistics(Observer.NONE);
            Retrier retrier = new Retrier(job.retry(), statistics);
            Journal journal = new Journal(store(job, "Starting over needs"), retrier);
            recover(job, journal, retrier, statistics);
            State from = journal.state();
            Collection<String> ids = stream.<Collection<String>>map(name -> List.of(Restart.bookmarkId(
                            job, from, name, () -> job.catalog().orElseGet(() -> retrier.call(job.tap()::discover)))))
                    .orElse(from.json().objectAt("bookmarks").members().keySet());
            State left = Restart.forget(job.tap(), from, ids);
            Map<String, Json.Obj> kept = new LinkedHashMap<>();
            ids.stream()
                    .filter(id -> !left.bookmark(id).members().isEmpty())
                    .forEach(id -> kept.put(id, left.bookmark(id)));
            State freed =
                    job.tap() instanceof LogTap log ? retrier.call(() -> log.free(left, journal.pipeline())) : left;
            journal.save(stream.isPresent() ? freed : State.EMPTY.withBookmarks(kept), Optional.empty());

            return journal.state();
        });
    }

    /** Records the user's word on whether a stream's pending load is in the destination. */
    public static State resolve(Job job, String stream, boolean loaded) {
        return asCaller(() -> {
            Retrier retrier = new Retrier(job.retry(), new RunStatistics(Observer.NONE));
            Journal journal = new Journal(store(job, "Resolving a load needs"), retrier);
            Pending pending = journal.pending()
                    .orElseThrow(() -> new ConfigException("No load is pending in " + journal.location()));
            boolean verdict = job.target() instanceof TwoPhaseTarget target
                    ? verdict(target, pending.entry(stream).load(), loaded, retrier)
                    : loaded;
            journal.save(journal.state(), Optional.of(pending.resolved(stream, verdict)));
            return journal.state();
        });
    }

    private static void sync(
            Job job,
            Journal journal,
            Retrier retrier,
            RunStatistics statistics,
            BiConsumer<Run, Optional<CommitProtocol>> work) {
        statistics.began();
        Optional<CommitProtocol> protocol = recover(job, journal, retrier, statistics);
        BadRecords badRecords = job.badRecords().apply(job);
        Run run = Run.prepare(job, journal, retrier, statistics, badRecords);
        Optional<CommitProtocol> letters = badRecords
                .target()
                .filter(target -> job.store().isPresent())
                .map(target -> new CommitProtocol(target, journal, retrier, statistics, true));
        if (letters.isPresent()) {
            letters.get().findLeftovers();
            badRecords.stageAs(
                    protocol.isPresent() ? journal.pipeline() : journal.begin().pipeline());
        }
        work.accept(run, protocol);
        letters.ifPresent(CommitProtocol::end);
        statistics.finish(journal.state());
    }

    private static void acknowledgeSaves(Job job, Journal journal, RunStatistics statistics) {
        if (job.store().isPresent()
                && !(job.target() instanceof LogTap.Unconfirmed || job.target() instanceof LogTap.Preview)) {
            journal.onSaved(state -> {
                try {
                    job.tap().acknowledge(state);
                } catch (RuntimeException e) {
                    statistics.warn("Could not tell the source of a saved state: " + e.getMessage());
                }
            });
        }
    }

    /** Finishes what an earlier run left pending, and returns the target's protocol if it has two phases. */
    private static Optional<CommitProtocol> recover(
            Job job, Journal journal, Retrier retrier, RunStatistics statistics) {
        if (!(job.target() instanceof TwoPhaseTarget target)) {
            RelayedRun.refusePending(journal);
            return Optional.empty();
        }
        CommitProtocol protocol = new CommitProtocol(
                target, journal, retrier, statistics, job.store().isPresent());
        protocol.recover();
        return Optional.of(protocol);
    }

    private static Journal journal(Job job, Retrier retrier) {
        return new Journal(job.store().orElseGet(() -> new MemoryStateStore(State.EMPTY)), retrier);
    }

    private static StateStore store(Job job, String whatNeedsIt) {
        return job.store()
                .orElseThrow(() -> new ConfigException(whatNeedsIt + " a state store. Add Sync.withState(...)."));
    }

    /** Stops the load from landing later, and prefers what the destination knows to what the user believes. */
    private static boolean verdict(TwoPhaseTarget target, Load load, boolean believed, Retrier retrier) {
        try {
            return switch (retrier.call(() -> target.abort(load))) {
                case COMMITTED -> true;
                case ABORTED -> false;
                case STILL_OPEN -> believed;
            };
        } catch (UnknownOutcomeException | DataException e) {
            return believed;
        }
    }

    /** Throws a failure as the user should see it: a transient error as itself, and anything after an interrupt as a cancellation. */
    static <T> T asCaller(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            RuntimeException cause = failure instanceof Retrier.Exhausted exhausted ? exhausted.fault() : failure;
            if (!Thread.currentThread().isInterrupted() || cause instanceof CancellationException) {
                throw cause;
            }
            CancellationException cancelled = Threads.cancellation();
            cancelled.initCause(cause);
            throw cancelled;
        }
    }
}
