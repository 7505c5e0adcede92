package dev.tapline.testkit.contract;

import dev.tapline.state.SavedState;
import dev.tapline.state.StateStore;
import java.util.List;
import java.util.Optional;

/** Passes every call on to a real store. Override a method to make that one step fail or wait. */
public class ForwardingStore implements StateStore {
    private final StateStore store;

    public ForwardingStore(StateStore store) {
        this.store = store;
    }

    @Override
    public SavedState load() {
        return store.load();
    }

    @Override
    public boolean compareAndSet(SavedState next) {
        return store.compareAndSet(next);
    }

    @Override
    public Optional<StateStore> history() {
        return store.history();
    }

    @Override
    public String location() {
        return store.location();
    }

    @Override
    public List<String> warnings() {
        return store.warnings();
    }
}
