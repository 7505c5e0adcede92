package dev.tapline.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Json;
import dev.tapline.internal.engine.commit.CommitProtocol;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.log.LogSchedule;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.spi.Load;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.Replan;
import dev.tapline.state.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run into a two-phase target: splits stage in parallel while the calling thread commits them in plan order. */
final class StagedRun {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final Run run;
    private final Job job;
    private final LogSchedule schedule;
    private final Streams streams;
    private final RunStatistics statistics;
    private final CommitProtocol protocol;
    private final Map<String, TwoPhaseTarget.Feed> checked = new LinkedHashMap<>();
    private final Set<Json> hints = new LinkedHashSet<>();
    // What the commits so far account for. It is the saved state, except until the first commit of a restart.
    private State committed;
    private boolean first = true;
    private int passes;
    private int checkpoints;
    private @Nullable Pending last;

    StagedRun(Run run, LogSchedule schedule, CommitProtocol protocol) {
        this.schedule = schedule;
        this.run = run;
        this.job = run.job();
        this.streams = run.streams();
        this.statistics = run.statistics();
        this.protocol = protocol;
        this.committed = run.start();
    }

    void run() {
        if (!job.hasOutsideTap()) {
            streams.selectedNames()
                    .forEach(source -> statistics.expect(source, job.canRemove(Scope.Kind.WHOLE_SOURCE)));
            check(streams.catalogSchemas(committed).stream()
                    .map(schema -> run.feed(schema, committed))
                    .toList());
        }
        RunId id = protocol.begin();
        try {
            if (job.hasOutsideTap()) {
                pass(id);
            } else {
                run.retrier().runWhileProgressing(() -> Replan.untilSettled(hints, () -> pass(id)), () -> committed);
            }
            first = false;
            while (schedule.hasNext()) {
                protocol.release(requireNonNull(last));
                run.retrier().runWhileProgressing(() -> pass(id), () -> committed);
            }
            protocol.end();
        } finally {
            protocol.discard(id);
        }
    }

    /** Plans from what is committed and goes to the end. Returns the last commit. */
    private Pending pass(RunId id) {
        String pass = Integer.toString(++passes);
        State from = committed;
        List<Json> learned = List.copyOf(hints);
        Division division = statistics.meter().timed(Meter.Side.TAP, () -> plan(from, learned));
        List<Split> splits = division.splits();
        Backlog backlog = new Backlog(run, from, learned);
        SegmentQueue segments = new SegmentQueue(0, splits.size());
        List<SplitTask.Input> inputs = IntStream.range(0, splits.size())
                .mapToObj(
                        i -> new SplitTask.Input(new Stager.Place(id, pass, i, splits.get(i).stream()), splits.get(i)))
                .toList();
        List<Stager> stagers = inputs.stream()
                .map(input -> Stager.of(streams, input.place(), segments))
                .toList();
        Duration wait = Collections.min(List.of(LONGEST_WAIT, job.cadence().interval()));
        try (Readers readers = new Readers(splits, streams, segments::fail)) {
            // A log is read on a connection of this JVM's.
            if (job.host().cluster().isPresent()
                    && splits.stream().noneMatch(split -> split.stream().isEmpty())) {
                SplitTask task = new SplitTask(streams);
                readers.delegate(() -> Dispatch.run(streams, inputs, task, segments));
            } else {
                // A caller who gives an executor has said how many threads may be busy.
                boolean overlap = job.host().executor().isEmpty()
                        && 2 * splits.size() <= job.host().parallelism();
                readers.start(
                        i -> overlap ? new OverlappedSink(stagers.get(i), segments::fail) : stagers.get(i),
                        job.host().parallelism());
            }
            boolean unfinished = false;
            while (!segments.isDrained()) {
                if (!unfinished && backlog.isDue()) {
                    protocol.release(commit(id, from, backlog, backlog.takeCheckpoint()));
                }
                Optional<Segment> next = segments.next(wait);
                if (next.isPresent()) {
                    backlog.add(next.get());
                    unfinished = division.unfinished().get(next.get().split());
                } else {
                    stagers.get(segments.head()).cutIfIdle();
                }
            }
        }
        streams.checkEnd();
        last = commit(id, from, backlog, first ? backlog.takeAll() : backlog.drain());
        return last;
    }

