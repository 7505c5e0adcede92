package dev.tapline.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The CPU time that a virtual machine's host has given to others, which Linux counts. Elsewhere it reads as none. */
record StolenTime(long stolen, long total) {
    private static final Path STATISTICS = Path.of("/proc/stat");
    private static final int STEAL_FIELD = 8;

    static StolenTime now() {
        if (!Files.exists(STATISTICS)) {
            return new StolenTime(0, 0);
        }
        long[] ticks = Stream.of(
                        Uncheck.get(() -> Files.readAllLines(STATISTICS)).get(0).split(" +", -1))
                .skip(1)
                .limit(STEAL_FIELD)
                .mapToLong(Long::parseLong)
                .toArray();
        return new StolenTime(ticks[STEAL_FIELD - 1], LongStream.of(ticks).sum());
    }

    /** Returns the share of all time since this reading that was stolen. */
    double shareSince() {
        StolenTime now = now();
        return (double) (now.stolen - stolen) / Math.max(1, now.total - total);
    }
}
