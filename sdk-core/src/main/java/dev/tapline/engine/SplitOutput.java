package dev.tapline.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a tap writes one split to: routes each batch, applies the bad-record policy, and counts. */
final class SplitOutput implements Output {
    private final Split split;
    private final Readers readers;
    private final Streams streams;
    private final Tally tally;
    private final Meter meter;
    private final Sink sink;
    private final Map<String, Route> routes = new HashMap<>();
    private final List<Runnable> unblockers = new ArrayList<>();
    private @Nullable RuntimeException failure;
    private long weightDone;
    private long lap = System.nanoTime();

    SplitOutput(Split split, Readers readers, Streams streams, Tally tally, Sink sink) {
        this.split = split;
        this.readers = readers;
        this.streams = streams;
        this.tally = tally;
        this.meter = tally.meter();
        this.sink = sink;
    }

    @Override
    public void rows(Batch batch) {
        String source = batch.schema().stream();
        ifSelected(source, () -> {
            Route route = routes.get(source);
            if (route == null || !route.accepts(batch.schema())) {
                route = streams.route(batch.schema());
                routes.put(source, route);
            }
            countRead(source, batch.rows().size(), batch.source());
            Consumer<BadRecord> rejects = bad -> handle(source, bad);
            Batch routed = route.apply(batch, rejects);
            charge(Meter.Side.TRANSFORMS);
            sink.witness(batch, routed);
            sink.write(source, routed, rejects);
            tally.progressed();
        });
    }

    @Override
    public void bytesRead(String stream, long bytes) {
        ifSelected(stream, () -> sink.count(counts -> counts.bytes(stream, bytes)));
    }

    @Override
    public void progress(long weight) {
        long done = Math.max(weightDone, Math.min(weight, split.weight()));
        meter.advanced(done - weightDone);
        weightDone = done;
    }

    @Override
    public void activate(String stream, long version) {
        ifSelected(stream, () -> sink.activate(stream, version));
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
            handle(bad.stream(), streams.withoutHiddenValues(bad));
        });
    }

    @Override
    public void warn(String message) {
        tally.warn(message);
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

    private void countRead(String stream, int rows, String source) {
        sink.count(counts -> counts.read(stream, rows, source));
        meter.read(rows);
    }

    private void handle(String source, BadRecord bad) {
        streams.onBadRecord(bad);
        sink.count(counts -> counts.rejected(source));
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
