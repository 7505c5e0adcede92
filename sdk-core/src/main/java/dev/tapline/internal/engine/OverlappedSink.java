package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.internal.threads.Threads;
import dev.tapline.internal.threads.Worker;
import dev.tapline.spi.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Lets a tap read on while a second thread stages what it has sent. Every call reaches the real sink, in order, at most
 * a few batches later.
 */
final class OverlappedSink implements Sink {
    /** A split this small is not worth a thread. */
    private static final int ROWS_BEFORE_OVERLAP = 5_000;
    /** A batch is this short because its rows are huge, and then no more of them should wait in memory. */
    private static final int FEW_ROWS = 10;

    private static final int BATCHES_AHEAD = 4;
    private static final int CALLS_AHEAD = 64;
    private static final int MOST_GATHERED = 16;
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(30);

    private final Sink sink;
    private final Consumer<Throwable> onFailure;
    private final BlockingQueue<List<Runnable>> calls = new ArrayBlockingQueue<>(CALLS_AHEAD);
    private final List<Runnable> gathered = new ArrayList<>();
    private final Semaphore room = new Semaphore(BATCHES_AHEAD);
    private final Worker writer = new Worker("tapline-writer", this::work);
    private volatile boolean closed;
    private boolean overlapping;
    private long rows;

    /** A failure of the sink goes to {@code onFailure}, which must lead to an interrupt of the reading thread. */
    OverlappedSink(Sink sink, Consumer<Throwable> onFailure) {
        this.sink = sink;
        this.onFailure = onFailure;
    }

    @Override
    public void write(String source, Batch batch, Consumer<BadRecord> rejects) {
        rows += batch.rows().size();
        if (!overlapping && rows > ROWS_BEFORE_OVERLAP) {
            overlapping = true;
            writer.start(Optional.empty());
        }
        reserve(1);
        call(() -> {
            sink.write(source, batch, rejects);
            room.release();
        });
        if (batch.rows().size() < FEW_ROWS) {
            catchUp();
        }
    }

    @Override
    public void witness(Batch read, Batch routed) {
        gather(() -> sink.witness(read, routed));
    }

    @Override
    public void remove(String source, Scope scope) {
        call(() -> sink.remove(source, scope));
    }

    @Override
    public void mark(Json position) {
        call(() -> sink.mark(position));
    }

    @Override
    public void count(Consumer<Counts> update) {
        gather(() -> sink.count(update));
    }

    @Override
    public boolean hasSpareThreads() {
        return true;
    }

    @Override
    public void end() {
        reserve(1);
        call(() -> {
            sink.end();
            room.release();
        });
        catchUp();
    }

    @Override
    public void close() {
        closed = true;
        writer.stop();
        if (writer.awaitUninterruptibly(STOP_DEADLINE)) {
            sink.close();
        }
    }

    private void call(Runnable call) {
        gather(call);
        if (!gathered.isEmpty()) {
            handOver();
        }
    }

    /** Lets a call that changes nothing at the target go with the next one, since waking the writer costs more. */
    private void gather(Runnable call) {
        // The writer calls back here to count a record that the target rejects.
        if (!overlapping || writer.isCurrent()) {
            call.run();
            return;
        }
        gathered.add(call);
        if (gathered.size() == MOST_GATHERED) {
            handOver();
        }
    }

    private void handOver() {
        Threads.await(() -> calls.put(List.copyOf(gathered)));
        gathered.clear();
    }

    @Override
    public void catchUp() {
        reserve(BATCHES_AHEAD);
        room.release(BATCHES_AHEAD);
    }

    private void reserve(int batches) {
        Threads.await(() -> room.acquire(batches));
    }

    private void work() {
        try {
            while (!closed) {
                calls.take().forEach(Runnable::run);
            }
        } catch (Throwable failure) {
            if (!closed) {
                onFailure.accept(failure);
            }
        }
    }
}
