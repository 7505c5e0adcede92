package dev.tapline.internal.engine;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Columns;
import dev.tapline.internal.engine.commit.Journal;
import dev.tapline.internal.engine.commit.Retrier;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.engine.progress.Observer;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.SourceStream;
import dev.tapline.spi.Split;
import dev.tapline.spi.Transform;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.spi.internal.Replan;
import dev.tapline.state.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Reads streams again outside a sync, through the same selection and transforms, and saves nothing. */
public final class Revisit {

    /** Opens writers as {@link TwoPhaseTarget#open} does. */
    @FunctionalInterface
    public interface Writers {
        PartWriter open(Attempt attempt, Schema schema, Consumer<BadRecord> rejects);

        /** Returns writers that stage nothing, and only show their batches, one at a time. */
        static Writers showing(BiConsumer<Attempt, Batch> batches) {
            Object turn = new Object();
            return (attempt, schema, rejects) -> new PartWriter() {
                @Override
                public void write(Batch batch) {
                    synchronized (turn) {
                        batches.accept(attempt, batch);
                    }
                }

                @Override
                public Json finish() {
                    return Json.Null.INSTANCE;
                }
            };
        }
    }

    /** What reading some splits came to. */
    public record Read(List<Load.Step> steps, List<Json> marks, Counts counts) {
        /** Returns why the read was not whole. */
        public Optional<String> incomplete() {
            return counts.incomplete().values().stream().findFirst();
        }
    }

    private final Run run;
    private final Job job;
    private final Streams streams;
    private final RunId id;
    private final Set<Json> hints = new LinkedHashSet<>();
    private int passes;

    Revisit(Run run, RunId id) {
        this.run = run;
        this.job = run.job();
        this.streams = run.streams();
        this.id = id;
    }

    /** Returns one that only counts bad records, and whose rows are in no report. */
    static Revisit forReading(Job job, Journal journal) {
        Retrier retrier = new Retrier(job.retry(), new RunStatistics(Observer.NONE));
        return new Revisit(
                Run.prepare(job, journal, retrier, (bad, number) -> {}), new RunId(RunId.NO_PIPELINE, "reading"));
    }

    static void requireSupport(Job job) {
        if (job.hasOutsideTap()) {
            throw new ConfigException(
                    "Cannot read an outside tap again: only that program knows what its state stands for."
                            + " Verifying, repairing and backfilling need one of Tapline's own taps.");
        } else if (!(job.target() instanceof TwoPhaseTarget)) {
            throw cannotReadBack(job);
        }
    }

    public Job job() {
        return job;
    }

    public TwoPhaseTarget target() {
        return run.target();
    }

    /** Returns the selected streams of these names or ids, or all if none is named. */
    public List<CatalogStream> streams(List<String> names) {
        List<CatalogStream> chosen = names.isEmpty()
                ? streams.toPlan().streams()
                : names.stream().map(streams.catalog()::stream).distinct().toList();
        for (CatalogStream stream : chosen) {
            if (!stream.isSelected()) {
                throw new ConfigException("Stream " + stream.name() + " is not selected");
            }
        }
        return chosen;
    }

    public Catalog catalog() {
        return streams.catalog();
    }

    /** Returns the saved state, with what the tap has learned from reading. */
    public State state() {
        return hints.isEmpty()
                ? run.journal().state()
                : job.tap().advance(run.journal().state(), List.copyOf(hints));
    }

    /** Says whether another run has committed, or begun to, since the state was read. */
    public boolean isOutdated() {
        return job.store()
                .map(store -> run.retrier().call(store::load))
                .filter(now -> now.pending().isPresent()
                        || !now.state().equals(run.journal().state()))
                .isPresent();
    }

    /** Says whether each run sends only the rows that are new since the last. */
    public boolean keepsBookmark(CatalogStream stream) {
        return !streams.isSentWhole(stream.name());
    }

    public boolean hasBookmark(CatalogStream stream) {
        return keepsBookmark(stream)
                && run.sources().isResumed(stream.name(), run.journal().state());
    }

    /** Returns a stream's columns as they reach the target, as far as the catalog and the state tell. */
    public Schema output(CatalogStream stream) {
        Schema input = job.tap().schema(stream, state());
        return input.columns().isEmpty() ? input : streams.route(input).output();
    }

    /** Returns the name under which a column reaches the target. */
    public String outputName(CatalogStream stream, String column) {
        return streams.hidden(stream.name())
                .transform()
                .map(steps -> steps.fate(column).name())
                .orElse(column);
    }

    /** Says whether a column is known to reach the target with its values as they were read. */
    public boolean passesUnchanged(CatalogStream stream, String column) {
        Batch none = Batch.of(job.tap().schema(stream, state()), List.of());
        Batch routed = streams.route(none.schema()).apply(none, bad -> {});
        return Columns.of(none)
                .vector(none.schema().require(column))
                .equals(Columns.of(routed).vector(routed.schema().require(outputName(stream, column))));
    }

