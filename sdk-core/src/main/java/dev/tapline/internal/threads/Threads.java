package dev.tapline.internal.threads;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.TaplineException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Makes Tapline's threads, and keeps a thread's interrupt from being lost or from breaking a clean-up. */
public final class Threads {
    /** A wait that an interrupt ends. */
    @FunctionalInterface
    public interface Wait {
        void run() throws InterruptedException;
    }

    private Threads() {}

    /** Returns a thread that does not keep the JVM alive, not yet started. */
    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Waits, and turns an interrupt into a {@link CancellationException}. */
    public static void await(Wait wait) {
        try {
            wait.run();
        } catch (InterruptedException e) {
            throw cancelled();
        }
    }

    /** Returns another thread's result, or throws its failure. */
    public static <T> T resultOf(Future<T> work) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            throw cancelled();
        } catch (ExecutionException e) {
            throw unchecked(requireNonNull(e.getCause()));
        }
    }

    /** Runs work that must happen after an interrupt too. The interrupt is kept, as is one that ends the work. */
    public static void despiteInterrupt(Wait work) {
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns what to throw for an {@link InterruptedException}, and sets the interrupt that catching it cleared. */
    public static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return cancellation();
    }

    /** Returns what a run throws when it is cancelled. */
    public static CancellationException cancellation() {
        return new CancellationException("The sync was cancelled");
    }

    /** Returns another thread's failure in a form that can be thrown. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException e ? e : new TaplineException(failure.toString(), failure);
    }
}
