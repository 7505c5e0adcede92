package dev.tapline.state;

import java.util.List;
import java.util.Optional;

/** Keeps one pipeline's state between runs. An implementation is safe to use from several threads and processes. */
public interface StateStore {
    /**
     * Returns the latest save, or {@link SavedState#NONE} if there has been none. Damaged content is an exception,
     * never an empty state.
     */
    SavedState load();

    /**
     * Replaces the content atomically and durably, provided that {@code next} {@linkplain SavedState#follows follows}
     * it. After an exception the save may or may not have happened.
     *
     * @return false, having changed nothing, if another save came first
     */
    boolean compareAndSet(SavedState next);

    /**
     * Names where the state is kept, the same from run to run and without secrets. It appears in messages, and keeps a
     * copy of a state from clearing what the original has staged.
     */
    String location();

    /** Returns what the report of every run should say of this store, such as a setting that has no effect. */
    default List<String> warnings() {
        return List.of();
    }

    /**
     * Returns a second store beside this one, the same on every call, which keeps the reports of recent runs. It is apart
     * so that recording a run never changes the state, or stops another run. It is not closed. By default there is none,
     * and no history is kept.
     */
    default Optional<StateStore> history() {
        return Optional.empty();
    }

    /**
     * An empty store beside a real one, in which a check may save.
     *
     * @param needs the privileges that saving takes
     * @param removal removes all that saving made
     */
    record Scratch(StateStore store, String needs, Runnable removal) {}

    /** Returns a store of this name beside this one. By default there is none, and a check tries no save. */
    default Optional<Scratch> scratch(String name) {
        return Optional.empty();
    }
}
