package dev.tapline.internal.engine.commit;

import dev.tapline.data.TransientException;
import dev.tapline.internal.engine.progress.Meter;
import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.retry.RetryPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the retry policy so that a fault which an inner step gave up on is not retried by an outer one. */
public final class Retrier {
    private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);

    /** Carries a transient error whose attempts are used up. */
    public static final class Exhausted extends RuntimeException {
        private final TransientException fault;

        Exhausted(TransientException fault) {
            super(fault.getMessage(), fault);
            this.fault = fault;
        }

        public TransientException fault() {
            return fault;
        }
    }

    private final RetryPolicy policy;
    private final RunStatistics statistics;

    public Retrier(RetryPolicy policy, RunStatistics statistics) {
        this.policy = policy;
        this.statistics = statistics;
    }

    public RunStatistics statistics() {
        return statistics;
    }

    public <T> T call(Supplier<T> work) {
        try {
            return policy.call(work, fault -> {
                LOG.warn("Retrying after a transient error: {}", fault.getMessage());
                statistics.retried(fault);
            });
        } catch (TransientException e) {
            throw new Exhausted(e);
        }
    }

    /** Calls as {@link #call} does, and puts the time down to the tap. */
    public <T> T askTap(Supplier<T> work) {
        return statistics.meter().timed(Meter.Side.TAP, () -> call(work));
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** Runs work as {@link #run} does, except that an attempt which has got further starts the count of attempts anew. */
    public void runWhileProgressing(Runnable work, Supplier<?> progress) {
        // The fault that ended such an attempt, which the next round of attempts takes for its first.
        Deque<TransientException> carried = new ArrayDeque<>();
        do {
            run(() -> {
                if (!carried.isEmpty()) {
                    throw carried.remove();
                }
                Object before = progress.get();
                try {
                    work.run();
                } catch (TransientException e) {
                    if (progress.get().equals(before)) {
                        throw e;
                    }
                    carried.add(e);
                }
            });
        } while (!carried.isEmpty());
    }
}
