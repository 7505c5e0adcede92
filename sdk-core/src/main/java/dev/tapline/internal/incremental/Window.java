package dev.tapline.internal.incremental;

import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.Entries.Entry;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Output;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * What a bookmark remembers of the rows from a floor up to its value, or of those without a key.
 *
 * <p>A row is <em>matched</em> if the destination would know it again, so that sending it twice does no harm. Any other
 * row needs an entry. Matched rows may be left out of the entries, and are then known only by the count and the sum.
 *
 * @param top the bookmark's value
 * @param columns what the digests cover
 * @param withScale whether the digests are of the first format, in which a decimal's trailing zeros count
 * @param matchedBy what {@link Output#repeatsMatchedBy} said when the matched rows were sent, or the empty text
 * @param count the number of rows, with or without an entry
 * @param sum the sum of their digests
 */
record Window(
        Object floor,
        Object top,
        List<String> columns,
        boolean withScale,
        String matchedBy,
        long count,
        long sum,
        Entries matched,
        Entries unmatched) {
    /** The number of entries past which a window drops those of matched rows, or else is narrowed. */
    static final int USUAL_ENTRIES = 2_000;
    /** The most entries that rows which tie can have. */
    static final int MOST_ENTRIES = 1_000_000;

    private static final StoredFormat FORMAT = new StoredFormat("incremental stream's bookmark", 2);

    /** Returns the window of a bookmark at whose value no row is known to have been sent. */
    static Window empty(Object top) {
        return new Window(top, top, List.of(), false, "", 0, 0, Entries.NONE, Entries.NONE);
    }

    /** A window that was written for another value is dropped, since someone has moved the bookmark by hand. */
    static Window read(Optional<Json> stored, Type key, Object top) {
        return stored.map(json -> FORMAT.read(json, members -> decode(members, key, top)))
                .orElseGet(() -> empty(top));
    }

    /** Returns JSON's null if there is nothing to remember. */
    Json toJson() {
        if (count == 0 && Values.compare(floor, top) == 0) {
            return Json.Null.INSTANCE;
        }
        Json.Obj range = top.equals(RowLayout.NO_KEY)
                ? FORMAT.stamp()
                : FORMAT.stamp().with("from", Values.json(floor)).with("to", Values.json(top));
        return range.with("columns", columns)
                .with("matched_by", matchedBy)
                .with("count", count)
                .with("sum", Long.toHexString(sum))
                .with("matched", matched.text())
                .with("unmatched", unmatched.text());
    }

    /** Says whether every row has an entry. */
    boolean isExact() {
        return count == matched.size() + unmatched.size();
    }

    /** Returns this window with an entry for each of its rows, if these are they. */
    Optional<Window> withEntries(List<Entry> rows) {
        return rows.size() == count && rows.stream().mapToLong(Entry::digest).sum() == sum
                ? Optional.of(
                        new Window(floor, top, columns, withScale, "", count, sum, Entries.NONE, Entries.of(rows)))
                : Optional.empty();
    }

    private static Window decode(Json.Obj stored, Type key, Object top) {
        if (Values.compare(value(stored, "to", key, top), top) != 0) {
            return empty(top);
        }
        boolean firstFormat = stored.get("format").asLong() == 1;
        return new Window(
                Lookback.lower(value(stored, "from", key, top), top),
                top,
                stored.get("columns").asTexts(),
                firstFormat,
                stored.textAt("matched_by").orElse(""),
                stored.get("count").asLong(),
                Long.parseUnsignedLong(stored.get("sum").asText(), 16),
                Entries.parse(stored.textAt("matched").orElse("")),
                firstFormat
                        ? ties(stored.textAt("digests").orElse(""), top)
                        : Entries.parse(stored.get("unmatched").asText()));
    }

    private static Object value(Json.Obj stored, String member, Type key, Object otherwise) {
        Optional<Json> json = stored.find(member);
        Object value = json.isEmpty() || otherwise.equals(RowLayout.NO_KEY) ? otherwise : Casts.to(key, json.get());
        if (value == null) {
            throw new IllegalArgumentException("\"" + member + "\" is no " + key);
        }
        return value;
    }

    /** Format 1 covers only the rows at the bookmark, and has their bare digests if they are at most 1,000. */
    private static Entries ties(String text, Object top) {
        List<Entry> rows = new ArrayList<>();
        for (ByteBuffer digests = ByteBuffer.wrap(Base64.getDecoder().decode(text)); digests.hasRemaining(); ) {
            rows.add(new Entry(top, digests.getLong()));
        }
        return Entries.of(rows);
    }
}
