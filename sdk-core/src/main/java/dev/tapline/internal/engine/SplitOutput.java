package dev.tapline.internal.engine;

import static java.util.Objects.requireNonNullElseGet;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.internal.engine.log.Truncation;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.spi.Load;
import dev.tapline.spi.Output;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.LogTap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a tap writes one split to: routes each batch, applies the bad-record policy, and counts. */
final class SplitOutput implements Output, LogTap.Changes {
    private final Split split;
    private final Readers readers;
    private final Streams streams;
    private final RunStatistics statistics;
    private final Meter meter;
    private final Sink sink;
    private final Map<String, Route> routes = new HashMap<>();
    private final List<Runnable> unblockers = new ArrayList<>();
    private @Nullable RuntimeException failure;
    private final Set<Route> spellingDeletes = new HashSet<>();
    private final Set<String> checkedByTap = new HashSet<>();
    private final Map<String, BitSet> updates = new HashMap<>();
    private @Nullable Schema checked;
    private final AtomicLong rejected = new AtomicLong();
    private String tag = "";
    private long weightDone;
    private long lap = System.nanoTime();

    SplitOutput(Split split, Readers readers, Streams streams, Sink sink) {
        this.split = split;
        this.readers = readers;
        this.streams = streams;
        this.statistics = streams.retrier().statistics();
        this.meter = statistics.meter();
        this.sink = sink;
    }

    @Override
    public void rows(Batch batch) {
        String source = batch.schema().stream();
        ifSelected(source, () -> {
            Route route = route(batch.schema());
            checkAgainstCatalog(batch.schema());
            countRead(source, batch.rows().size(), batch.source());
            List<BadRecord> bads = new ArrayList<>();
            Batch routed = streams.narrowed(
                    route.apply(batch, requireNonNullElseGet(updates.remove(source), BitSet::new), bads::add));
            bads.forEach(bad -> handle(source, bad));
            int filtered = batch.rows().size() - routed.rows().size() - bads.size();
            if (filtered > 0) {
                count(source, Count.FILTERED, filtered);
            }
            if (!tag.isEmpty() && routed.tags().isEmpty() && streams.keepsTags(route.output())) {
                routed = routed.withTags(Collections.nCopies(routed.rows().size(), tag));
            }
            if (routed.hasDeletes()
                    && streams.entry(source)
                            .filter(CatalogStream::hasSoftDeletes)
                            .isPresent()) {
                routed = DeletedAt.mark(routed);
            }
            // Once it has come, the column stays, since each change of schema costs the target a new file.
            if ((routed.hasDeletes() && !streams.appliesDeletes(route.output())) || spellingDeletes.contains(route)) {
                spellingDeletes.add(route);
                routed = DeletedAt.spell(routed);
            }
            charge(Meter.Side.TRANSFORMS);
            sink.witness(batch, routed);
            sink.write(source, routed, bad -> handle(source, bad));
            statistics.observer().progressed();
        });
    }

    @Override
    public void bytesRead(String stream, long bytes) {
        ifSelected(stream, () -> count(stream, Count.BYTES, bytes));
    }

    @Override
    public void progress(long weight) {
        long done = Math.max(weightDone, Math.min(weight, split.weight()));
        meter.advanced(done - weightDone);
        weightDone = done;
    }

    @Override
    public void activate(String stream, long version) {
        ifSelected(stream, () -> sink.remove(stream, new Load.Activate(version, false)));
    }

    @Override
    public void remove(String stream, String earlier) {
        ifSelected(stream, () -> sink.remove(stream, new Scope.Tagged(earlier)));
    }

    @Override
    public void truncate(Schema schema, LogTap.Form form, Instant at, long position, long change) {
        String source = schema.stream();
        ifSelected(source, () -> {
            Schema output = route(schema).output();
            if (form == LogTap.Form.RECORDS) {
                countRead(source, 1, "");
                sink.write(source, Truncation.asRecord(output, at, position, change), bad -> handle(source, bad));
            } else {
                boolean marks = form == LogTap.Form.MARKED;
                // This makes sure that the table is there, with its column for the mark, whatever the transform keeps.
                Batch none = Batch.of(output, List.of());
                sink.write(source, marks ? DeletedAt.mark(none) : none, bad -> handle(source, bad));
                sink.remove(source, marks ? new Scope.MarkedDeleted(at) : new Scope.WholeSource());
            }
        });
    }

    @Override
    public boolean needsWholeRows(Schema schema) {
        Route route = route(schema);
        return route.weighsRows() || (!streams.failsOnBadRecord() && streams.upserts(route.output()));
    }

    @Override
    public void markUpdate(String stream, int row) {
        updates.computeIfAbsent(stream, any -> new BitSet()).set(row);
    }

