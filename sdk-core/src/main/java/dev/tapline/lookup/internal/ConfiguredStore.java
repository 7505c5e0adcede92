package dev.tapline.lookup.internal;

import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import java.util.List;
import java.util.Optional;

/** For providers: a store that has no config of its own and needs no closing, with the warnings of the settings it was made from. */
public record ConfiguredStore(StateStore store, List<String> warnings) implements StateStore {
    @Override
    public SavedState load() {
        return store.load();
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        return store.compareAndSet(next);
    }

    @Override
    public String location() {
        return store.location();
    }

    @Override
    public Optional<StateStore> history() {
        return store.history();
    }

    @Override
    public Optional<Scratch> scratch(String name) {
        return store.scratch(name);
    }
}
