package dev.tapline.parquet.internal;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the open row groups of all the JVM's writers to a share of its heap, by ending the largest early. A thread ends only
 * those that it has filled, so that a run's failure or cancellation stays its own.
 */
final class WriterMemory {
    static final WriterMemory SHARED = new WriterMemory(Runtime.getRuntime().maxMemory() / 4);

    interface Holder {
        void endRowGroup() throws IOException;
    }

    private record Held(Thread thread, long bytes) {}

    private final long budget;
    private final Map<Holder, Held> holders = new HashMap<>();
    private final Map<Thread, Long> byThread = new HashMap<>();

    WriterMemory(long budget) {
        this.budget = budget;
    }

    /** Notes what a writer holds now, and brings this thread's writers back within their share. */
    void update(Holder holder, long bytes) throws IOException {
        put(holder, bytes);
        for (Optional<Holder> largest = takeLargestIfOver(); largest.isPresent(); largest = takeLargestIfOver()) {
            largest.get().endRowGroup();
        }
    }

    synchronized void remove(Holder holder) {
        Held held = holders.remove(holder);
        if (held != null) {
            add(held.thread(), -held.bytes());
        }
    }

    /** Returns how much a writer may keep for its footer. */
    synchronized long footerShare() {
        return budget / 2 / Math.max(1, holders.size());
    }

    private synchronized void put(Holder holder, long bytes) {
        remove(holder);
        holders.put(holder, new Held(Thread.currentThread(), bytes));
        add(Thread.currentThread(), bytes);
    }

    private void add(Thread thread, long bytes) {
        byThread.merge(thread, bytes, Long::sum);
        byThread.remove(thread, 0L);
    }

    private synchronized Optional<Holder> takeLargestIfOver() {
        Thread thread = Thread.currentThread();
        if (byThread.getOrDefault(thread, 0L) * byThread.size() <= budget) {
            return Optional.empty();
        }
        Optional<Holder> largest = holders.entrySet().stream()
                .filter(held -> held.getValue().thread().equals(thread))
                .max(Comparator.comparingLong(held -> held.getValue().bytes()))
                .map(Map.Entry::getKey);
        largest.ifPresent(holder -> put(holder, 0));
        return largest;
    }
}
