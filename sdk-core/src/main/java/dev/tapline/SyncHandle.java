package dev.tapline;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.threads.Threads;
import dev.tapline.internal.threads.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** A run in the background. Thread-safe. Closing the handle cancels the run, if it is still going, and waits for it. */
public final class SyncHandle implements AutoCloseable {
    private static final Duration WAIT_STEP = Duration.ofMinutes(1);

    private final Execution execution;
    private final Worker worker;
    private final CompletableFuture<SyncReport> outcome = new CompletableFuture<>();
    private final CompletableFuture<SyncReport> shared = new CompletableFuture<>();

    private final Object lock = new Object();

    // A second interrupt would cut short the clearing up, and a late one would hit the future's callbacks.
    private boolean interruptible = true;

    SyncHandle(Execution execution, Optional<Executor> executor) {
        this.execution = execution;
        this.worker = new Worker("tapline-sync", this::run);
        BiConsumer<SyncReport, Throwable> onCancel = (report, failure) -> {
            if (!outcome.isDone()) {
                cancel();
            }
        };
        var unused = shared.whenComplete(onCancel);
        worker.start(executor);
    }

    /** Returns how far the run has got, without waiting for it. */
    public SyncProgress progress() {
        return execution.progress();
    }

    /**
     * Asks the run to stop, and returns at once. The destination keeps the rows of the last commit, and the run ends
     * with a {@link CancellationException} once it has cleared what it staged.
     */
    public void cancel() {
        boolean neverBegan;
        synchronized (lock) {
            neverBegan = interruptible && worker.stop();
            interruptible = false;
        }
        if (neverBegan) {
            fail(Threads.cancellation());
        }
    }

    /** Returns the run's outcome. Cancelling this future, or completing it as {@code orTimeout} does, cancels the run. */
    public CompletableFuture<SyncReport> future() {
        return shared;
    }

    /**
     * Waits for the run, and returns or throws as {@link Sync#run} does. An interrupt cancels the run, and this still
     * waits for it to stop.
     *
     * @throws IllegalStateException in one of the run's own listeners, for which the run is waiting
     */
    public SyncReport await() {
        if (execution.isInListener()) {
            throw new IllegalStateException(
                    "A listener cannot wait for its own run. Use future(), or the Finished event.");
        }
        awaitEnd();
        try {
            return outcome.join();
        } catch (CompletionException e) {
            throw Threads.unchecked(requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        cancel();
        awaitEnd();
    }

    @Override
    public String toString() {
        String status = !outcome.isDone()
                ? "running"
                : outcome.isCancelled() ? "cancelled" : outcome.isCompletedExceptionally() ? "failed" : "finished";
        return status + ": " + progress();
    }

    private void run() {
        try {
            SyncReport report = execution.run();
            announce(() -> {
                outcome.complete(report);
                shared.complete(report);
            });
        } catch (RuntimeException | Error e) {
            announce(() -> fail(e));
        }
    }

    private void announce(Runnable completion) {
        synchronized (lock) {
            interruptible = false;
        }
        Threads.despiteInterrupt(completion::run);
    }

    private void fail(Throwable failure) {
        outcome.completeExceptionally(failure);
        shared.completeExceptionally(failure);
    }

    private void awaitEnd() {
        boolean interrupted = false;
        // A listener, or a callback of the future, may call this on a thread of the run's, which cannot wait for
        // itself.
        for (boolean ended = worker.isCurrent() || execution.isInListener(); !ended; ) {
            try {
                ended = worker.await(WAIT_STEP);
            } catch (InterruptedException e) {
                interrupted = true;
                cancel();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
