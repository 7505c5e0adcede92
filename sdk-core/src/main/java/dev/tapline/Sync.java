package dev.tapline;

import static java.util.Objects.requireNonNull;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;
import dev.tapline.data.UnknownOutcomeException;
import dev.tapline.internal.engine.Amendment;
import dev.tapline.internal.engine.Engine;
import dev.tapline.internal.engine.job.BadRecords;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.job.Restart;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.reconcile.Backfill;
import dev.tapline.reconcile.VerifyReport;
import dev.tapline.reconcile.internal.Reload;
import dev.tapline.reconcile.internal.Repair;
import dev.tapline.reconcile.internal.Verification;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Cluster;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.spi.Transform;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.transform.Transforms;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Moves rows from a tap to a target.
 *
 * <pre>{@code
 * SyncReport report = Sync.from(tap).to(target).withState(StateStores.file(Path.of("state.json"))).run();
 * }</pre>
 *
 * A sync is immutable: each method returns a changed copy, and {@link #run} may be called again and again. It closes
 * nothing that it is given.
 */
public final class Sync {
    private static final Job.Cadence DEFAULT_CADENCE = new Job.Cadence(1_000_000, Duration.ofMinutes(5));
    private static final int MOST_DEFAULT_THREADS = 8;

    private final Draft draft;
    private final Job job;

    private Sync(Tap tap, Target target, Draft draft) {
        this.draft = draft;
        this.job = new Job(
                tap,
                target,
                draft.catalog,
                Collections.unmodifiableMap(draft.select),
                draft.store,
                draft.retry,
                List.copyOf(draft.mappings),
                draft.badRecords,
                draft.cadence,
                new Job.Host(draft.parallelism, draft.executor, draft.cluster, draft.clock, draft.lease, draft.follow),
                draft.restart);
    }

    /** Starts to describe a sync. Nothing is contacted until it runs. */
    public static From from(Tap tap) {
        return new From(requireNonNull(tap));
    }

    /** Chooses the streams and columns. Without a catalog or {@link #select}, what the tap selects by default is synced. */
    public Sync withCatalog(Catalog catalog) {
        return change(next -> next.catalog = Optional.of(catalog));
    }

    /** Selects streams as {@link #select(String, UnaryOperator)} does, and adjusts none. */
    public Sync select(String... streams) {
        return change(next ->
                Stream.of(streams).forEach(stream -> next.select.putIfAbsent(stream, UnaryOperator.identity())));
    }

    /**
     * Selects and adjusts a stream, as in {@code select("orders", s -> s.incremental("updated_at"))}, or those of a
     * pattern such as {@code fact_*}, or leaves out those of one such as {@code !tmp_*}. {@link Catalog#select(Map)} has
     * the rules. Each run applies them to what the tap discovers then, or to the {@linkplain #withCatalog catalog} if
     * there is one, so it is the run that throws {@link ConfigException} for a stream or column that does not exist.
     */
    public Sync select(String stream, UnaryOperator<CatalogStream> adjust) {
        return change(
                next -> next.select.merge(stream, adjust, (first, then) -> entry -> then.apply(first.apply(entry))));
    }

    /**
     * Keeps progress in a store, so that each run reads only what is new and a broken one resumes. Without a store,
     * every run reads everything and commits once.
     */
    public Sync withState(StateStore store) {
        return change(next -> next.store = Optional.of(store));
    }

    /** Sets how transient errors are retried. The default is {@link RetryPolicy#exponential()}. */
    public Sync withRetry(RetryPolicy retry) {
        return change(next -> next.retry = requireNonNull(retry));
    }

    /**
     * Sets how many splits are read at once. The default is the number of processors, from 2 to 8.
     *
     * @throws ConfigException if it is less than 1
     */
    public Sync withParallelism(int threads) {
        if (threads < 1) {
            throw new ConfigException("Parallelism must be at least 1");
        }
        return change(next -> next.parallelism = threads);
    }

    /**
     * Commits at the first place from which the tap can resume after this many rows or this much time, whichever
     * comes first. The default is a million rows or five minutes.
     *
     * @throws ConfigException if that is less than 1 row or 1 ms
     */
    public Sync withCheckpoints(long rows, Duration interval) {
        if (rows < 1 || interval.compareTo(Duration.ofMillis(1)) < 0) {
            throw new ConfigException("Checkpoints need at least 1 row and 1 ms between them");
        }
        return change(next -> next.cadence = new Job.Cadence(rows, interval));
    }

    /**
     * Runs the reading of splits, and the run itself after {@link #start}, on your executor, which is never shut down.
     * If it has no thread to spare for a second, the run reads on one of its own, so a small pool cannot deadlock.
     */
    public Sync withExecutor(Executor executor) {
        return change(next -> next.executor = Optional.of(executor));
    }

    /**
     * Reads, transforms and stages each split on a cluster, as in {@code on(SparkEngine.of(spark))}, whose size then
     * takes the place of {@link #withParallelism}. Planning, commits, the state, listeners and the handling of bad
     * records stay in this JVM. A run refuses a tap, target or transform that cannot be sent to another JVM.
     */
    public Sync on(Cluster cluster) {
        return change(next -> next.cluster = Optional.of(cluster));
    }

    /**
     * Sets the clock for leases, events and dead letters, by default the system's. Durations are measured without
     * it.
     */
    public Sync withClock(Clock clock) {
        return change(next -> next.clock = requireNonNull(clock));
    }

    /**
     * Lets one of several replicas run, while the others return a {@linkplain SyncReport#skipped skipped} report. By
     * default there is no lease. It is kept in the state store, renewed during the run and given up at its end;
     * after a crash it lapses within the duration. No row is lost or repeated if it lapses early or clocks disagree:
     * the slower run fails.
     *
     * @throws ConfigException if it is shorter than 1 ms
     */
    public Sync withLease(Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0) {
            throw new ConfigException("A lease must last at least 1 ms");
        }
        return change(next -> next.lease = Optional.of(duration));
    }

    /** Follows the log as {@link #follow(Duration)} does, with a commit every two seconds. */
    public Sync follow() {
        return follow(Duration.ofSeconds(2));
    }

    /**
     * Returns a sync whose run goes on until it is cancelled, and commits the changes of its {@linkplain
     * CatalogStream#logBased log-based} streams this often. By default a run ends where the log ended at its start. Once
     * it has caught up, it outlasts any outage of the source or the target. Other streams are read when it starts.
     *
     * @throws ConfigException if the interval is shorter than 1 ms
     */
    public Sync follow(Duration interval) {
        if (interval.compareTo(Duration.ofMillis(1)) < 0) {
            throw new ConfigException("Following needs at least 1 ms between commits");
        }
        return change(next -> next.follow = Optional.of(interval));
    }

    /** Adds a listener, after any given earlier. */
    public Sync withListener(SyncListener listener) {
        return change(next -> next.listeners.add(requireNonNull(listener)));
    }

    /** Transforms a stream's selected columns, after any transform given for it earlier. See {@link Transforms}. */
    public Sync map(String stream, Transform... transforms) {
        return change(next -> Stream.of(transforms)
                .forEach(transform -> next.mappings.add(new Job.Mapping(requireNonNull(stream), transform))));
    }

    /** Transforms every stream. Transforms apply in the order in which they are given. */
    public Sync map(Transform transform) {
        return change(next -> next.mappings.add(new Job.Mapping(null, transform)));
    }

    /** Sends bad records to a target and goes on, where by default the first one fails the run. */
    public Sync onBadRecord(DeadLetters letters) {
        return change(next -> next.badRecords = letters::open);
    }

    /**
     * Hands each bad record to a handler and goes on. The handler is called by one thread at a time, before the rows
     * around the record are committed, so after a failure it may see a record again. It ends the run by throwing.
     */
    public Sync onBadRecord(Consumer<BadRecord> handler) {
        requireNonNull(handler);
        return change(next -> next.badRecords = anyJob -> (bad, number) -> handler.accept(bad));
    }

    /**
     * Returns a sync whose runs read these streams from their start, or all that are selected if none is named. An
     * incremental stream deletes no row. The state changes only with the first commit, so a run that is refused leaves it as it was.
     */
    public Sync fullRefresh(String... streams) {
        return change(next -> next.restart = Optional.of(new Restart(List.of(streams), false)));
    }

    /**
     * Returns a sync that reads as {@link #fullRefresh} does, and deletes the streams' earlier rows in the one commit
     * that adds the new. Rows that the source no longer has are then gone; those of a table's other sources stay. A run
     * is refused if the target cannot remove rows, or if it could not read all of a stream.
     */
    public Sync rebuild(String... streams) {
        return change(next -> next.restart = Optional.of(new Restart(List.of(streams), true)));
    }

    /**
     * Finishes any commit that an earlier run left pending, then syncs, and returns once everything is committed.
     * After a failure the destination holds the rows of the last commit, and running again is safe.
     *
     * @throws TaplineException if the sync fails
     * @throws CancellationException if the calling thread is interrupted
     */
    public SyncReport run() {
        return new Execution(job, draft.listeners).run();
    }

    /** Runs one of a check's loads of scratch rows. */
    void runAsTrial() {
        Engine.run(job, new RunStatistics(Observer.TRIAL));
    }

    /** Starts {@link #run} in the background. A thread of Tapline's own does not keep the JVM alive, so wait on the handle. */
    public SyncHandle start() {
        return new SyncHandle(new Execution(job, draft.listeners), job.host().executor());
    }

    /**
     * Reaches the store, the tap and the target, and says what a run would do. Moves no row and changes nothing.
     *
     * @throws TaplineException if a run would fail before it reads a row
     */
    public SyncPlan dryRun() {
        Engine.Rehearsal rehearsal = Engine.rehearse(job);
        return new SyncPlan(rehearsal.schemas(), rehearsal.statements(), rehearsal.deletions(), rehearsal.warnings());
    }

    /**
     * Tries what a run needs of the tap, the target and the state store, by loading awkward values into a scratch table
     * or folder with a random name. It removes what it made, also after a failure, and changes none of your tables,
     * files or state. A step that fails is reported, not thrown, and a transient error is retried once.
     *
     * @throws CancellationException if the calling thread is interrupted
     */
    public CheckReport check() {
        return new Check(withRetry(job.retry().maxAttempts(2)).job).run();
    }

    /**
     * Reads the source and the destination again, after the same selection and transforms, and reports the rows that are
     * missing, extra or different. Rows that the next sync will send, and those of a table's other sources, are no
     * differences. It changes nothing, and keeps about 100 bytes a row of each side in {@code java.io.tmpdir}.
     *
     * @param streams by name or id; none for all that are selected
     * @throws ConfigException if the tap is an outside program, or the target cannot be read back, as Treasure Data cannot
     * @throws TaplineException if a commit is pending, or a sync has committed meanwhile
     */
    public VerifyReport verify(String... streams) {
        return Engine.inspect(job, revisit -> Verification.run(revisit, List.of(streams), draft.unverified));
    }

    /**
     * Has {@link #verify} and {@link #repair} leave these columns of the destination out of the comparison, such as one
     * that a transform fills with the time. By default only Singer's {@code _sdc_} columns are. A key is always compared.
     */
    public Sync withUnverifiedColumns(String... columns) {
        return change(next -> next.unverified.addAll(List.of(columns)));
    }

    /**
     * Compares as {@link #verify} does, which is its dry run, and then adds the missing rows, updates the different ones and
     * removes the extra ones. Bookmarks and all other rows stay as they are. After a failure, running it again is safe.
     *
     * @return what it found
     * @throws ConfigException before any change, if it would remove more than a tenth of a source's rows, or rows of files that
     *     have gone or of records that have become bad, or could not read all of a source
     * @throws TaplineException as {@link #run} does, or if another run holds the lease
     */
    public VerifyReport repair(String... streams) {
        return repair(new Repair(List.of(streams), draft.unverified, false));
    }

    /** Repairs as {@link #repair} does, however many rows that removes, and also if loaded files have gone. */
    public VerifyReport forceRepair(String... streams) {
        return repair(new Repair(List.of(streams), draft.unverified, true));
    }

    /** Backfills a {@linkplain Backfill.Range range} of the replication key, with {@code from} and without {@code to}. */
    public SyncReport backfill(String stream, Object from, Object to) {
        return backfill(new Backfill.Range(stream, from, to));
    }

    /**
     * Loads a range, a file or the files that had bad records again, in place of their earlier rows and in one commit. The
     * bookmark and all other rows stay as they are. After a failure, running it again is safe.
     *
     * @throws ConfigException if the stream has no such part, the target cannot remove rows, or the source has no row
     *     in a range in which the table has some
     * @throws TaplineException as {@link #run} does, or if another run holds the lease
     */
    public SyncReport backfill(Backfill what) {
        return amend(amendment -> new Reload(amendment.loading(), what).run(amendment));
    }

    /**
     * Says what a {@linkplain #backfill(Backfill) backfill} could delete, and changes nothing.
     *
     * @throws TaplineException if it would be refused
     */
    public SyncPlan dryRun(Backfill what) {
        return Engine.inspect(job, revisit -> {
            Reload reload = new Reload(revisit, what);
            return new SyncPlan(List.of(reload.output()), List.of(), reload.deletions(), List.of());
        });
    }

    /**
     * Returns the reports of up to 100 recent runs on this state, newest first, also those that failed or were killed.
     * A run that was skipped for the lease is not among them. Only the state store is reached.
     *
     * @throws ConfigException if there is no state store, or it {@linkplain StateStore#history keeps no history}
     * @throws TaplineException if the history cannot be read
     */
    public List<SyncReport> history() {
        StateStore store = job.store()
                .orElseThrow(() -> new ConfigException("The history is kept with the state. Add Sync.withState(...)."));
        History history = new History(store.history()
                .orElseThrow(() -> new ConfigException("The state store " + store.location()
                        + " keeps no history. For that, it must implement StateStore.history.")));
        return job.retry().call(history::reports, fault -> {});
    }

    /**
     * Forgets a stream's bookmark, so that the next run reads it from the start. Any pending commit is finished
     * first. The destination is left alone, so files, and a table without a key that is loaded from files, get their
     * rows again.
     *
     * @return the state that is left
     * @throws ConfigException if there is no state store, or no such stream
     */
    public State reset(String stream) {
        return Engine.reset(job, Optional.of(stream));
    }

    /**
     * Forgets the whole state, as {@link #reset(String)} does for one stream. Either drops the pipeline's replication
     * slot once no log-based stream has a position left.
     */
    public State reset() {
        return Engine.reset(job, Optional.empty());
    }

    /**
     * Settles a stream's pending load after an {@link UnknownOutcomeException}, once you have looked in the
     * destination. The next {@link #run} acts on it. If the destination can tell whether the load was committed, that
     * counts instead.
     *
     * @throws ConfigException if no load of that stream is pending
     */
    public void resolve(String stream, Resolution resolution) {
        Engine.resolve(job, stream, resolution == Resolution.LOADED);
    }

    @Override
    public String toString() {
        return "Sync from " + job.tap().getClass().getSimpleName() + " to "
                + job.target().getClass().getSimpleName()
                + job.store().map(store -> ", state in " + store.location()).orElse(", without state");
    }

    private VerifyReport repair(Repair repair) {
        amend(repair::run);
        repair.toRebuild()
                .ifPresent(wrong -> unlessSkipped(withCatalog(wrong)
                        .change(next -> next.select.clear())
                        .rebuild()
                        .run()));
        return repair.report();
    }

    private SyncReport amend(Consumer<Amendment> work) {
        return unlessSkipped(
                new Execution(job, draft.listeners).run(statistics -> Engine.amend(job, statistics, work)));
    }

    private static SyncReport unlessSkipped(SyncReport report) {
        if (report.skipped()) {
            throw new TaplineException(
                    "Another run holds the lease, so nothing was changed. Try again when it has ended.");
        }
        return report;
    }

    private Sync change(Consumer<Draft> change) {
        Draft changed = new Draft(draft);
        change.accept(changed);
        return new Sync(job.tap(), job.target(), changed);
    }

    /** A sync that still needs its target. */
    public static final class From {
        private final Tap tap;

        private From(Tap tap) {
            this.tap = tap;
        }

        /**
         * Returns a sync with the default options: no state store, no transform, and failing at the first bad
         * record.
         */
        public Sync to(Target target) {
            return new Sync(tap, requireNonNull(target), new Draft());
        }
    }

    /** The options, with their defaults. Changed only before a sync is made of it. */
    private static final class Draft {
        Optional<Catalog> catalog = Optional.empty();
        final Map<String, UnaryOperator<CatalogStream>> select = new LinkedHashMap<>();
        Optional<StateStore> store = Optional.empty();
        RetryPolicy retry = RetryPolicy.exponential();
        final List<Job.Mapping> mappings = new ArrayList<>();
        final List<SyncListener> listeners = new ArrayList<>();
        Function<Job, BadRecords> badRecords = job -> BadRecords.FAIL;
        Job.Cadence cadence = DEFAULT_CADENCE;
        int parallelism =
                Math.max(2, Math.min(MOST_DEFAULT_THREADS, Runtime.getRuntime().availableProcessors()));
        Optional<Executor> executor = Optional.empty();
        Optional<Cluster> cluster = Optional.empty();
        Clock clock = Clock.systemUTC();
        Optional<Duration> lease = Optional.empty();
        Optional<Duration> follow = Optional.empty();
        Optional<Restart> restart = Optional.empty();
        final Set<String> unverified = new HashSet<>();

        Draft() {}

        Draft(Draft other) {
            catalog = other.catalog;
            select.putAll(other.select);
            store = other.store;
            retry = other.retry;
            mappings.addAll(other.mappings);
            listeners.addAll(other.listeners);
            badRecords = other.badRecords;
            cadence = other.cadence;
            parallelism = other.parallelism;
            executor = other.executor;
            cluster = other.cluster;
            clock = other.clock;
            lease = other.lease;
            follow = other.follow;
            restart = other.restart;
            unverified.addAll(other.unverified);
        }
    }
}
