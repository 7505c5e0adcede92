package dev.tapline.files;

import dev.tapline.data.TaplineException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Threads that work ahead of one reader. They start when there is work, and have ended once this is closed. */
final class Helpers implements AutoCloseable {
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(10);

    private final String name;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final ExecutorService pool;

    Helpers(String name, int most) {
        this.name = name;
        this.pool = Executors.newFixedThreadPool(most, this::newThread);
    }

    void start(FutureTask<?> work) {
        pool.execute(work);
    }

    /** Waits for work on a file, and throws what that threw if it is unchecked. */
    static <T> T await(FutureTask<T> work, String file) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for " + file);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : new TaplineException("Cannot read " + file + ": " + e.getCause(), e);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
        boolean interrupted = Thread.interrupted();
        long deadline = System.nanoTime() + STOP_DEADLINE.toNanos();
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable work) {
        Thread thread = new Thread(work, name + "-" + threads.size());
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }
}
