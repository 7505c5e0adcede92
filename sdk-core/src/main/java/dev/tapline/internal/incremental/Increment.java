package dev.tapline.internal.incremental;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.TransientException;
import dev.tapline.internal.text.Digests;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.JsonRows;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run's read of an incremental stream, which sends each row once, also if it commits late, ties with the bookmark
 * or has no replication key. A source that can sort by the key calls {@link #lookBack}, {@link #send} for each row past
 * the bookmark, {@link #finish} and {@link #sendWithoutKey}, in that order. Any other uses {@link NewRows}.
 * Not thread-safe.
 *
 * @param <R> the tap's own form of a row
 */
public final class Increment<R> {
    /** The member of a bookmark that remembers the rows at its value and within the lookback. */
    public static final String WINDOW = "tapline_tied_rows";
    /** The member of a bookmark that remembers the rows whose replication key is null. */
    public static final String NULLS = "tapline_null_key_rows";

    /** Gives the same rows each time that it is asked. */
    @FunctionalInterface
    public interface Scan<R, X extends Exception> {
        void read(Consumer<R> rows) throws X;
    }

    /** Gives the rows between two values of the key, both included, in its order, and the same ones each time. */
    @FunctionalInterface
    public interface RangeScan<R, X extends Exception> {
        void read(Object from, Object to, Consumer<R> rows) throws X;
    }

    /**
     * A bookmark's new value and its {@link #WINDOW}.
     *
     * @param window JSON's null if the member is to be removed
     */
    public record Position(Object value, Json window) {}

    private final RowLayout<R> layout;
    private final Lookback lookback;
    private final Output out;
    private final Consumer<R> sink;
    private final String matchedBy;
    private final Optional<Window> before;
    private final Window nullsBefore;
    private Predicate<R> sentEarlier = row -> false;
    private @Nullable WindowWriter next;
    private @Nullable Object top;

    /**
     * Starts from a bookmark.
     *
     * @param value the bookmark's value, of the key's type
     * @param bookmark holds {@link #WINDOW} and {@link #NULLS}, if it has them
     * @param out is asked how the destination takes repeats, and gets the warnings
     * @param sink takes the rows to send
     */
    public Increment(
            RowLayout<R> layout,
            Lookback lookback,
            Optional<Object> value,
            Json.Obj bookmark,
            Output out,
            Consumer<R> sink) {
        this.layout = layout;
        this.lookback = lookback;
        this.out = out;
        this.sink = sink;
        // A catalog need not list the columns, and then does not show that they have changed.
        String columns = new TreeSet<>(layout.selected()).toString();
        this.matchedBy = out.repeatsMatchedBy(layout.schema())
                .map(way -> way.equals(Output.BY_KEY) || way.startsWith(JsonRows.BY_FIELDS)
                        ? way
                        : Digests.hex(16, way, columns))
                .orElse("");
        this.before = value.map(
                at -> Window.read(bookmark.find(WINDOW), layout.keyColumn().type(), at));
        this.nullsBefore = Window.read(bookmark.find(NULLS), layout.keyColumn().type(), RowLayout.NO_KEY);
        this.top = value.orElse(null);
    }

    /**
     * Takes rows as sent that the tap remembers in a form of its own, in a bookmark with neither member. The test is
     * asked once about each row at or below the bookmark, or without a key, that would be sent.
     */
    public void passOver(Predicate<R> sent) {
        sentEarlier = sent;
    }

    /**
     * Sends the rows at and below the bookmark that the destination lacks. No mark may fall among them.
     *
     * @param highest the key whose lookback is the next window: as a rule, the highest past the bookmark
     * @throws ConfigException if only the user can say what is to be done with them
     */
    public <X extends Exception> void lookBack(Optional<Object> highest, RangeScan<R, X> scan) throws X {
        if (before.isPresent()) {
            Window window = before.get();
            Object nextFloor = lookback.floor(highest.orElse(window.top()));
            // Nothing is known of the rows below the window, so only an upsert can take them, and only if asked to.
            Object sendFrom = isUpserted() && lookback.isChosen() ? lookback.floor(window.top()) : window.floor();
            next = new CatchUp<>(layout, matchedBy, window, sentEarlier, sink).run(sendFrom, nextFloor, scan);
        } else if (highest.isPresent()) {
            next = new WindowWriter(layout.selected(), matchedBy, lookback.floor(highest.get()));
        }
    }

    /** Sends a row past the bookmark. Such rows must come in the order of their key. */
    public void send(Object key, R row) {
        remember(key, writer().covers(key) ? layout.digest(row) : 0);
        sink.accept(row);
    }

    /** Returns the position for a checkpoint just before the first row of a key. */
    public Position before(Object key) {
        return new Position(key, writer().upTo(key).toJson());
    }

    /** Returns the position after the last row, or nothing if no row has ever had a key. */
    public Optional<Position> finish() {
        if (top == null) {
            return Optional.empty();
        } else if (!writer().covers(top)) {
            throw changedWhileRead();
        }
        Window window = writer().upTo(top);
        if (writer().isNarrowed()) {
            out.warn(
                    "Stream " + layout.schema().stream() + ": the next run looks for late rows only among the newest "
                            + window.count() + ", not in the whole lookback. That holds more than "
                            + Window.USUAL_ENTRIES
                            + " rows which the destination would not know again. A target that upserts by key needs no such limit.");
        }
        return Optional.of(new Position(top, window.toJson()));
    }

    /**
     * Sends the rows without a key that the destination lacks, and returns {@link #NULLS}, or JSON's null.
     *
     * @throws ConfigException as {@link #lookBack} does
     */
    public <X extends Exception> Json sendWithoutKey(Scan<R, X> scan) throws X {
        RangeScan<R, X> all = (from, to, rows) -> scan.read(rows);
        return new CatchUp<>(layout, matchedBy, nullsBefore, sentEarlier, sink)
                .run(RowLayout.NO_KEY, RowLayout.NO_KEY, all)
                .upTo(RowLayout.NO_KEY)
                .toJson();
    }

    void remember(Object key, long digest) {
        top = key;
        writer().add(key, digest, true);
    }

    Json nullsBefore() {
        return nullsBefore.toJson();
    }

    Optional<Window> window() {
        return before;
    }

    boolean isUpserted() {
        return matchedBy.equals(Output.BY_KEY);
    }

    /** Says whether the destination adds only the copies of a row that it lacks. */
    boolean isCounted() {
        return !matchedBy.isEmpty() && !isUpserted();
    }

    private WindowWriter writer() {
        if (next == null) {
            throw changedWhileRead();
        }
        return next;
    }

    private TransientException changedWhileRead() {
        return new TransientException(
                "Cannot read stream " + layout.schema().stream() + ": its highest key changed while it was read");
    }
}
