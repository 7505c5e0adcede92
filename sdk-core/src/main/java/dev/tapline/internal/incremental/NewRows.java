package dev.tapline.internal.incremental;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks, in one pass over rows in any order, those that are new since a bookmark, and makes the next bookmark. Rows past
 * the bookmark are sent as they come. Those within its lookback and those without a key are held in memory until the
 * end, and only then may a mark fall, unless the source is known to be sorted.
 */
public final class NewRows {
    private static final String KEY = "replication_key";
    private static final String VALUE = "replication_key_value";
    private static final int LISTED_DIGEST_LENGTH = 24;
    /** A checkpoint goes through the whole window, so between two come at least an eighth as many rows. */
    private static final int WINDOW_ROWS_A_NEW_ROW = 8;

    private final Increment<Row> increment;
    private final RowLayout<Row> layout;
    private final Lookback lookback;
    private final Consumer<Row> send;
    private final @Nullable Object bookmark;
    private final @Nullable Object floor;
    private final List<Row> inLookback = new ArrayList<>();
    private final List<Row> withoutKey = new ArrayList<>();
    // An upsert keeps the last row of a primary key, so a new row waits behind a held one that shares its key.
    private final Set<Long> identitiesHeld = new HashSet<>();
    private final List<Row> waiting = new ArrayList<>();
    private final Queue<Entry> newest = new PriorityQueue<>(Comparator.comparing(Entry::key, Values::compare));
    private final Optional<ReadClock> clock;
    private @Nullable Object highest;
    /** The highest key that the source had reached when the read began. The next lookback is measured from it. */
    private @Nullable Object settled;

    private @Nullable Object previous;
    private boolean inOrder = true;
    private boolean checkpointed;
    private long sinceCheckpoint;

    /** Takes what {@link #work} made. */
    public NewRows(Schema schema, Json.Obj work, Output out, Consumer<Row> send) {
        this(schema, work, out, send, Optional.empty());
    }

    /** The clock is for a web API, which changes while it is read, and often gives its times as numbers. */
    public NewRows(Schema schema, Json.Obj work, Output out, Consumer<Row> send, Optional<ReadClock> clock) {
        String column = work.get("key").asText();
        Column key = schema.column(column);
        Json.Obj saved = work.objectAt("from");
        Json.Obj from = saved.textAt(KEY).orElse(column).equals(column) ? saved : Json.object();
        Set<String> excluded = Set.copyOf(work.get("excluded").asTexts());
        List<String> selected =
                schema.names().stream().filter(name -> !excluded.contains(name)).toList();
        Optional<Json> distance = work.find(Lookback.SETTING);
        Lookback asked = Lookback.of(key, distance);
        this.clock = clock;
        this.send = send;
        this.lookback = clock.isPresent() && distance.isEmpty() ? asked.orDefaultTime() : asked;
        this.layout = new RowLayout<>(schema, selected, column, Row::get);
        this.bookmark = from.find(VALUE).map(value -> typed(key, value)).orElse(null);
        this.settled = bookmark;
        this.increment = new Increment<>(layout, lookback, Optional.ofNullable(bookmark), from, out, send);
        this.floor = increment
                .window()
                .map(window -> Lookback.lower(window.floor(), lookback.floor(window.top())))
                .orElse(null);
        increment.passOver(listedIn(from));
    }

    /** Returns an incremental stream's replication key, or throws a {@link ConfigException} if it has none. */
    public static String replicationKey(CatalogStream stream) {
        return stream.replicationKey()
                .orElseThrow(() -> new ConfigException("Stream " + stream.name()
                        + " needs a replication key. Select it with incremental(\"column\")."));
    }

    /** Describes the read of an incremental stream, for its split. */
    public static Json.Obj work(CatalogStream stream, String key, Json.Obj bookmark) {
        return Json.object()
                .with("id", stream.id())
                .with("key", key)
                .with(
                        "excluded",
                        stream.schema().names().stream()
                                .filter(name -> !stream.isSelected(name))
                                .toList())
                .with(Lookback.SETTING, stream.metadata(Lookback.SETTING).orElse(null))
                .with("from", bookmark);
    }

    /** Returns the lowest key that is wanted, or nothing if all are. */
    public Optional<Object> floor() {
        return Optional.ofNullable(floor);
    }

    /** Says whether no row so far has had a lower key than the one before it. */
    public boolean isInOrder() {
        return inOrder;
    }