    @Override
    public void incomplete(String stream, String reason) {
        ifSelected(stream, () -> sink.count(counts -> counts.notWhole(stream, reason)));
    }

    @Override
    public void tag(String next) {
        tag = next;
    }

    @Override
    public boolean hasKey(Schema schema) {
        return !route(schema).output().key().isEmpty();
    }

    @Override
    public boolean keepsTags(Schema schema) {
        return streams.keepsTags(route(schema).output());
    }

    @Override
    public Optional<String> repeatsMatchedBy(Schema schema) {
        if (streams.upserts(route(schema).output())) {
            return Optional.of(BY_KEY);
        }
        return Optional.of(schema.stream()).filter(streams::isDigested).map(streams::digestsName);
    }

    @Override
    public void checkColumns(String stream, String source, Set<String> present, List<Set<String>> seenTogether) {
        checkedByTap.add(stream);
        ifSelected(stream, () -> streams.hidden(stream).check(stream, source, present, seenTogether));
    }

    @Override
    public boolean hides(String stream, String column) {
        return streams.isSelected(stream) && streams.hidden(stream).isGuarded(column);
    }

    @Override
    public void notice(String stream, OutsideTap.Notice notice) {
        ifSelected(stream, () -> streams.notice(stream, notice));
    }

    @Override
    public void mayBeCut() {
        streams.markAsPerhapsCut();
    }

    @Override
    public void mark(Json position) {
        guarded(() -> {
            streams.sawMark();
            sink.mark(position);
        });
    }

    @Override
    public void reject(BadRecord bad) {
        ifSelected(bad.stream(), () -> {
            countRead(bad.stream(), 1, bad.source());
            handle(bad.stream(), streams.hidden(bad.stream()).conceal(bad));
        });
    }

    @Override
    public long rejected() {
        guarded(sink::catchUp);
        return rejected.get();
    }

    @Override
    public void skip(String stream, String source, long lines) {
        ifSelected(stream, () -> {
            countRead(stream, lines, source);
            count(stream, Count.SKIPPED, lines);
        });
    }

    @Override
    public void readAsNull(String stream, String column, long cells) {
        ifSelected(stream, () -> sink.count(counts -> counts.readAsNull(stream, column, cells)));
    }

    @Override
    public <T> T retrying(Supplier<T> request) {
        return streams.retrier().call(() -> {
            readers.throwIfStopped();
            return request.get();
        });
    }

    @Override
    public void warn(String message) {
        statistics.warn(message);
    }

    @Override
    public boolean canReplan() {
        return streams.canReplan();
    }

    @Override
    public boolean hasSpareThreads() {
        return sink.hasSpareThreads();
    }

    @Override
    public void onCancel(Runnable unblock) {
        unblockers.add(unblock);
        readers.onCancel(unblock);
    }

    List<Runnable> unblockers() {
        return unblockers;
    }

    void end() {
        progress(split.weight());
        guarded(sink::end);
    }

    private Route route(Schema schema) {
        Route route = routes.get(schema.stream());
        if (route == null || !route.accepts(schema)) {
            route = streams.route(schema);
            routes.put(schema.stream(), route);
        }
        return route;
    }

    /** A tap that does not show its columns itself is taken to send the excluded ones too. */
    private void checkAgainstCatalog(Schema schema) {
        if (!checkedByTap.contains(schema.stream()) && !schema.equals(checked)) {
            HiddenColumns hidden = streams.hidden(schema.stream());
            hidden.check(schema.stream(), "", new LinkedHashSet<>(schema.names()), List.of(hidden.catalogued()));
            checked = schema;
        }
    }

    private void count(String stream, Count count, long more) {
        sink.count(counts -> counts.add(stream, count, more));
    }

    private void countRead(String stream, long rows, String source) {
        sink.count(counts -> counts.read(stream, rows, source));
        meter.read(rows);
    }

    private void handle(String source, BadRecord bad) {
        streams.onBadRecord(bad);
        rejected.incrementAndGet();
        count(source, Count.REJECTED, 1);
    }

    private void ifSelected(String source, Runnable work) {
        guarded(() -> {
            if (streams.isSelected(source)) {
                work.run();
            }
        });
    }

    // A failure sticks, so that a tap which swallows it cannot go on to mark rows that were never staged.
    private void guarded(Runnable work) {
        if (failure != null) {
            throw failure;
        }
        charge(Meter.Side.TAP);
        try {
            readers.throwIfStopped();
            work.run();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            charge(Meter.Side.TARGET);
        }
    }

    /** Puts the time since the last call down to one side. */
    private void charge(Meter.Side side) {
        long now = System.nanoTime();
        meter.spend(side, now - lap);
        lap = now;
    }
}
