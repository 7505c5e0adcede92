package dev.tapline.cli.internal;

import dev.tapline.StateStores;
import dev.tapline.data.Json;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;

/** A target executable's store, which prints each new state. The engine saves one only after its rows are committed. */
final class EchoedState implements StateStore {
    // Unlike any state that a tap sends, so that even an empty one is new.
    private static final State NONE_YET = new State(Json.object().with("tapline_none_yet", true));

    private final StateStore saved = StateStores.memory(NONE_YET);
    private final Terminal terminal;

    EchoedState(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public SavedState load() {
        return saved.load();
    }

    @Override
    public synchronized boolean compareAndSet(SavedState next) {
        State before = saved.load().state();
        boolean accepted = saved.compareAndSet(next);
        if (accepted && !next.state().equals(before)) {
            terminal.print(next.state().json());
        }
        return accepted;
    }

    @Override
    public String location() {
        return "standard output";
    }
}
