package dev.tapline.internal.incremental;

import dev.tapline.data.ConfigException;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import dev.tapline.internal.incremental.Increment.RangeScan;
import dev.tapline.internal.incremental.Review.Verdict;
import dev.tapline.spi.Output;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Reads a window's rows again, sends those that the destination lacks, and starts the next window with them all. */
final class CatchUp<R> {
    private final RowLayout<R> layout;
    private final String matchedBy;
    private final Window before;
    private final boolean comparable;
    private final ToLongFunction<R> earlierDigest;
    private final Predicate<R> sentEarlier;
    private final Consumer<R> send;
    private final Set<Long> identitiesSent = new HashSet<>();
    private boolean mustSend;

    CatchUp(RowLayout<R> layout, String matchedBy, Window before, Predicate<R> sentEarlier, Consumer<R> send) {
        this.layout = layout;
        this.matchedBy = matchedBy;
        this.before = before;
        this.comparable = layout.schema().names().containsAll(before.columns());
        this.earlierDigest =
                comparable && before.count() > 0 ? layout.digestOf(before.columns(), before.withScale()) : row -> 0;
        this.sentEarlier = sentEarlier;
        this.send = send;
    }

    /**
     * Returns the next window so far. It takes one scan if nothing has changed or nothing is remembered, and else two.
     *
     * @param sendFrom rows below both this and the window's floor are taken as sent
     * @param nextFloor the next window's floor
     */
    <X extends Exception> WindowWriter run(Object sendFrom, Object nextFloor, RangeScan<R, X> scan) throws X {
        Object from = Lookback.lower(nextFloor, Lookback.lower(sendFrom, before.floor()));
        Review review = new Review(before, matchedBy, comparable);
        if (before.count() != 0) {
            WindowWriter unchanged = new WindowWriter(layout.selected(), matchedBy, nextFloor);
            scan.read(from, before.top(), row -> survey(row, review, sendFrom, unchanged));
            if (review.hasNothingToSend() && !mustSend) {
                return unchanged;
            } else if (!review.canJudge()) {
                Window exact = recover(scan).orElseThrow(this::cannotTell);
                return new CatchUp<>(layout, matchedBy, exact, sentEarlier, send).run(sendFrom, nextFloor, scan);
            }
        }
        WindowWriter next = new WindowWriter(layout.selected(), matchedBy, nextFloor);
        scan.read(from, before.top(), row -> judge(row, review, sendFrom, next));
        return next;
    }

    private void survey(R row, Review review, Object sendFrom, WindowWriter next) {
        Object key = layout.key(row);
        long digest = layout.digest(row);
        Verdict verdict = isCovered(key) ? review.survey(key, asBefore(row, digest)) : uncovered(key, sendFrom);
        mustSend |= verdict == Verdict.SEND;
        next.add(key, digest, verdict == Verdict.KEEP_MATCHED);
    }

    private void judge(R row, Review review, Object sendFrom, WindowWriter next) {
        Object key = layout.key(row);
        long digest = layout.digest(row);
        Verdict verdict = isCovered(key) ? review.judge(key, asBefore(row, digest)) : uncovered(key, sendFrom);
        if (verdict == Verdict.SEND && sentEarlier.test(row)) {
            verdict = Verdict.KEEP_UNMATCHED;
        }
        if (matchedBy.equals(Output.BY_KEY) ? mustUpsert(row, verdict) : verdict == Verdict.SEND) {
            send.accept(row);
        }
        next.add(key, digest, verdict != Verdict.KEEP_UNMATCHED);
    }

    /** A late row must not overwrite a newer one with its primary key, so that one follows it again. */
    private boolean mustUpsert(R row, Verdict verdict) {
        if (identitiesSent.size() > Window.USUAL_ENTRIES) {
            return true;
        } else if (verdict == Verdict.SEND) {
            identitiesSent.add(layout.identity(row));
            return true;
        }
        return !identitiesSent.isEmpty() && identitiesSent.contains(layout.identity(row));
    }

    private boolean isCovered(Object key) {
        return Values.compare(key, before.floor()) >= 0;
    }

    private static Verdict uncovered(Object key, Object sendFrom) {
        return Values.compare(key, sendFrom) >= 0 ? Verdict.SEND : Verdict.KEEP_UNMATCHED;
    }

    private long asBefore(R row, long digest) {
        return !before.withScale() && before.columns().equals(layout.selected())
                ? digest
                : earlierDigest.applyAsLong(row);
    }

    /** A source that has only grown often gives its older rows first, which their sum then proves. */
    private <X extends Exception> Optional<Window> recover(RangeScan<R, X> scan) throws X {
        if (!comparable || before.count() > Window.MOST_ENTRIES) {
            return Optional.empty();
        }
        List<Entry> first = new ArrayList<>();
        scan.read(before.floor(), before.top(), row -> {
            if (first.size() < before.count()) {
                first.add(new Entry(layout.key(row), earlierDigest.applyAsLong(row)));
            }
        });
        return before.withEntries(first);
    }

    private ConfigException cannotTell() {
        boolean nulls = before.top().equals(RowLayout.NO_KEY);
        String reason = !comparable
                ? "a column that they were known by is no longer read"
                : before.count() > Window.MOST_ENTRIES
                        ? "the state can list only " + Window.MOST_ENTRIES + " of them"
                        : "the state has only their number and a checksum";
        return new ConfigException("Cannot tell which rows of stream " + layout.schema().stream() + " are new: those "
                + (nulls ? "without a replication key" : "at or just below its bookmark") + " have changed, " + reason
                + ", and the destination would not know them again. Replace the stream's rows with Sync.rebuild"
                + " (--rebuild), or remove \"" + (nulls ? Increment.NULLS : Increment.WINDOW)
                + "\" from its bookmark to send " + (nulls ? "all those rows" : "all the rows at the bookmark")
                + " again, which repeats some.");
    }
}
