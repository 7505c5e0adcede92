package dev.tapline.state.internal;

import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;

/** A store that lasts as long as the object does. */
public final class MemoryStateStore implements StateStore {
    private SavedState saved;

    public MemoryStateStore(State initial) {
        saved = SavedState.of(initial);
    }

    @Override
    public synchronized SavedState load() {
        return saved;
    }

    @Override
    public synchronized boolean compareAndSet(SavedState next) {
        if (!next.follows(saved)) {
            return false;
        }
        saved = next;
        return true;
    }

    @Override
    public String location() {
        return "memory";
    }
}
