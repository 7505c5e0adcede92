package dev.tapline.internal.engine.log;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.LogTap.Form;
import dev.tapline.spi.internal.LogTap.Subscription;
import dev.tapline.state.State;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The plans of one run. The first has the streams that are not log-based, and the first loads. Any later one has
 * changes, or a first load that has become necessary, and is made once all before it is committed.
 */
public final class LogSchedule implements AutoCloseable {
    private static final long MOST_ROWS_A_MARK = 10_000;

    private final Job job;
    private final Catalog selected;
    private final Optional<LogTap.Reading> log;
    private final Journal journal;
    private final RunStatistics statistics;
    private boolean caughtUp;
    // The streams that have had their one load of this run, where the target takes no second.
    private Set<String> spent = Set.of();
    private long lastPlan = System.nanoTime();

    /** Has the state name what the source will keep for it, before that is made. */
    public LogSchedule(Job job, Catalog selected, Function<CatalogStream, Schema> output, Journal journal) {
        this.job = job;
        this.selected = selected;
        this.journal = journal;
        this.statistics = journal.retrier().statistics();
        List<Subscription> streams = subscriptions(job, selected, output);
        this.log = streams.isEmpty() ? Optional.empty() : Optional.of(open((LogTap) job.tap(), streams));
    }

    private LogTap.Reading open(LogTap tap, List<Subscription> streams) {
        String pipeline = job.target() instanceof LogTap.Unconfirmed ? "" : journal.pipeline();
        State claimed = journal.retrier().call(() -> tap.claim(journal.state(), streams, pipeline));
        journal.saveIfChanged(claimed);
        if (job.host().follow().isPresent()
                && streams.size() < selected.streams().size()) {
            statistics.warn("The streams that are not log-based are read only when the run starts");
        }
        return tap.open(
                claimed, streams, Math.min(MOST_ROWS_A_MARK, job.cadence().rows()));
    }

    /** Throws what the constructor would, and changes nothing. */
    public static void rehearse(Job job, Catalog selected, Function<CatalogStream, Schema> output, Journal journal) {
        List<Subscription> streams = subscriptions(job, selected, output);
        if (!streams.isEmpty()) {
            journal.retrier().call(() -> ((LogTap) job.tap()).claim(journal.state(), streams, journal.pipeline()));
        }
    }

    /** After a run that read no log, frees what the source keeps for streams that are now read in another way. */
    public void retire() {
        if (log.isEmpty() && job.tap() instanceof LogTap tap && confirms(job)) {
            State left = journal.retrier().call(() -> tap.free(journal.state(), journal.pipeline()));
            journal.saveIfChanged(left);
            journal.retrier().call(() -> tap.unread(left)).ifPresent(statistics::warn);
        }
    }

    /** Says whether a state that the run saves stands for rows that are stored. */
    public static boolean confirms(Job job) {
        return !(job.target() instanceof LogTap.Preview || job.target() instanceof LogTap.Unconfirmed);
    }

    public static boolean isLogged(Job job, CatalogStream stream) {
        return job.tap() instanceof LogTap
                && !(job.target() instanceof LogTap.Preview)
                && stream.replication() == Replication.LOG_BASED;
    }

    public boolean readsLog() {
        return log.isPresent();
    }

    /** Returns the first plan. It may be made again after a failure. */
    public List<Split> first(State from) {
        if (log.isEmpty()) {
            return job.tap().plan(selected, from);
        }
        Catalog others = new Catalog(selected.streams().stream()
                .filter(stream -> !isLogged(job, stream))
                .toList());
        List<Split> loads = log.get().firstLoads(from);
        spent = loadsAtCheckpoints()
                ? Set.of()
                : loads.stream().map(Split::stream).collect(Collectors.toSet());
        caughtUp = spent.size() + others.streams().size() == selected.streams().size();
        try {
            return others.streams().isEmpty()
                    ? loads
                    : Stream.concat(loads.stream(), job.tap().plan(others, from).stream())
                            .toList();
        } catch (RuntimeException e) {
            job.tap().release(loads);
            throw e;
        }
    }

