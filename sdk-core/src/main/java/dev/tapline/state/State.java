package dev.tapline.state;

import dev.tapline.data.Json;
import dev.tapline.internal.text.TextTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A tap's Singer state: an immutable JSON object, by convention with a bookmark for each stream id. */
public record State(Json.Obj json) implements Serializable {
    /** The state of a first run. */
    public static final State EMPTY = new State(Json.object());

    private static final String BOOKMARKS = "bookmarks";
    private static final int LONGEST_SHOWN = 200;

    /** Drops the key that a saved state keeps for Tapline itself, so that no tap sees or sets it. */
    public State {
        json = json.members().containsKey(SavedState.KEY) ? json.without(SavedState.KEY) : json;
    }

    /** Returns a stream's bookmark, which is empty if it has none. */
    public Json.Obj bookmark(String streamId) {
        return json.objectAt(BOOKMARKS).objectAt(streamId);
    }

    /** Returns a copy with a stream's bookmark replaced or, if the new one is empty, removed. */
    public State withBookmark(String streamId, Json.Obj bookmark) {
        return withBookmarks(Map.of(streamId, bookmark));
    }

    /** Does as {@link #withBookmark} for several streams, in one copy. */
    public State withBookmarks(Map<String, Json.Obj> byStreamId) {
        Map<String, Json> bookmarks =
                new LinkedHashMap<>(json.objectAt(BOOKMARKS).members());
        byStreamId.forEach((id, bookmark) ->
                bookmarks.compute(id, (same, old) -> bookmark.members().isEmpty() ? null : bookmark));
        return byStreamId.isEmpty() ? this : new State(json.with(BOOKMARKS, new Json.Obj(bookmarks)));
    }

    /** Returns a table of the bookmarks, in which a long value, such as a ledger of files, is only measured. {@link #json} has everything. */
    @Override
    public String toString() {
        List<List<String>> lines = new ArrayList<>();
        json.objectAt(BOOKMARKS).members().forEach((stream, bookmark) -> describe(stream, bookmark, lines));
        describe("", json.members().get(BOOKMARKS) instanceof Json.Obj ? json.without(BOOKMARKS) : json, lines);
        return lines.isEmpty() ? "(empty state)" : TextTable.format(List.of("stream", "field", "value"), lines);
    }

    private static void describe(String stream, Json bookmark, List<List<String>> lines) {
        Map<String, Json> fields = bookmark instanceof Json.Obj object ? object.members() : Map.of("", bookmark);
        fields.forEach((field, value) -> lines.add(List.of(stream, field, summary(value))));
    }

    private static String summary(Json value) {
        String text = value instanceof Json.Str string ? string.value() : value.toString();
        return text.length() <= LONGEST_SHOWN ? text : "(" + text.length() + " characters)";
    }
}