    /** Returns the columns of the destination in which no transform may be hiding values. */
    public Predicate<String> shown(CatalogStream stream) {
        Map<String, Json> probe = new HashMap<>();
        stream.schema().names().forEach(column -> probe.put(column, Json.Null.INSTANCE));
        return streams.hidden(stream.name())
                .transform()
                .<Predicate<String>>map(steps -> {
                    Set<String> shown = new HashSet<>(
                            steps.conceal(new Json.Obj(probe)).members().keySet());
                    // Another column may have taken a hidden one's name since the table got its values.
                    for (String column : probe.keySet()) {
                        Transform.Fate fate = steps.fate(column);
                        if (fate.kind() == Transform.Fate.Kind.HIDDEN) {
                            shown.removeAll(List.of(column, fate.name()));
                        }
                    }
                    return column -> shown.contains(column)
                            && (stream.schema().indexOf(column) < 0 || stream.isSelected(column));
                })
                .orElse(column -> true);
    }

    /** Says whether a table without a key knows the stream's rows by their digests. */
    public boolean isDigested(CatalogStream stream) {
        return streams.isDigested(stream.name());
    }

    /** Describes a stream to the target, with the scopes that its loads will remove. */
    public TwoPhaseTarget.Feed feed(CatalogStream stream, Schema output, Scope.Kind... removes) {
        SourceStream usual = run.sources().describe(stream.name(), run.journal().state());
        // As whole, so that the table leaves out none of the rows for those that it has.
        SourceStream source = new SourceStream(
                usual.id(), usual.origin(), usual.past(), usual.resumed(), true, usual.digests(), usual.revision());
        return new TwoPhaseTarget.Feed(output, false, source, Set.of(removes));
    }

    /** Throws {@link ConfigException} if the target cannot be read back. */
    public TwoPhaseTarget.Contents contents(CatalogStream stream, Schema output) {
        return target().contents(feed(stream, output)).orElseThrow(() -> cannotReadBack(job));
    }

    /** Refuses to change a stream's table if the target cannot take the rows, or tell which are this source's. */
    public List<String> check(CatalogStream stream, Schema output) {
        TwoPhaseTarget.Feed feed = job.canRemove(Scope.Kind.WHOLE_SOURCE)
                ? feed(stream, output, Scope.Kind.WHOLE_SOURCE)
                : feed(stream, output);
        return run.retrier().call(() -> target().check(List.of(feed)));
    }

    /** Plans to read a stream from its start. */
    public List<Split> planAll(CatalogStream stream) {
        return job.tap().plan(Catalog.of(stream), job.tap().forget(state(), stream.id()));
    }

    /** Does some reading, from its start again after a transient error or if the tap asks for that. */
    public <T> T attempt(Supplier<T> reading) {
        return run.retrier().call(() -> Replan.untilSettled(hints, reading));
    }

    /** Reads as {@link #read} does, and spares the work of tagging rows with their digests. */
    public Read readUntagged(List<Split> splits, Writers writers) {
        streams.tagRows(false);
        try {
            return read(splits, writers, UnaryOperator.identity());
        } finally {
            streams.tagRows(true);
        }
    }

    /** Reads splits only to look at their transformed rows, one batch at a time, within an {@link #attempt}. */
    public void look(List<Split> splits, Consumer<Batch> batches) {
        readUntagged(splits, Writers.showing((attempt, batch) -> batches.accept(batch)));
    }

    /** Reads splits in parallel into writers, within an {@link #attempt}. {@code some} picks from the transformed rows. */
    public Read read(List<Split> splits, Writers writers, UnaryOperator<Batch> some) {
        String pass = nextPass();
        SegmentQueue queue = new SegmentQueue(0, splits.size());
        streams.narrowTo(some);
        try (Readers readers = new Readers(splits, streams, queue::fail)) {
            readers.start(
                    i -> new Stager(writers, new Stager.Place(id, pass, i, splits.get(i).stream()), queue),
                    job.host().parallelism());
            return drain(queue);
        } finally {
            streams.narrowTo(UnaryOperator.identity());
        }
    }

    String nextPass() {
        return Integer.toString(++passes);
    }

    Read drain(SegmentQueue queue) {
        Read read = new Read(new ArrayList<>(), new ArrayList<>(hints), new Counts());
        queue.drain(segment -> {
            segment.entries().forEach(entry -> read.steps.add(entry.step()));
            read.marks.addAll(segment.marks());
            read.counts.addAll(segment.counts());
        });
        read.steps.removeIf(Load.Activate.class::isInstance);
        return read;
    }

    private static ConfigException cannotReadBack(Job job) {
        return new ConfigException(
                "Cannot verify, repair or backfill in this target ("
                        + job.target().getClass().getSimpleName()
                        + "): its rows cannot be read back. That works for Redshift, PostgreSQL, files and memory, and not for Treasure Data or a Singer target.");
    }
}
