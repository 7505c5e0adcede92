package dev.tapline.jdbc.internal;

import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Ends the statement of a thread that is interrupted, which a read from a socket does not notice. */
final class InterruptWatch implements AutoCloseable {
    private static final long PERIOD_MILLIS = 100;
    private static final int PERIODS_BEFORE_ABORT = 30;

    private final Thread worker = Thread.currentThread();
    private final Session session;
    private final Future<?> checks;
    private int periodsInterrupted;
    private boolean ended;

    /** Watches the calling thread, unless it is interrupted already, and so is clearing up. */
    InterruptWatch(Session session, ScheduledThreadPoolExecutor timer) {
        this.session = session;
        this.ended = worker.isInterrupted();
        this.checks = timer.scheduleWithFixedDelay(this::check, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized void check() {
        if (ended || !worker.isInterrupted()) {
            return;
        }
        try {
            if (++periodsInterrupted < PERIODS_BEFORE_ABORT) {
                session.cancel();
            } else {
                session.abort();
            }
        } catch (SQLException gone) {
            // The statement or its connection has just ended, which is what was wanted.
        }
    }

    @Override
    public synchronized void close() {
        ended = true;
        checks.cancel(false);
    }
}
