package dev.tapline.internal.engine;

import dev.tapline.internal.engine.job.Job;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.DividingTap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A plan in which no split is far more than one thread's share, as far as the tap can divide them.
 *
 * @param unfinished the positions of the splits whose work the next one continues
 */
record Division(List<Split> splits, BitSet unfinished) {
    static Division none(List<Split> plan) {
        return new Division(plan, new BitSet());
    }

    static Division of(List<Split> plan, Job job, Streams streams) {
        if (!(job.tap() instanceof DividingTap tap)) {
            return none(plan);
        }
        long share = job.host().cluster().isPresent()
                ? DividingTap.ANY_SHARE
                : plan.stream().mapToLong(Split::weight).sum() / job.host().parallelism() + 1;
        Division division = none(new ArrayList<>());
        for (Split split : plan) {
            int first = division.splits.size();
            // The digest by which a recovered load is known must not depend on the number of threads.
            division.splits.addAll(
                    streams.repeatsAfterRecovery(split.stream()) ? List.of(split) : tap.divide(split, share));
            division.unfinished.set(first, division.splits.size() - 1);
        }
        return division;
    }
}
