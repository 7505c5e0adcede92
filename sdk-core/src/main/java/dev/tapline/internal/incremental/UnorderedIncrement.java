package dev.tapline.internal.incremental;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an {@link Increment} from one pass over rows in any order. Rows past the bookmark are sent as they come. Those
 * within its lookback and those without a key are held in memory until the end, and only then may a mark fall,
 * unless the source is known to be sorted.
 *
 * @param <R> the tap's own form of a row
 */
public final class UnorderedIncrement<R> {
    /**
     * What the bookmark is to hold.
     *
     * @param nulls the member {@link Increment#NULLS}, or JSON's null
     */
    public record Result(Optional<Increment.Position> position, Json nulls) {}

    /** A checkpoint goes through the whole window, so between two come at least an eighth as many rows. */
    private static final int WINDOW_ROWS_A_NEW_ROW = 8;

    private final Increment<R> increment;
    private final RowLayout<R> layout;
    private final @Nullable Object bookmark;
    private final @Nullable Object floor;
    private final List<R> inLookback = new ArrayList<>();
    private final List<R> withoutKey = new ArrayList<>();
    // An upsert keeps the last row of a primary key, so a new row waits behind a held one that shares its key.
    private final Set<Long> identitiesHeld = new HashSet<>();
    private final List<R> waiting = new ArrayList<>();
    private final Queue<Entry> newest = new PriorityQueue<>(Comparator.comparing(Entry::key, Values::compare));
    private final Optional<ReadClock> clock;
    private @Nullable Object highest;
    /** The highest key that the source had reached when the read began. The next lookback is measured from it. */
    private @Nullable Object settled;

    private @Nullable Object previous;
    private boolean inOrder = true;
    private boolean checkpointed;
    private long sinceCheckpoint;

    /** Takes an increment that nothing else will use, and a clock if the source changes while it is read. */
    public UnorderedIncrement(Increment<R> increment, Optional<ReadClock> clock) {
        this.clock = clock;
        this.increment = increment;
        this.layout = increment.layout();
        this.bookmark = increment.window().map(Window::top).orElse(null);
        this.settled = bookmark;
        this.floor = increment
                .window()
                .map(window ->
                        Lookback.lower(window.floor(), increment.lookback().floor(window.top())))
                .orElse(null);
    }

    /** Returns the lowest key that is wanted, or nothing if all are. */
    public Optional<Object> floor() {
        return Optional.ofNullable(floor);
    }

    /** Says whether no row so far has had a lower key than the one before it. */
    public boolean isInOrder() {
        return inOrder;
    }

    boolean isHighest(R row) {
        Object key = layout.key(row);
        return highest != null && !key.equals(RowLayout.NO_KEY) && Values.compare(key, highest) > 0;
    }

    /** Takes the source's next row. */
    public void offer(R row) {
        Object key = layout.key(row);
        if (key.equals(RowLayout.NO_KEY)) {
            hold(row, withoutKey);
            return;
        }
        inOrder &= previous == null || Values.compare(previous, key) <= 0;
        previous = key;
        if (bookmark == null || Values.compare(key, bookmark) > 0) {
            sendNew(key, row);
        } else if (floor != null && Values.compare(key, floor) >= 0) {
            hold(row, inLookback);
        }
    }

    /**
     * For a source that is known to be sorted: sends those of the held rows that the destination lacks, and returns what
     * the bookmark is to hold if no more rows were read. Returns nothing if too few new rows have come.
     */
    public Optional<Result> checkpoint() {
        Object top = highest;
        // A table that counts copies must get them together, and a row without a key may have one on any later page.
        if (top == null
                || (increment.isCounted() && !withoutKey.isEmpty())
                || sinceCheckpoint * WINDOW_ROWS_A_NEW_ROW < inLookback.size() + withoutKey.size() + newest.size()) {
            return Optional.empty();
        } else if (!checkpointed) {
            // The held rows are judged again each time.
            Set<R> sent = Collections.newSetFromMap(new IdentityHashMap<>());
            increment.passOver(row -> !sent.add(row));
            checkpointed = true;
        }
        sinceCheckpoint = 0;
        Json nulls = sendHeld();
        return Optional.of(
                new Result(Optional.of(increment.before(top)), withoutKey.isEmpty() ? increment.nullsBefore() : nulls));
    }

    /** Sends those of the held rows that the destination lacks. */
    public Result finish() {
        Json nulls = sendHeld();
        return new Result(increment.finish(), nulls);
    }

    private Json sendHeld() {
        inLookback.sort(Comparator.comparing(layout::key, Values::compare));
        increment.lookBack(
                Optional.ofNullable(settled),
                (from, to, rows) -> inLookback.stream()
                        .filter(row -> Values.compare(layout.key(row), from) >= 0)
                        .forEach(rows));
        Json nulls = increment.sendWithoutKey(withoutKey::forEach);
        waiting.forEach(increment.sink());
        waiting.clear();
        newest.stream()
                .sorted(Comparator.comparing(Entry::key, Values::compare))
                .forEach(entry -> increment.remember(entry.key(), entry.digest()));
        return nulls;
    }

    private void hold(R row, List<R> held) {
        held.add(row);
        if (increment.isUpserted()) {
            identitiesHeld.add(layout.identity(row));
        }
    }

    private void sendNew(Object key, R row) {
        sinceCheckpoint++;
        highest = highest == null ? key : Lookback.higher(highest, key);
        Object reached = clock.isPresent() ? clock.get().atStart(key) : key;
        settled = settled == null ? reached : Lookback.higher(settled, reached);
        Object nextFloor = increment.lookback().floor(settled);
        if (Values.compare(key, nextFloor) >= 0) {
            newest.add(new Entry(key, layout.digest(row)));
        }
        while (Values.compare(newest.element().key(), nextFloor) < 0) {
            newest.remove();
        }
        if (!identitiesHeld.isEmpty() && identitiesHeld.contains(layout.identity(row))) {
            waiting.add(row);
        } else {
            increment.sink().accept(row);
        }
    }
}
