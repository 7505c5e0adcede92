package dev.tapline.internal.threads;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Work that runs at most once, on any thread, and that another thread can interrupt and wait for. */
public final class Worker implements Runnable {
    private final String name;
    private final Runnable work;
    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean claimed;
    private boolean interrupted;
    private @Nullable Thread running;
    private volatile @Nullable Thread own;

    /** The name is for a thread of the worker's own. */
    public Worker(String name, Runnable work) {
        this.name = name;
        this.work = work;
    }

    /** Hands the work to the executor or, without one, to a new thread. */
    public void start(Optional<Executor> executor) {
        if (executor.isPresent()) {
            executor.get().execute(this);
            return;
        }
        Thread thread = Threads.daemon(name, this);
        own = thread;
        thread.start();
    }

    @Override
    public void run() {
        if (claim(Thread.currentThread())) {
            try {
                work.run();
            } finally {
                end();
            }
        }
    }

    /** Interrupts the work or, if it has not begun, makes sure that it never does and returns true. */
    public synchronized boolean stop() {
        if (claim(null)) {
            ended.countDown();
            return true;
        }
        if (running != null) {
            interrupted = true;
            running.interrupt();
        }
        return false;
    }

    /** Waits for the work to end, and for a thread of its own to die. Returns false if that takes too long. */
    public boolean await(Duration patience) throws InterruptedException {
        boolean done = ended.await(patience.toNanos(), TimeUnit.NANOSECONDS);
        Thread thread = own;
        if (done && thread != null) {
            TimeUnit.NANOSECONDS.timedJoin(thread, patience.toNanos());
        }
        return done;
    }

    /** Waits as {@link #await} does, but keeps any interrupt for afterwards. */
    public boolean awaitUninterruptibly(Duration patience) {
        AtomicReference<Boolean> done = new AtomicReference<>();
        while (done.get() == null) {
            Threads.despiteInterrupt(() -> done.set(await(patience)));
        }
        return Boolean.TRUE.equals(done.get());
    }

    /** Says whether the calling thread is the one that does the work. */
    public synchronized boolean isCurrent() {
        return Thread.currentThread().equals(running);
    }

    private synchronized boolean claim(@Nullable Thread thread) {
        if (claimed) {
            return false;
        }
        claimed = true;
        running = thread;
        return true;
    }

    private synchronized void end() {
        running = null;
        if (interrupted) {
            // The thread may be the caller's, and must not carry our interrupt into its next task.
            Thread.interrupted();
        }
        ended.countDown();
    }
}