    /** Only the first pass divides: a file that has changed under its parts may well be read in one piece. */
    private Division plan(State from, List<Json> learned) {
        List<Split> splits = !first
                ? schedule.next(from)
                : schedule.first(learned.isEmpty() ? from : job.tap().advance(from, learned));
        return passes == 1 ? Division.of(splits, job, streams) : Division.none(splits);
    }

    private Pending commit(RunId id, State planned, Backlog backlog, Backlog.Checkpoint checkpoint) {
        checkpoints++;
        List<Pending.Entry> entries = new ArrayList<>();
        checkpoint.steps().forEach((source, steps) -> {
            Load load = new Load(
                    id,
                    checkpoints + "-" + entries.size(),
                    streams.destination(source),
                    steps,
                    run.sources().describe(source, planned));
            String digest = backlog.digest(source);
            if (protocol.hasRecovered(source, digest) && !streams.isRebuilt(source)) {
                checkpoint.counts().skipped(source, load.rows());
            } else if (!steps.isEmpty() || job.replaces() || run.sources().isUnrecorded(source)) {
                entries.add(new Pending.Entry(load, source, streams.bookmarkId(source), digest, Optional.empty()));
            }
        });
        check(entries.stream()
                .flatMap(entry -> feed(entry, planned, backlog).stream())
                .toList());
        State next = next(checkpoint);
        Pending pending = new Pending(id, entries, next, !streams.dividesByStream(committed, next));
        streams.flushBadRecords();
        run.sources().remember(entries.stream().map(Pending.Entry::source).toList());
        protocol.checkpoint(pending);
        committed = next;
        for (Pending.Entry entry : entries) {
            run.target()
                    .changes(entry.load())
                    .ifPresent(changes -> checkpoint.counts().changed(entry.source(), changes));
        }
        checkpoint
                .withheld()
                .forEach((source, reason) -> statistics.warn("The table of stream " + source
                        + " keeps its earlier rows, and gets none of this run's. The read was not whole: " + reason));
        statistics.committed(checkpoint.counts(), !entries.isEmpty());
        return pending;
    }

    private State next(Backlog.Checkpoint checkpoint) {
        State unmarked =
                job.hasOutsideTap() && job.restart().isEmpty() ? run.journal().state() : committed;
        State next = checkpoint.marks().isEmpty() ? unmarked : job.tap().advance(committed, checkpoint.marks());
        Map<String, Json.Obj> unchanged = new HashMap<>();
        if (!job.hasOutsideTap()) {
            checkpoint.withheld().keySet().stream()
                    .map(streams::bookmarkId)
                    .forEach(id -> unchanged.put(id, run.journal().state().bookmark(id)));
        }
        return next.withBookmarks(unchanged);
    }

    /** Only its loads show that an outside tap replaces a table. */
    private Optional<TwoPhaseTarget.Feed> feed(Pending.Entry entry, State planned, Backlog backlog) {
        return entry.load().schema().map(schema -> {
            TwoPhaseTarget.Feed known = run.feed(schema, planned);
            return job.hasOutsideTap()
                            && backlog.replaces(entry.source(), entry.load().steps())
                    ? new TwoPhaseTarget.Feed(schema, known.whole(), known.source(), Set.of(Scope.Kind.OTHER_VERSIONS))
                    : known;
        });
    }

    private void check(List<TwoPhaseTarget.Feed> feeds) {
        Map<String, TwoPhaseTarget.Feed> before = Map.copyOf(checked);
        feeds.forEach(feed -> checked.merge(
                feed.schema().stream(),
                feed,
                (old, next) -> new TwoPhaseTarget.Feed(
                        old.schema().merge(next.schema()), next.whole(), next.source(), next.removes())));
        if (!checked.equals(before)) {
            run.retrier()
                    .call(() -> run.target().check(List.copyOf(checked.values())))
                    .forEach(statistics::advise);
        }
    }
}
