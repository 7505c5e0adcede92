package dev.tapline.internal.engine;

import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes segments from the reading threads as they finish, and hands them to the coordinator in plan order. */
final class SegmentQueue {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final int end;
    private final Map<Integer, Queue<Segment>> bySplit = new HashMap<>();
    private @Nullable Throwable failure;
    private int head;

    /** Takes the segments of the splits from {@code first} to before {@code end}. */
    SegmentQueue(int first, int end) {
        this.head = first;
        this.end = end;
    }

    synchronized void add(Segment segment) {
        bySplit.computeIfAbsent(segment.split(), split -> new ArrayDeque<>()).add(segment);
        notifyAll();
    }

    synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    /** Returns the first split that has not been handed over in full. */
    synchronized int head() {
        return head;
    }

    synchronized boolean isDrained() {
        return head == end;
    }

    /** Hands over every segment in plan order, or throws a reader's failure. */
    void drain(Consumer<Segment> segments) {
        while (!isDrained()) {
            next(PATIENCE).ifPresent(segments);
        }
    }

    /** Returns the next segment in plan order, or nothing if it takes too long, or throws a reader's failure. */
    synchronized Optional<Segment> next(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!Thread.currentThread().isInterrupted()) {
            if (failure != null) {
                throw Threads.unchecked(failure);
            }
            Queue<Segment> waiting = bySplit.get(head);
            if (waiting != null && !waiting.isEmpty()) {
                Segment segment = waiting.remove();
                if (segment.last()) {
                    bySplit.remove(head++);
                }
                return Optional.of(segment);
            }
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return Optional.empty();
            }
            Threads.await(() -> TimeUnit.NANOSECONDS.timedWait(this, left));
        }
        throw Threads.cancellation();
    }
}
