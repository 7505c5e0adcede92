package dev.tapline.spi;

import dev.tapline.data.Schema;
import java.util.List;
import java.util.Optional;

/** A destination for rows, in one of two shapes. Whoever made a target closes it; a sync does not. */
public sealed interface Target extends AutoCloseable permits TwoPhaseTarget, Relay {
    /** Returns what the report of every run should say of this target, such as a setting that has no effect. */
    default List<String> warnings() {
        return List.of();
    }

    /** Returns how to rebuild this target, or nothing if it cannot leave this JVM. */
    default Optional<Recipe<Target>> recipe() {
        return Optional.empty();
    }

    /**
     * Tries what loading will need, on scratch data. By default it reports that nothing was tried.
     *
     * @param streams what a run would load; empty if that is not known
     */
    default void tryOut(Checklist checklist, List<Schema> streams) {
        checklist.skip("write rows", "this target has no scratch place to write to");
    }

    @Override
    default void close() {}
}
