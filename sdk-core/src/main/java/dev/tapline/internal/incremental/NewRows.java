package dev.tapline.internal.incremental;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Output;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks, from rows in any order, those that are new since a bookmark, and makes the next bookmark. */
public final class NewRows {
    private static final String KEY = "replication_key";
    private static final String VALUE = "replication_key_value";
    private static final int LISTED_DIGEST_LENGTH = 24;

    private final Column key;
    private final UnorderedIncrement<Row> rows;

    /** Takes what {@link #work} made. */
    public NewRows(Schema schema, Json.Obj work, Output out, Consumer<Row> send) {
        this(schema, work, out, send, Optional.empty());
    }

    /** The clock is for a web API, which changes while it is read, and often gives its times as numbers. */
    public NewRows(Schema schema, Json.Obj work, Output out, Consumer<Row> send, Optional<ReadClock> clock) {
        String column = work.get("key").asText();
        this.key = schema.column(column);
        Json.Obj saved = work.objectAt("from");
        Json.Obj bookmark = saved.textAt(KEY).orElse(column).equals(column) ? saved : Json.object();
        Set<String> excluded = Set.copyOf(work.get("excluded").asTexts());
        List<String> selected =
                schema.names().stream().filter(name -> !excluded.contains(name)).toList();
        Optional<Json> distance = work.find(Lookback.SETTING);
        Lookback lookback = Lookback.of(key, distance);
        Increment<Row> increment = new Increment<>(
                new RowLayout<>(schema, selected, column, Row::get),
                clock.isPresent() && distance.isEmpty() ? lookback.orDefaultTime() : lookback,
                bookmark.find(VALUE).map(value -> typed(key, value)),
                bookmark,
                out,
                send);
        increment.passOver(listedIn(bookmark));
        this.rows = new UnorderedIncrement<>(increment, clock);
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
        return rows.floor();
    }

    public void offer(Row row) {
        rows.offer(row);
    }

    /** Says whether a row's key is above all so far, so that a checkpoint just before it parts no equal rows. */
    public boolean isHighest(Row row) {
        return rows.isHighest(row);
    }

    /** Says whether no row so far has had a lower key than the one before it. */
    public boolean isInOrder() {
        return rows.isInOrder();
    }

    /** Returns a bookmark for the rows so far, as {@link UnorderedIncrement#checkpoint} does. */
    public Optional<Json.Obj> checkpoint() {
        return rows.checkpoint().map(this::bookmark);
    }

    /** Sends the rows that were held back, and returns the bookmark. */
    public Json.Obj finish() {
        return bookmark(rows.finish());
    }

    private Json.Obj bookmark(UnorderedIncrement.Result result) {
        Map<String, Json> members = new LinkedHashMap<>(Map.of(KEY, Json.of(key.name())));
        result.position().ifPresent(position -> {
            members.put(VALUE, Values.json(position.value()));
            members.put(Increment.WINDOW, position.window());
        });
        members.put(Increment.NULLS, result.nulls());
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
