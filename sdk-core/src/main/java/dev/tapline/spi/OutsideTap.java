package dev.tapline.spi;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.Json;
import dev.tapline.state.State;
import java.util.List;

/**
 * A tap that passes on what another Singer program writes. Its streams announce themselves, so a sync needs no
 * catalog. Each mark is a whole state, which Tapline does not look into. It is never read twice in one run.
 */
public interface OutsideTap extends Tap {
    /**
     * What a program's messages say of a stream.
     *
     * @param origin as {@link Tap#origin}; empty if the messages do not say
     * @param incremental whether it is read by a bookmark
     * @param resumed whether it is known to go on from one, so that it lacks the rows of earlier runs
     */
    record Notice(String origin, boolean incremental, boolean resumed) {}
    /** Plans one split, which holds the state and, if the user gave one, the whole catalog. */
    @Override
    default List<Split> plan(Catalog catalog, State from) {
        Json.Obj work = Json.object().with("state", from.json());
        return List.of(new Split("", catalog.streams().isEmpty() ? work : work.with("catalog", catalog.toJson())));
    }

    @Override
    default State advance(State from, List<Json> marks) {
        return new State(marks.get(marks.size() - 1).asObject());
    }
}
