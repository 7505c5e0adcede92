package dev.tapline.internal.incremental;

import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import dev.tapline.spi.Output;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Makes the next {@link Window} of rows that come in the order of their replication key, and keeps it small: by summing
 * up the matched rows, or else by raising the floor.
 */
final class WindowWriter {
    private final List<String> columns;
    private final String matchedBy;
    private final Deque<Entry> matched = new ArrayDeque<>();
    private final Deque<Entry> unmatched = new ArrayDeque<>();
    private Object floor;
    private Object last;
    private long count;
    private long sum;
    private boolean summed;
    private boolean overflowed;
    private boolean narrowed;

    WindowWriter(List<String> columns, String matchedBy, Object floor) {
        this.columns = columns;
        this.matchedBy = matchedBy;
        this.floor = floor;
        this.last = floor;
    }

    boolean covers(Object key) {
        return Values.compare(key, floor) >= 0;
    }

    boolean isNarrowed() {
        return narrowed;
    }

    /** Takes a row that has been sent, and says whether that was under this run's way of matching repeats. */
    void add(Object key, long digest, boolean sentAlike) {
        if (!covers(key)) {
            return;
        }
        moveTo(key);
        count++;
        sum += digest;
        boolean isMatched = matchedBy.equals(Output.BY_KEY) || (sentAlike && !matchedBy.isEmpty());
        if (!overflowed && !(summed && isMatched)) {
            (isMatched ? matched : unmatched).add(new Entry(last, digest));
            trim();
        }
    }

    /** Returns the window of a bookmark that is at or above every row so far. No lower row may follow. */
    Window upTo(Object top) {
        if (!covers(top)) {
            return Window.empty(top);
        }
        moveTo(top);
        String way = overflowed ? "" : matchedBy;
        return new Window(floor, top, columns, false, way, count, sum, Entries.of(matched), Entries.of(unmatched));
    }

    private void moveTo(Object key) {
        if (Values.compare(key, last) != 0) {
            last = key;
            if (overflowed) {
                overflowed = false;
                summed = false;
                count = 0;
                sum = 0;
                raiseFloor(key);
            }
            trim();
        }
    }

    private void trim() {
        // A sum cannot be taken apart, so the floor stays once there is one.
        while (!summed
                && unmatched.size() > Window.USUAL_ENTRIES
                && Values.compare(unmatched.getFirst().key(), last) < 0) {
            Object lowest = unmatched.getFirst().key();
            dropUpTo(lowest, unmatched);
            dropUpTo(lowest, matched);
            raiseFloor(Lookback.lower(firstKey(unmatched), firstKey(matched)));
        }
        if (!matched.isEmpty() && matched.size() + unmatched.size() > Window.USUAL_ENTRIES) {
            matched.clear();
            summed = true;
        }
        if (unmatched.size() > Window.MOST_ENTRIES) {
            unmatched.clear();
            overflowed = true;
        }
    }

    private void dropUpTo(Object key, Deque<Entry> entries) {
        while (!entries.isEmpty() && Values.compare(entries.getFirst().key(), key) <= 0) {
            count--;
            sum -= entries.removeFirst().digest();
        }
    }

    private Object firstKey(Deque<Entry> entries) {
        return entries.isEmpty() ? last : entries.getFirst().key();
    }

    private void raiseFloor(Object key) {
        floor = key;
        narrowed = true;
    }
}
