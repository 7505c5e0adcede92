package dev.tapline.internal.engine;

import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Threads;
import dev.tapline.internal.threads.Worker;
import dev.tapline.spi.Split;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The threads that read splits. They take the splits in plan order and stop at the first failure. */
final class Readers implements AutoCloseable {
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(30);
    private static final Duration EXECUTOR_PATIENCE = Duration.ofSeconds(1);

    private final List<Split> splits;
    private final Streams streams;
    private final RunStatistics statistics;
    private final Consumer<Throwable> onFailure;
    private final List<Worker> workers = new ArrayList<>();
    private final CountDownLatch begun = new CountDownLatch(1);
    private final Set<Runnable> unblockers = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;
    private boolean closed;

    Readers(List<Split> splits, Streams streams, Consumer<Throwable> onFailure) {
        this.splits = splits;
        this.streams = streams;
        this.statistics = streams.retrier().statistics();
        this.onFailure = onFailure;
    }

    void start(IntFunction<Sink> sinks, int parallelism) {
        Optional<Executor> executor = streams.job().host().executor();
        statistics.planned(splits);
        streams.restartBadRecords();
        AtomicInteger next = new AtomicInteger();
        Runnable work = () -> {
            begun.countDown();
            for (int i = next.getAndIncrement(); i < splits.size() && !stopped; i = next.getAndIncrement()) {
                read(splits.get(i), sinks.apply(i));
            }
        };
        while (workers.size() < Math.min(parallelism, splits.size())) {
            launch("tapline-reader-" + workers.size(), work, executor);
        }
        Threads.await(() -> {
            // The executor may be full, perhaps of the very runs that are waiting for it.
            if (executor.isPresent()
                    && !workers.isEmpty()
                    && !begun.await(EXECUTOR_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                workers.get(0).start(Optional.empty());
            }
        });
    }

    /** Has a thread wait for others to do the reading. It is interrupted if the readers are closed first. */
    void delegate(Runnable dispatch) {
        statistics.planned(splits);
        streams.restartBadRecords();
        launch("tapline-cluster", dispatch, Optional.empty());
    }

    private void launch(String name, Runnable work, Optional<Executor> executor) {
        Worker worker = new Worker(name, () -> {
            try {
                work.run();
            } catch (Throwable failure) {
                onFailure.accept(failure);
                stopped = true;
            }
        });
        workers.add(worker);
        worker.start(executor);
    }

    void onCancel(Runnable unblock) {
        unblockers.add(unblock);
        if (stopped) {
            unblock.run();
        }
    }

    void throwIfStopped() {
        if (stopped) {
            throw Threads.cancellation();
        }
    }

    private void read(Split split, Sink sink) {
        try (sink) {
            SplitOutput out = new SplitOutput(split, this, streams, sink);
            try {
                streams.job().tap().read(split, out);
            } finally {
                out.unblockers().forEach(unblockers::remove);
            }
            out.end();
        }
    }

    /** Stops the threads, and lets the tap free what it made for the plan. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        stop();
        statistics.cleanUp(
                "Could not clear what the tap made at its source",
                () -> streams.job().tap().release(splits));
    }

    /** Stops the threads and waits for them. */
    void stop() {
        stopped = true;
        workers.forEach(Worker::stop);
        unblockers.forEach(unblock -> statistics.orWarn("Could not cancel a read", unblock));
        long deadline = System.nanoTime() + STOP_DEADLINE.toNanos();
        Threads.despiteInterrupt(() -> {
            for (Worker worker : workers) {
                if (!worker.await(Duration.ofNanos(deadline - System.nanoTime()))) {
                    statistics.warn("A thread is blocked in a read that cannot be cancelled");
                }
            }
        });
    }
}
