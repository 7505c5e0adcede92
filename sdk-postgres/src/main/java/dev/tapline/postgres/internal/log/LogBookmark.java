package dev.tapline.postgres.internal.log;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.state.State;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A log-based stream's bookmark.
 *
 * @param lsn the destination has each transaction whose commit starts below this, and no other
 * @param version of the rows, for a Singer target
 */
record LogBookmark(long lsn, long version, TableLayout layout) {
    private static final String LSN = "lsn";
    private static final String LAYOUT = "layout";
    private static final String CHANGES = "log_bookmarks";
    private static final String FORGOTTEN = "forgotten_version";

    /** Another tap's position is of another slot, and so counts as none. */
    static Optional<LogBookmark> in(State state, String id) {
        return Optional.of(state.bookmark(id))
                .filter(json -> json.find(LAYOUT).isPresent())
                .map(json -> RecordJson.read(json, LogBookmark.class));
    }

    /** Returns the version of the rows that a stream has been sent, even if its position has been forgotten. */
    static Optional<Long> lastVersion(State state, String id) {
        return in(state, id)
                .map(LogBookmark::version)
                .or(() -> state.bookmark(id).find(FORGOTTEN).map(Json::asLong));
    }

    /** Keeps only that rows have been sent, since the next first load must say that it takes their place. */
    static Optional<State> forget(State state, String id) {
        return lastVersion(state, id)
                .map(version -> state.withBookmark(id, Json.object().with(FORGOTTEN, version)));
    }

    static boolean anyIn(State state) {
        return state.json().objectAt("bookmarks").members().keySet().stream()
                .anyMatch(id -> in(state, id).isPresent());
    }

    /** Returns the lowest position of those streams that have one. */
    static OptionalLong lowest(State state, Collection<String> ids) {
        return ids.stream()
                .map(state::bookmark)
                .filter(json -> json.find(LAYOUT).isPresent())
                .mapToLong(json -> json.get(LSN).asLong())
                .min();
    }

    static Json mark(Map<String, Json.Obj> byId) {
        return Json.object().with(CHANGES, byId);
    }

    static boolean isMark(Json mark) {
        return mark.asObject().find(CHANGES).isPresent();
    }

    static State advance(State from, List<Json> marks) {
        Map<String, Json.Obj> latest = new LinkedHashMap<>();
        marks.forEach(mark ->
                mark.asObject().objectAt(CHANGES).members().forEach((id, json) -> latest.put(id, json.asObject())));
        return from.withBookmarks(latest);
    }

    /** Versions rise, whatever the clocks say. */
    static long versionAfter(long version, Instant at) {
        return Math.max(version + 1, at.toEpochMilli());
    }

    Json.Obj toJson() {
        return RecordJson.write(this);
    }
}
