package dev.tapline.internal.engine;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.log.LogSchedule;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Load;
import dev.tapline.spi.Relay;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.RepeatableWrites;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A run into a relay: splits are read one by one, and a state is saved when the relay confirms it. */
final class RelayedRun {
    private final Run run;
    private final Job job;
    private final LogSchedule schedule;
    private final Streams streams;
    private final RunStatistics statistics;
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    private volatile CompletableFuture<Boolean> planRead = new CompletableFuture<>();

    RelayedRun(Run run, LogSchedule schedule) {
        this.schedule = schedule;
        this.run = run;
        this.job = run.job();
        this.streams = run.streams();
        this.statistics = run.statistics();
    }

    // A transient error while reading is not retried: the relay cannot take back the rows that it has been sent.
    void run() {
        State from = run.start();
        List<Split> splits = run.retrier().askTap(() -> schedule.first(from));
        try (Readers readers = new Readers(splits, streams, this::fail);
                Relay.Session session = ((Relay) job.target()).start(this::save)) {
            Forwarder forwarder = new Forwarder(session, from);
            forwarder.forward(readers, splits.size());
            while (!outcome.isDone() && forwarder.endPlan()) {
                List<Split> next = run.retrier().askTap(() -> schedule.next(forwarder.offered.orElse(from)));
                try (Readers later = new Readers(next, streams, this::fail)) {
                    forwarder.forward(later, next.size());
                }
            }
            Threads.resultOf(outcome);
            if (forwarder.offered.isPresent() && job.store().isPresent() && !isSaved(forwarder.offered.get())) {
                statistics.warn("The target did not echo the last state, so the next run will send some rows again");
            }
            statistics.committed(forwarder.counts, !schedule.readsLog());
        }
    }

    private void fail(Throwable failure) {
        outcome.completeExceptionally(failure);
        planRead.completeExceptionally(failure);
    }

    private synchronized void save(State confirmed) {
        try {
            if (!outcome.isCompletedExceptionally()) {
                run.journal().saveIfChanged(confirmed);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private synchronized boolean isSaved(State state) {
        return run.journal().state().equals(state);
    }

    /** Passes every split's rows to the session, on the one reading thread. */
    private final class Forwarder implements Sink {
        private final Relay.Session session;
        private final State from;
        private Counts counts = new Counts();
        private final List<Json> marks = new ArrayList<>();
        private final Set<String> noticed = new HashSet<>();
        private final Set<String> destinationsWritten = new HashSet<>();
        private final Map<String, String> incomplete = new LinkedHashMap<>();
        private Optional<State> offered = Optional.empty();
        private int splitsLeft;
        private long rowsWaiting;
        private long since = System.nanoTime();

        Forwarder(Relay.Session session, State from) {
            this.session = session;
            this.from = from;
        }

        /** Returns once a plan's splits have been read or, if no plan can follow, once the run has ended. */
        void forward(Readers readers, int splits) {
            splitsLeft = splits;
            planRead = new CompletableFuture<>();
            if (splits == 0) {
                afterPlan();
            }
            readers.start(split -> this, 1);
            Threads.resultOf(planRead);
            if (schedule.readsLog()) {
                readers.close();
            }
        }

        /** Offers the state that a plan has reached, and says whether another follows. If not, it ends the run. */
        boolean endPlan() {
            if (!marks.isEmpty()) {
                offer();
            }
            statistics.committed(counts, counts.total(Count.WRITTEN) > 0);
            counts = new Counts();
            if (schedule.hasNext()) {
                return true;
            }
            finish();
            return false;
        }

        private void afterPlan() {
            if (!schedule.readsLog()) {
                finish();
            }
            planRead.complete(true);
        }

        @Override
        public void write(String source, Batch batch, Consumer<BadRecord> rejects) {
            if (!batch.rows().isEmpty()) {
                streams.mistakenFor(source).ifPresent(awaited -> {
                    throw new ConfigException("The tap sent stream \"" + source + "\" before \"" + awaited
                            + "\", which has a transform. If that name is mistyped, these rows would go out untransformed, and a Singer target cannot take them back."
                            + " Correct the name, or give a catalog that lists both.");
                });
            }
            notice(source);
            if (session instanceof RepeatableWrites) {
                run.retrier().run(() -> session.write(batch));
            } else {
                session.write(batch);
            }
            destinationsWritten.add(batch.schema().stream());
            counts.add(source, Count.WRITTEN, batch.rows().size());
            rowsWaiting += batch.rows().size();
        }

        @Override
        public void remove(String source, Scope scope) {
            if (!incomplete.containsKey(source)) {
                introduce(source);
                session.activate(streams.destination(source), ((Load.Activate) scope).version());
            }
        }

        /** Targets of Meltano's SDK fail on an activation of a stream whose schema they have not been sent. */
        private void introduce(String source) {
            if (!job.hasOutsideTap() && !destinationsWritten.contains(streams.destination(source))) {
                Schema schema = streams.entry(source)
                        .map(CatalogStream::schema)
                        .filter(known -> !known.columns().isEmpty())
                        .map(known -> streams.route(known).output())
                        .orElseGet(() -> Schema.of(streams.destination(source)));
                write(source, Batch.of(schema, List.of()), none -> {});
            }
        }

        // Our own taps' states can be large, such as a ledger of files, so they are offered only now and then.
        @Override
        public void mark(Json position) {
            marks.add(position);
            if (job.hasOutsideTap() || job.cadence().isDue(rowsWaiting, since)) {
                offer();
            }
        }

        @Override
        public void count(Consumer<Counts> update) {
            update.accept(counts);
            counts.incomplete().forEach(incomplete::putIfAbsent);
        }

        @Override
        public void end() {
            if (--splitsLeft == 0) {
                streams.checkEnd();
                afterPlan();
            }
        }

        void finish() {
            if (!job.hasOutsideTap()) {
                streams.selectedNames().forEach(this::notice);
                Map<String, String> byDestination = new LinkedHashMap<>();
                incomplete.forEach((source, reason) -> byDestination.put(streams.destination(source), reason));
                session.ending(offered.orElse(from), byDestination);
            }
            if (!marks.isEmpty()) {
                offer();
            }
            streams.flushBadRecords();
            session.finish();
            outcome.complete(true);
        }

        private void notice(String source) {
            if (!job.hasOutsideTap() && noticed.add(source)) {
                session.notice(streams.destination(source), run.sources().notice(source, from));
            }
        }

        private void offer() {
            State next = job.tap().advance(offered.orElse(from), List.copyOf(marks));
            streams.flushBadRecords();
            session.state(next);
            offered = Optional.of(next);
            marks.clear();
            rowsWaiting = 0;
            since = System.nanoTime();
        }
    }
}
