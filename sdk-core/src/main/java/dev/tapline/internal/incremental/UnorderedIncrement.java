package dev.tapline.internal.incremental;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an {@link Increment} from one pass over rows in any order. Rows past the bookmark are sent as they come. Those
 * within its lookback and those without a key are held in memory until the end, and only then may a mark fall.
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
    private @Nullable Object highest;

    /** Takes an increment that nothing else will use. */
    public UnorderedIncrement(Increment<R> increment) {
        this.increment = increment;
        this.layout = increment.layout();
        this.bookmark = increment.window().map(Window::top).orElse(null);
        this.floor = increment
                .window()
                .map(window ->
                        Lookback.lower(window.floor(), increment.lookback().floor(window.top())))
                .orElse(null);
    }

    /** Takes the source's next row. */
    public void offer(R row) {
        Object key = layout.key(row);
        if (key.equals(RowLayout.NO_KEY)) {
            hold(row, withoutKey);
        } else if (bookmark == null || Values.compare(key, bookmark) > 0) {
            sendNew(key, row);
        } else if (floor != null && Values.compare(key, floor) >= 0) {
            hold(row, inLookback);
        }
    }

    /** Sends those of the held rows that the destination lacks. */
    public Result finish() {
        inLookback.sort(Comparator.comparing(layout::key, Values::compare));
        increment.lookBack(
                Optional.ofNullable(highest),
                (from, to, rows) -> inLookback.stream()
                        .filter(row -> Values.compare(layout.key(row), from) >= 0)
                        .forEach(rows));
        Json nulls = increment.sendWithoutKey(withoutKey::forEach);
        waiting.forEach(increment.sink());
        while (!newest.isEmpty()) {
            Entry entry = newest.remove();
            increment.remember(entry.key(), entry.digest());
        }
        return new Result(increment.finish(), nulls);
    }

    private void hold(R row, List<R> held) {
        held.add(row);
        if (increment.isUpserted()) {
            identitiesHeld.add(layout.identity(row));
        }
    }

    private void sendNew(Object key, R row) {
        highest = highest == null ? key : Lookback.higher(highest, key);
        Object nextFloor = increment.lookback().floor(highest);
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
