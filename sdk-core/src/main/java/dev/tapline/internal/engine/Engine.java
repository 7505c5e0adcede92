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
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.state.State;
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
        Job job = run.job();
        if (job.store().isPresent() && LogSchedule.confirms(job)) {
            String failure = "Could not tell the source of a saved state";
            run.journal()
                    .onSaved(state ->
                            run.statistics().orWarn(failure, () -> job.tap().acknowledge(state)));
        }
        // Before the run takes its starting state, to which this may add.
        try (LogSchedule schedule =
                new LogSchedule(job, run.streams().toPlan(), run.streams()::output, run.journal())) {
            if (protocol.isPresent()) {
                new StagedRun(run, schedule, protocol.get()).run();
            } else {
                new RelayedRun(run, schedule).run();
            }
            schedule.retire();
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
            Journal journal = unobserved(job);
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
            Journal journal = new Journal(job.store(), job.retry(), statistics);
            statistics.finish(journal.state());
            Optional<Duration> term = job.host().lease();
            if (term.isEmpty()) {
                sync(job, journal, work);
                return true;
            }
            requireStore(job, "A lease needs");
            if (!journal.lease(term.get(), job.host().clock())) {
                return false;
            }
            try (Lease lease = new Lease(journal, term.get())) {
                sync(job, journal, work);
                return true;
            }
        });
    }

    /** Reaches the store, the tap and the target, and changes none of them. */
    public static Rehearsal rehearse(Job job) {
        return asCaller(() -> {
            Portability.check(job);
            Journal journal = unobserved(job);
            Retrier retrier = journal.retrier();
            RunStatistics statistics = retrier.statistics();
            if (journal.pending().isPresent()) {
                statistics.warn("An earlier run's commit is pending, and would be finished first");
            }
            Run run = Run.prepare(job, journal, retrier, job.badRecords().apply(job));
            Streams streams = run.streams();
            State from = run.start();

            if (run.job().catalog().isPresent() && !job.hasOutsideTap()) {
                Catalog offered = retrier.call(job.tap()::discover);
                streams.toPlan().streams().forEach(stream -> offered.stream(stream.id()));
            }
            LogSchedule.rehearse(run.job(), streams.toPlan(), streams::output, journal);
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
            requireStore(job, "Starting over needs");
            Journal journal = unobserved(job);
            Retrier retrier = journal.retrier();
            recover(job, journal);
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
            journal.save(stream.isPresent() ? freed : State.EMPTY.withBookmarks(kept));
            return journal.state();
        });
    }

    /** Records the user's word on whether a stream's pending load is in the destination. */
    public static State resolve(Job job, String stream, boolean loaded) {
        return asCaller(() -> {
            requireStore(job, "Resolving a load needs");
            Journal journal = unobserved(job);
            Pending pending = journal.pending()
                    .orElseThrow(() -> new ConfigException("No load is pending in " + journal.location()));
            boolean verdict = job.target() instanceof TwoPhaseTarget target
                    ? verdict(target, pending.entry(stream).load(), loaded, journal.retrier())
                    : loaded;
            journal.savePending(pending.resolved(stream, verdict));
            return journal.state();
        });
    }

    private static void sync(Job job, Journal journal, BiConsumer<Run, Optional<CommitProtocol>> work) {
        RunStatistics statistics = journal.retrier().statistics();
        statistics.observer().began();
        Optional<CommitProtocol> protocol = recover(job, journal);
        BadRecords badRecords = job.badRecords().apply(job);
        Run run = Run.prepare(job, journal, journal.retrier(), badRecords);
        Optional<CommitProtocol> letters =
                job.store().flatMap(any -> badRecords.target()).map(target -> new CommitProtocol(target, journal));
        if (letters.isPresent()) {
            letters.get().findLeftovers();
            badRecords.stageAs(
                    protocol.isPresent() ? journal.pipeline() : journal.begin().pipeline());
        }
        work.accept(run, protocol);
        letters.ifPresent(CommitProtocol::end);
        statistics.finish(journal.state());
    }

    /** Finishes what an earlier run left pending, and returns the target's protocol if it has two phases. */
    private static Optional<CommitProtocol> recover(Job job, Journal journal) {
        if (job.target() instanceof TwoPhaseTarget target) {
            CommitProtocol protocol = new CommitProtocol(target, journal);
            protocol.recover();
            return Optional.of(protocol);
        } else if (journal.pending().isPresent()) {
            throw new ConfigException("The state in " + journal.location() + " has a load pending for another target."
                    + " Run the sync once more with that target, which finishes it.");
        }
        return Optional.empty();
    }

    private static Journal unobserved(Job job) {
        return new Journal(job.store(), job.retry(), new RunStatistics(Observer.NONE));
    }

    private static void requireStore(Job job, String whatNeedsIt) {
        if (job.store().isEmpty()) {
            throw new ConfigException(whatNeedsIt + " a state store. Add Sync.withState(...).");
        }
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
    public static <T> T asCaller(Supplier<T> work) {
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