    /** Says whether a plan follows the one that has just ended. A following run waits here for its next turn. */
    public boolean hasNext() {
        if (log.isEmpty()) {
            return false;
        } else if (!caughtUp) {
            return true;
        } else if (log.get().foundGap()) {
            if (loadsAtCheckpoints()) {
                return true;
            }
            statistics.warn(
                    "A table has changed in a way that its log omits. It is behind until the next run loads it again.");
        }
        Optional<Duration> interval = interval();
        interval.ifPresent(any -> statistics.logRead(log.get().status()));
        interval.ifPresent(pause ->
                Threads.await(() -> TimeUnit.NANOSECONDS.sleep(pause.toNanos() - (System.nanoTime() - lastPlan))));
        return interval.isPresent();
    }

    /** Returns a later plan. It may be made again after a failure. */
    public List<Split> next(State from) {
        lastPlan = System.nanoTime();
        Optional<Split> changes = log.orElseThrow().changes(from, spent);
        caughtUp = changes.isPresent() || !loadsAtCheckpoints();
        return changes.map(List::of)
                .orElseGet(() -> log.orElseThrow().firstLoads(from).stream()
                        .filter(load -> !spent.contains(load.stream()))
                        .toList());
    }

    @Override
    public void close() {
        String failure = "Could not tell the source how much of its log it may drop. The next run does";
        log.ifPresent(reading -> statistics.cleanUp(failure, () -> {
            reading.close();
            if (interval().isEmpty()) {
                statistics.logRead(reading.status());
            }
        }));
    }

    /** A target that takes one load in a run is followed by a run for each turn. */
    private Optional<Duration> interval() {
        return job.host().follow().filter(any -> loadsAtCheckpoints());
    }

    private boolean loadsAtCheckpoints() {
        return job.loading() == TwoPhaseTarget.Loading.AT_CHECKPOINTS;
    }

    private static List<Subscription> subscriptions(Job job, Catalog selected, Function<CatalogStream, Schema> output) {
        List<Subscription> streams = selected.streams().stream()
                .filter(stream -> isLogged(job, stream))
                .map(stream -> new Subscription(stream, form(job, stream, output.apply(stream))))
                .toList();
        if (streams.isEmpty() && job.host().follow().isPresent()) {
            throw new ConfigException("There is no log to follow: no selected stream is log-based");
        } else if (streams.size() < selected.streams().size()
                && job.host().follow().isPresent()
                && job.loading() == TwoPhaseTarget.Loading.ONCE) {
            throw new ConfigException(
                    "Following into this target starts a run at every turn, which would read the streams"
                            + " that are not log-based again each time. Give those a pipeline of their own.");
        }
        return streams;
    }

    /** A change names its row by the source's key alone, so that key must tell the destination's. */
    private static void requireOwnKey(Job job, CatalogStream stream, Schema output) {
        job.transform(Set.copyOf(List.of(stream.name(), stream.id()))).ifPresent(transform -> {
            List<String> own = stream.key().stream()
                    .map(name -> transform.fate(name).name())
                    .toList();
            boolean hasOther = stream.selectedSchema().names().stream()
                    .map(name -> transform.fate(name).name())
                    .anyMatch(name -> !own.contains(name) && output.key().contains(name));
            if (hasOther
                    || (!output.key().isEmpty()
                            && own.containsAll(output.key())
                            && !output.key().containsAll(own))) {
                throw new ConfigException(
                        "Stream " + stream.name() + " is log-based, and its changes name their rows by "
                                + stream.key() + ", so they cannot be applied by the key " + output.key()
                                + " that its transform sets."
                                + " Keep the source's key, or read the stream in full.");
            }
        });
    }

    private static Form form(Job job, CatalogStream stream, Schema output) {
        requireOwnKey(job, stream, output);
        if (!(job.target() instanceof TwoPhaseTarget target)) {
            return Form.SINGER;
        } else if (output.key().isEmpty() && job.canRemove(Scope.Kind.WHOLE_SOURCE)) {
            throw new ConfigException("Stream " + stream.name() + " is log-based and has no key, so its table could not"
                    + " apply an update or a delete. Give its source a primary key, or read it in full.");
        } else if (!target.appliesDeletes(output) || !job.canRemove(Scope.Kind.WHOLE_SOURCE)) {
            return Form.RECORDS;
        }
        return stream.hasSoftDeletes() ? Form.MARKED : Form.APPLIED;
    }
}
