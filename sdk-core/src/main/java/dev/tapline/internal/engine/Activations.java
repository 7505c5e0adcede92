package dev.tapline.internal.engine;

import dev.tapline.spi.Load;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Decides where one stream's ACTIVATE_VERSION messages take effect. Taps send one before a version's rows, after them,
 * or both, and acting on a leading one at once would show readers an empty table.
 */
final class Activations {
    private final boolean resumed;
    private final LongPredicate wouldReplace;
    private final Map<Long, Boolean> replaces = new HashMap<>();
    private final Set<Long> afterTheirRows = new HashSet<>();
    private OptionalLong versionOfRows = OptionalLong.empty();
    private OptionalLong announced = OptionalLong.empty();
    private OptionalLong waiting = OptionalLong.empty();

    /** The predicate says whether activating a version could remove rows. It is asked at most once a version. */
    Activations(boolean resumed, LongPredicate wouldReplace) {
        this.wouldReplace = wouldReplace;
        this.resumed = resumed;
    }

    /** Returns the steps to load now in place of this one. */
    List<Load.Step> admit(Load.Step step) {
        if (step instanceof Load.Activate activate) {
            announced = OptionalLong.of(activate.version());
            if (!announced.equals(versionOfRows)) {
                waiting = announced;
                return List.of();
            }
            waiting = OptionalLong.empty();
            afterTheirRows.add(activate.version());
            return List.of(new Load.Activate(activate.version(), !resumed));
        }
        List<Load.Step> steps = new ArrayList<>();
        // A part without rows only announces a schema. It must not turn a leading activation into a trailing one.
        if (step instanceof Load.Part part && part.version().isPresent() && part.rows() > 0) {
            versionOfRows = part.version();
            if (!versionOfRows.equals(waiting)) {
                steps.addAll(release());
            }
        }
        steps.add(step);
        return steps;
    }

    /** Returns the leading activation that is still waiting, if any. */
    List<Load.Step> release() {
        OptionalLong version = waiting;
        waiting = OptionalLong.empty();
        return version.isPresent() ? List.of(new Load.Activate(version.getAsLong(), false)) : List.of();
    }

    boolean followedItsRows(long version) {
        return afterTheirRows.contains(version);
    }

    /** Returns the version of rows that have arrived and wait for their activation. */
    OptionalLong arriving() {
        return versionOfRows.equals(announced) && waiting.isEmpty() ? OptionalLong.empty() : versionOfRows;
    }

    boolean wouldReplace(long version) {
        return replaces.computeIfAbsent(version, wouldReplace::test);
    }
}
