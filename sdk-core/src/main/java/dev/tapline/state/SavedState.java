package dev.tapline.state;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Times;
import dev.tapline.internal.stored.StoredFormat;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * What a {@link StateStore} holds: the tap's state and, under the one key {@code tapline}, what the commit protocol
 * needs.
 *
 * @param id random, chosen at the first save and then kept; empty until then
 * @param revision 0 until the first save, and one more with each
 * @param savedBy the run that saved this revision, which lets it recognise a save whose reply it lost
 * @param pending the commit in progress, if any, which a store keeps as it is
 * @param leasedUntil until when the run that saved this asks others to stay away
 * @param sources by which name the tables know each stream, which a store keeps as it is
 */
public record SavedState(
        State state,
        String id,
        long revision,
        String savedBy,
        Optional<Json> pending,
        Optional<Instant> leasedUntil,
        Json.Obj sources) {
    /** The content of a store that has never been saved to. */
    public static final SavedState NONE = of(State.EMPTY);

    static final String KEY = "tapline";
    private static final StoredFormat FORMAT = new StoredFormat("saved state", 2);

    /** Returns plain Singer state, as another tool would have left it. */
    public static SavedState of(State state) {
        return new SavedState(state, "", 0, "", Optional.empty(), Optional.empty(), Json.object());
    }

    /**
     * Reads what {@link #toJson} wrote, or plain Singer state.
     *
     * @throws DataException if it is damaged
     * @throws ConfigException if a later release wrote it
     */
    public static SavedState fromJson(Json json) {
        Json.Obj document = json.asObject();
        State state = new State(document);
        return document.find(KEY)
                .map(FORMAT::open)
                .map(own -> new SavedState(
                        state,
                        own.get("id").asText(),
                        own.get("revision").asLong(),
                        own.get("saved_by").asText(),
                        own.find("pending"),
                        own.textAt("leased_until").map(Times::timestamp),
                        own.objectAt("sources")))
                .orElseGet(() -> of(state));
    }

    /** Returns the revision that follows this one. */
    public SavedState next(String run, State nextState, Optional<Json> nextPending) {
        String lasting = id.isEmpty() ? UUID.randomUUID().toString() : id;
        return new SavedState(nextState, lasting, revision + 1, run, nextPending, Optional.empty(), sources);
    }

    /** Returns a copy that is leased until then, or not at all. */
    public SavedState withLease(Optional<Instant> until) {
        return new SavedState(state, id, revision, savedBy, pending, until, sources);
    }

    /** Says whether this may replace {@code stored}: the comparison in a store's compare-and-set. */
    public boolean follows(SavedState stored) {
        return revision == stored.revision + 1 && (stored.id.isEmpty() || stored.id.equals(id));
    }

    /** Returns what a store keeps: the Singer state, with the rest under the key {@code tapline}. */
    public Json.Obj toJson() {
        Json.Obj save = FORMAT.stamp().with("id", id).with("revision", revision).with("saved_by", savedBy);
        Json.Obj own = sources.members().isEmpty() ? save : save.with("sources", sources);
        Json.Obj leased = leasedUntil
                .map(until -> own.with("leased_until", Times.format(until)))
                .orElse(own);
        return state.json()
                .with(KEY, pending.map(commit -> leased.with("pending", commit)).orElse(leased));
    }

    /** Returns the state's table, and a line on the rest. */
    @Override
    public String toString() {
        return state + "\nRevision " + revision + (pending.isPresent() ? ", with a commit pending" : "")
                + leasedUntil.map(until -> ", leased until " + until).orElse("");
    }
}