    /** Says whether a row's key is above all so far, so that a checkpoint just before it parts no equal rows. */
    public boolean isHighest(Row row) {
        Object key = layout.key(row);
        return highest != null && !key.equals(RowLayout.NO_KEY) && Values.compare(key, highest) > 0;
    }

    /** Takes the source's next row. */
    public void offer(Row row) {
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
    public Optional<Json.Obj> checkpoint() {
        Object top = highest;
        // A table that counts copies must get them together, and a row without a key may have one on any later page.
        if (top == null
                || (increment.isCounted() && !withoutKey.isEmpty())
                || sinceCheckpoint * WINDOW_ROWS_A_NEW_ROW < inLookback.size() + withoutKey.size() + newest.size()) {
            return Optional.empty();
        } else if (!checkpointed) {
            // The held rows are judged again each time.
            Set<Row> sent = Collections.newSetFromMap(new IdentityHashMap<>());
            increment.passOver(row -> !sent.add(row));
            checkpointed = true;
        }
        sinceCheckpoint = 0;
        Json nulls = sendHeld();
        return Optional.of(nextBookmark(
                Optional.of(increment.before(top)), withoutKey.isEmpty() ? increment.nullsBefore() : nulls));
    }

    /** Sends those of the held rows that the destination lacks, and returns the bookmark. */
    public Json.Obj finish() {
        Json nulls = sendHeld();
        return nextBookmark(increment.finish(), nulls);
    }

    private Json sendHeld() {
        inLookback.sort(Comparator.comparing(layout::key, Values::compare));
        increment.lookBack(
                Optional.ofNullable(settled),
                (from, to, rows) -> inLookback.stream()
                        .filter(row -> Values.compare(layout.key(row), from) >= 0)
                        .forEach(rows));
        Json nulls = increment.sendWithoutKey(withoutKey::forEach);
        waiting.forEach(send);
        waiting.clear();
        newest.stream()
                .sorted(Comparator.comparing(Entry::key, Values::compare))
                .forEach(entry -> increment.remember(entry.key(), entry.digest()));
        return nulls;
    }

    private void hold(Row row, List<Row> held) {
        held.add(row);
        if (increment.isUpserted()) {
            identitiesHeld.add(layout.identity(row));
        }
    }

    private void sendNew(Object key, Row row) {
        sinceCheckpoint++;
        highest = highest == null ? key : Lookback.higher(highest, key);
        Object reached = clock.isPresent() ? clock.get().atStart(key) : key;
        settled = settled == null ? reached : Lookback.higher(settled, reached);
        Object nextFloor = lookback.floor(settled);
        if (Values.compare(key, nextFloor) >= 0) {
            newest.add(new Entry(key, layout.digest(row)));
        }
        while (Values.compare(newest.element().key(), nextFloor) < 0) {
            newest.remove();
        }
        if (!identitiesHeld.isEmpty() && identitiesHeld.contains(layout.identity(row))) {
            waiting.add(row);
        } else {
            send.accept(row);
        }
    }

    private Json.Obj nextBookmark(Optional<Increment.Position> reached, Json nulls) {
        Map<String, Json> members =
                new LinkedHashMap<>(Map.of(KEY, Json.of(layout.keyColumn().name())));
        reached.ifPresent(position -> {
            members.put(VALUE, Values.json(position.value()));
            members.put(Increment.WINDOW, position.window());
        });
        members.put(Increment.NULLS, nulls);
        members.values().removeIf(Json.Null.class::isInstance);
        return new Json.Obj(members);
    }

    /** A bookmark in the first format lists a digest of the text of each row that ties or has no key. */
    private static Predicate<Row> listedIn(Json.Obj bookmark) {
        Map<String, Integer> left = new HashMap<>();
        Stream.concat(bookmark.listAt("ties").stream(), bookmark.listAt("nulls").stream())
                .forEach(digest -> left.merge(digest.asText(), 1, Integer::sum));
        return row ->
                !left.isEmpty() && left.merge(Digests.hex(LISTED_DIGEST_LENGTH, row.toString()), -1, Integer::sum) >= 0;
    }

    private static Object typed(Column key, Json value) {
        Object typed = Casts.to(key.type(), value);
        if (typed == null) {
            throw new ConfigException("The saved bookmark does not fit the column " + key + ". Reset the stream.");
        }
        return typed;
    }
}
