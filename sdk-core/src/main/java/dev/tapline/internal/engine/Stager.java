package dev.tapline.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.job.Job;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.engine.progress.Counts.Count;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Stages one split's rows, and cuts them into segments at those marks where a checkpoint is due. */
public final class Stager implements Sink {
    /** Which split of which pass of which run this is. */
    public record Place(RunId run, String pass, int split, String stream) implements Serializable {
        /** Returns a place that no other attempt at the split shares, for a cluster that may run it twice at once. */
        public Place unshared() {
            return new Place(run, pass + "x" + Digests.hex(12, UUID.randomUUID().toString()), split, stream);
        }

        public Attempt attempt(int writer, OptionalLong version, boolean tagged) {
            return new Attempt(
                    run, pass + "-" + split + "-" + writer, (long) split << Integer.SIZE | writer, version, tagged);
        }
    }

    private static final class OpenPart {
        final Schema schema;
        final Attempt attempt;
        final PartWriter writer;
        long rows;

        OpenPart(Schema schema, Attempt attempt, PartWriter writer) {
            this.schema = schema;
            this.attempt = attempt;
            this.writer = writer;
        }

        boolean takes(Batch batch) {
            return schema.equals(batch.schema())
                    && attempt.version().equals(batch.version())
                    && (batch.rows().isEmpty()
                            || attempt.tagged() != batch.tags().isEmpty());
        }
    }

    private final Revisit.Writers target;
    private final Place place;
    private final Optional<Job.Cadence> cadence;
    private final boolean digests;
    private final SegmentQueue queue;
    // The coordinator cuts a segment too, while the tap is silent.
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, OpenPart> open = new LinkedHashMap<>();
    private final List<Segment.Entry> entries = new ArrayList<>();
    private final List<Json> marks = new ArrayList<>();
    private Counts counts = new Counts();
    private String digest = "";
    private boolean atMark;
    private int writers;
    private long rows;
    private long since = System.nanoTime();

    /** Makes one segment of the whole split. */
    Stager(Revisit.Writers target, Place place, SegmentQueue queue) {
        this(target, place, Optional.empty(), false, queue);
    }

    private Stager(
            Revisit.Writers target, Place place, Optional<Job.Cadence> cadence, boolean digests, SegmentQueue queue) {
        this.digests = digests;
        this.target = target;
        this.place = place;
        this.cadence = cadence;
        this.queue = queue;
    }

    static Stager of(Streams streams, Place place, SegmentQueue queue) {
        Job job = streams.job();
        return new Stager(
                ((TwoPhaseTarget) job.target())::open,
                place,
                streams.isResumable(place.stream()) ? Optional.of(job.cadence()) : Optional.empty(),
                streams.repeatsAfterRecovery(place.stream()),
                queue);
    }

    @Override
    public void write(String source, Batch batch, Consumer<BadRecord> rejects) {
        locked(() -> {
            if (open.isEmpty() && entries.isEmpty()) {
                since = System.nanoTime();
            }
            atMark = false;
            OpenPart part = open.get(source);
            if (part == null || !part.takes(batch)) {
                finish(source);
                Attempt attempt =
                        place.attempt(writers++, batch.version(), !batch.tags().isEmpty());
                PartWriter writer = target.open(attempt, batch.schema(), bad -> {
                    rejects.accept(bad);
                    requireNonNull(open.get(source)).rows--;
                });
                part = new OpenPart(batch.schema(), attempt, writer);
                open.put(source, part);
            }
            part.rows += batch.rows().size();
            rows += batch.rows().size();
            part.writer.write(batch);
        });
    }

    // The values are the tap's, since a transform may add some that differ in every run, such as the time.
    @Override
    public void witness(Batch read, Batch routed) {
        if (digests && read.version().isEmpty()) {
            String shape = routed.rows().size() + " " + routed.schema().toJson();
            locked(() -> digest = Digests.hex(32, digest, read.rows().toString(), shape));
        }
    }

    @Override
    public void remove(String source, Scope scope) {
        locked(() -> {
            atMark = false;
            finish(source);
            entries.add(new Segment.Entry(source, scope));
        });
    }

    @Override
    public void mark(Json position) {
        locked(() -> {
            if (place.stream().isEmpty()) {
                // An outside tap's mark is its whole state, so only the last one matters.
                marks.clear();
            }
            marks.add(position);
            atMark = true;
            cutIfDue();
        });
    }

    @Override
    public void count(Consumer<Counts> update) {
        locked(() -> update.accept(counts));
    }

    @Override
    public void end() {
        locked(() -> cut(true));
    }

    @Override
    public void close() {
        locked(() -> {
            atMark = false;
            open.values().forEach(part -> part.writer.close());
            open.clear();
        });
    }

    /** Lets a checkpoint fall at the last mark although the tap has sent nothing since. */
    void cutIfIdle() {
        if (lock.tryLock()) {
            try {
                cutIfDue();
            } finally {
                lock.unlock();
            }
        }
    }

    private void cutIfDue() {
        if (atMark && cadence.isPresent() && cadence.get().isDue(rows, since)) {
            cut(false);
        }
    }

    private void cut(boolean last) {
        List.copyOf(open.keySet()).forEach(this::finish);
        queue.add(new Segment(
                place.split(), place.stream(), List.copyOf(entries), List.copyOf(marks), counts, digest, atMark, last));

        entries.clear();
        marks.clear();
        counts = new Counts();
        atMark = false;
        rows = 0;
        since = System.nanoTime();
    }

    private void finish(String source) {
        OpenPart part = open.get(source);
        if (part != null) {
            Json receipt = part.writer.finish();
            open.remove(source);
            part.writer.close();
            entries.add(
                    new Segment.Entry(source, new Load.Part(part.schema, part.attempt.version(), part.rows, receipt)));
            counts.add(source, Count.WRITTEN, part.rows);
        }
    }

    private void locked(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
