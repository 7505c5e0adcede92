package dev.tapline.spi;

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

    @Override
    default void close() {}
}
