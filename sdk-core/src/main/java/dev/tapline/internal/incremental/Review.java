package dev.tapline.internal.incremental;

import dev.tapline.data.internal.Values;
import dev.tapline.spi.Output;
import java.util.stream.LongStream;

/**
 * Compares the rows that a window covers now with those that it remembers. Each row goes to {@link #survey} and then, in
 * a second pass if anything has changed, to {@link #judge}. The digests are over the window's own columns.
 */
final class Review {
    /** What is to be done with a row, and whether the destination will know it again. */
    enum Verdict {
        SEND,
        KEEP_MATCHED,
        KEEP_UNMATCHED
    }

    private final Window before;
    private final boolean upserted;
    private final boolean stillMatched;
    private final boolean comparable;
    private final Counter copiesBefore;
    private final Counter unmatchedBefore;
    private final Counter rowsOfKeyBefore;
    private final Counter copiesSurveyed;
    private final Counter copiesJudged;
    private final Counter rowsOfKey;
    private long count;
    private long sum;

    /** The rows are not comparable if a column that the window's digests cover is no longer read. */
    Review(Window before, String matchedBy, boolean comparable) {
        this.before = before;
        this.upserted = matchedBy.equals(Output.BY_KEY);
        this.stillMatched = upserted || (comparable && !matchedBy.isEmpty() && matchedBy.equals(before.matchedBy()));
        this.comparable = comparable;
        this.copiesBefore = Counter.of(
                LongStream.concat(before.matched().digests(), before.unmatched().digests()));
        this.unmatchedBefore = stillMatched ? Counter.of(before.unmatched().digests()) : copiesBefore;
        this.rowsOfKeyBefore = Counter.of(LongStream.concat(
                before.matched().keyHashes(), before.unmatched().keyHashes()));
        this.copiesSurveyed = copiesBefore.zeroed();
        this.copiesJudged = copiesBefore.zeroed();
        this.rowsOfKey = rowsOfKeyBefore.zeroed();
    }

    /** Counts a row, and returns the verdict that holds if the window turns out to be unchanged. */
    Verdict survey(Object key, long digest) {
        count++;
        sum += digest;
        copiesSurveyed.add(digest);
        if (before.isExact()) {
            rowsOfKey.add(RowLayout.hash(key));
        }
        return stillMatched && !isUnmatched(digest, copiesSurveyed) ? Verdict.KEEP_MATCHED : Verdict.KEEP_UNMATCHED;
    }

    boolean hasNothingToSend() {
        return count == 0 || (count == before.count() && (comparable ? sum == before.sum() : isBlind()));
    }

    /** Says whether the rows that must be sent can be told from those that must not. */
    boolean canJudge() {
        return stillMatched || (before.isExact() && (comparable || rowsOfKey.isWithin(rowsOfKeyBefore)));
    }

    Verdict judge(Object key, long digest) {
        if (before.count() == 0) {
            return Verdict.SEND;
        } else if (!comparable) {
            return upserted || rowsOfKeyBefore.get(RowLayout.hash(key)) == 0 ? Verdict.SEND : Verdict.KEEP_UNMATCHED;
        }
        copiesJudged.add(digest);
        int known = copiesBefore.get(digest);
        if (isUnmatched(digest, copiesJudged)) {
            return Verdict.KEEP_UNMATCHED;
        } else if (isUpdatedInPlace(key)) {
            return known > 0 && copiesJudged.get(digest) <= known ? Verdict.KEEP_MATCHED : Verdict.KEEP_UNMATCHED;
        }
        // A table adds only the copies that it lacks, so the matched ones go again with a new one.
        return known > 0 && copiesSurveyed.get(digest) <= known ? Verdict.KEEP_MATCHED : Verdict.SEND;
    }

    /** The first copies of a row stand for the unmatched ones. */
    private boolean isUnmatched(long digest, Counter copiesSoFar) {
        int unmatched = unmatchedBefore.get(digest);
        return unmatched > 0 && copiesSoFar.get(digest) <= unmatched;
    }

    /** Without an upsert, sending such a row would leave both its forms in the destination. */
    private boolean isUpdatedInPlace(Object key) {
        if (upserted || !before.isExact() || Values.compare(key, before.top()) == 0) {
            return false;
        }
        int hash = RowLayout.hash(key);
        return rowsOfKeyBefore.get(hash) > 0 && rowsOfKey.get(hash) == rowsOfKeyBefore.get(hash);
    }

    /** Says whether the number of rows is all that there is to go by. */
    private boolean isBlind() {
        return !upserted && !before.isExact();
    }
}
