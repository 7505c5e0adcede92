package dev.tapline.postgres.internal.log;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.state.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The member of a state that names its slot and publication.
 *
 * @param owner stays with the state, and is written in the comment of a publication that it made
 * @param pipeline tells where the state was when it last ran, and so tells it from a copy
 */
record Claim(String owner, String pipeline, String slot, String publication) {
    private static final String KEY = "replication";
    private static final StoredFormat FORMAT = new StoredFormat("replication slot's record", 1);

    static Optional<Claim> in(State state) {
        return state.json().find(KEY).map(json -> RecordJson.read(FORMAT.open(json), Claim.class));
    }

    static Claim of(String owner, String pipeline, LogOptions named) {
        String own = "tapline_" + owner;
        return new Claim(
                owner,
                pipeline,
                named.slot().isEmpty() ? own : named.slot(),
                named.publication().isEmpty() ? own : named.publication());
    }

    static State outOf(State state) {
        return new State(state.json().without(KEY));
    }

    /** Says whether the config names nothing else. */
    boolean suits(LogOptions named) {
        return List.of("", slot).contains(named.slot())
                && List.of("", publication).contains(named.publication());
    }

    State into(State state) {
        Map<String, Json> members = new LinkedHashMap<>(FORMAT.stamp().members());
        members.putAll(RecordJson.write(this).members());
        return new State(state.json().with(KEY, members));
    }
}
