package dev.tapline.spi;

import dev.tapline.data.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where a connector tries what a run will need of it, for {@code Sync.check()}. It changes only what has {@link
 * #scratchName} in its name, and removes that whatever happens. An interrupt ends any call but {@link #remove} with a
 * {@link java.util.concurrent.CancellationException}.
 */
public interface Checklist {
    /**
     * A stream to load awkward values into.
     *
     * @param place names its table or folder in the report
     * @param needs the privileges that loading it takes
     * @param reshaped whether a later load may add and widen columns
     * @param verifier is given the rows of the first load, and throws unless the destination holds them
     */
    record Trial(String place, String needs, boolean keyed, boolean reshaped, Optional<Consumer<List<Row>>> verifier) {}

    /** Returns a random name of lower-case letters, digits and underscores, the same throughout one check. */
    String scratchName();

    /**
     * Runs a step, reports it, and says whether it returned without an exception.
     *
     * @param needs what to grant, which is shown if it fails; may be empty
     */
    boolean attempt(String step, String needs, Runnable work);

    /**
     * Runs real syncs of a stream named {@link #scratchName} into a target, clears what they staged, and says whether
     * all passed. The stream's table is the caller's to remove.
     */
    boolean load(TwoPhaseTarget target, Trial trial);

    /** Runs the removal of something that the check made, even after an interrupt, and reports it. */
    void remove(String what, String needs, Runnable removal);

    /** Reports what cannot be checked, and why. */
    void skip(String step, String reason);
}
