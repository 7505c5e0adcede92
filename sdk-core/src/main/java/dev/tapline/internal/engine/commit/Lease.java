package dev.tapline.internal.engine.commit;

import dev.tapline.internal.engine.progress.RunStatistics;
import dev.tapline.internal.threads.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps a run's claim on its state alive, and gives it up at the end. Safety rests on the journal, not on this. */
public final class Lease implements AutoCloseable {
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(30);
    private static final int RENEWALS_A_TERM = 3;

    private final Journal journal;
    private final RunStatistics statistics;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Worker heartbeat;

    public Lease(Journal journal, Duration term) {
        this.journal = journal;
        this.statistics = journal.retrier().statistics();
        this.heartbeat = new Worker("tapline-lease", () -> renewEvery(term.dividedBy(RENEWALS_A_TERM)));
        heartbeat.start(Optional.empty());
    }

    private void renewEvery(Duration interval) {
        // The journal throws a failure again at the run's next save.
        statistics.cleanUp("Could not renew the lease", () -> {
            while (!closed.await(interval.toNanos(), TimeUnit.NANOSECONDS)) {
                journal.renewLease();
            }
        });
    }

    @Override
    public void close() {
        closed.countDown();
        heartbeat.awaitUninterruptibly(STOP_DEADLINE);
        statistics.cleanUp("Could not give up the lease, so other runs skip until it expires", journal::endLease);
    }
}
