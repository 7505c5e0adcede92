package dev.tapline.state.internal;

import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store that lasts as long as the object does. */
public final class MemoryStateStore implements StateStore {
    private SavedState saved;
    private @Nullable StateStore history;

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
    public synchronized Optional<StateStore> history() {
        history = history == null ? new MemoryStateStore(State.EMPTY) : history;
        return Optional.of(history);
    }

    @Override
    public String location() {
        return "memory";
    }
}
