package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.state.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An incremental stream's bookmark: Singer's usual three keys, and the two members in which an {@link Increment}
 * remembers the rows that it has sent.
 *
 * <p>A mark holds only the members that change, with JSON's null for one to remove.
 */
record Bookmark(String id, Json.Obj json) {
    private record Mark(String id, boolean last, Json.Obj changes) {}

    private static final String KEY = "replication_key";
    private static final String VALUE = "replication_key_value";
    private static final String VERSION = "version";
    private static final String SYNCING = "currently_syncing";

    /** A bookmark on another key is dropped. No row carries the version, which is there for other taps. */
    static Bookmark of(State state, String id, String key, long newVersion) {
        Json.Obj saved = state.bookmark(id);
        Json.Obj kept = saved.textAt(KEY).equals(Optional.of(key))
                ? saved
                : Json.object().with(KEY, key);
        return new Bookmark(id, kept.find(VERSION).isPresent() ? kept : kept.with(VERSION, newVersion));
    }

    /** Returns what stands for a bookmark in the splits of a stream that is read in full. */
    static Bookmark ofVersion(String id, long version) {
        return new Bookmark(id, Json.object().with(VERSION, version));
    }

    /** Returns the id of the stream that an earlier run stopped in, or the empty text. */
    static String interrupted(State state) {
        return state.json().textAt(SYNCING).orElse("");
    }

    /** Returns the mark that ends a stream which is read in full. */
    static Json fullTableMark(String id) {
        return RecordJson.write(new Mark(id, true, Json.object()));
    }

    static State advance(State from, List<Json> marks) {
        Map<String, Json.Obj> advanced = new LinkedHashMap<>();
        Json.Obj state = from.json();
        for (Json each : marks) {
            Mark mark = RecordJson.read(each, Mark.class);
            String id = mark.id();
            Json.Obj changes = mark.changes();
            Json.Obj saved = advanced.getOrDefault(id, from.bookmark(id));
            boolean continues =
                    changes.find(KEY).isPresent() && changes.find(KEY).equals(saved.find(KEY));
            Map<String, Json> members = new LinkedHashMap<>(continues ? saved.members() : Map.of());
            members.putAll(changes.members());
            members.values().removeIf(Json.Null.class::isInstance);
            members.putIfAbsent(VERSION, Json.Null.INSTANCE);
            advanced.put(id, new Json.Obj(members));
            state = state.with(SYNCING, mark.last() ? null : id);
        }
        return new State(state).withBookmarks(advanced);
    }

    String key() {
        return json.get(KEY).asText();
    }

    long version() {
        return json.get(VERSION).asLong();
    }

    Optional<Json> value() {
        return json.find(VALUE);
    }

    /** Returns this bookmark with only what marks need, for splits that read neither group. */
    Bookmark withoutGroups() {
        return new Bookmark(id, json.without(Increment.WINDOW).without(Increment.NULLS));
    }

    /** Returns the bookmark that holds once every row below a value has been sent, and none at it. */
    Bookmark movedTo(Object value) {
        return new Bookmark(id, json.without(Increment.WINDOW).with(VALUE, ReplicationKey.toJson(value)));
    }

    Json mark(Increment.Position position) {
        return mark(
                Json.object()
                        .with(VALUE, ReplicationKey.toJson(position.value()))
                        .with(Increment.WINDOW, position.window()),
                false);
    }

    /** Marks the end of the stream, after the rows without a key. */
    Json lastMark(Json nulls) {
        return mark(Json.object().with(Increment.NULLS, nulls), true);
    }

    private Json mark(Json.Obj changes, boolean last) {
        return RecordJson.write(new Mark(id, last, changes.with(KEY, key()).with(VERSION, version())));
    }
}
