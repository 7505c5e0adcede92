package dev.tapline.internal.threads;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Threads that start when there is work, and have ended once this is closed. */
public final class ThreadPool implements AutoCloseable {
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(10);

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final ExecutorService pool;

    public ThreadPool(String name, int most) {
        this.pool = Executors.newFixedThreadPool(most, work -> {
            Thread thread = Threads.daemon(name + "-" + threads.size(), work);
            threads.add(thread);
            return thread;
        });
    }

    public void start(FutureTask<?> work) {
        pool.execute(work);
    }

    @Override
    public void close() {
        // Whoever waits for work that never began would wait for ever.
        pool.shutdownNow().forEach(waiting -> ((FutureTask<?>) waiting).cancel(false));
        long deadline = System.nanoTime() + STOP_DEADLINE.toNanos();
        Threads.despiteInterrupt(() -> {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        });
    }
}
