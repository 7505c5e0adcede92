package dev.tapline.internal.incremental;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts each of a fixed set of numbers, and ignores any other. A map would take several times the memory. */
final class Counter {
    private final long[] sorted;
    private final int[] counts;

    private Counter(long[] sorted) {
        this.sorted = sorted;
        this.counts = new int[sorted.length];
    }

    static Counter of(LongStream numbers) {
        Counter counter = new Counter(numbers.sorted().toArray());
        Arrays.stream(counter.sorted).forEach(counter::add);
        return counter;
    }

    /** Returns a counter of the same numbers, at zero. */
    Counter zeroed() {
        return new Counter(sorted);
    }

    int get(long number) {
        int place = Arrays.binarySearch(sorted, number);
        return place < 0 ? 0 : counts[place];
    }

    void add(long number) {
        int place = Arrays.binarySearch(sorted, number);
        if (place >= 0) {
            counts[place]++;
        }
    }

    /** Says whether no count is above the other counter's. */
    boolean isWithin(Counter other) {
        return IntStream.range(0, sorted.length).allMatch(place -> counts[place] <= other.get(sorted[place]));
    }
}
