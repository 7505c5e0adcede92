package dev.tapline.singer.internal.program;

import dev.tapline.data.Json;
import dev.tapline.internal.text.Digests;
import dev.tapline.state.State;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The states that a target has been sent and not yet echoed, so that its other output is never saved as state. */
public final class OfferedStates {
    // An echo of a state that has been forgotten is not saved, which is safe.
    private static final int MOST = 100_000;

    private final Set<String> fingerprints = new LinkedHashSet<>();

    public synchronized void add(State state) {
        String fingerprint = fingerprint(state);
        fingerprints.remove(fingerprint);
        fingerprints.add(fingerprint);
        if (fingerprints.size() > MOST) {
            fingerprints.remove(fingerprints.iterator().next());
        }
    }

    /** Says whether a state was offered, and forgets it and those before it, which must never be saved after it. */
    public synchronized boolean take(State echo) {
        String fingerprint = fingerprint(echo);
        boolean offered = fingerprints.contains(fingerprint);
        for (Iterator<String> oldest = fingerprints.iterator(); fingerprints.contains(fingerprint); ) {
            oldest.next();
            oldest.remove();
        }
        return offered;
    }

    private static String fingerprint(State state) {
        return Digests.hex(32, canonical(state.json()).toString());
    }

    /** Evens out the order of keys and the spelling of numbers, which a target's JSON library may change. */
    private static Json canonical(Json json) {
        if (json instanceof Json.Obj object) {
            Map<String, Json> sorted = new TreeMap<>();
            object.members().forEach((key, member) -> sorted.put(key, canonical(member)));
            return new Json.Obj(sorted);
        } else if (json instanceof Json.Arr array) {
            return new Json.Arr(
                    array.items().stream().map(OfferedStates::canonical).toList());
        }
        return json instanceof Json.Num number ? new Json.Num(number.value().stripTrailingZeros()) : json;
    }
}
