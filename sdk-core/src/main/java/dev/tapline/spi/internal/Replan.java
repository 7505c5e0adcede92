package dev.tapline.spi.internal;

import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.spi.Output;
import dev.tapline.spi.Tap;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Thrown from {@link Tap#read} by a tap that has learned something which changes rows it has already sent, such as a
 * column's type. The engine drops what is not yet committed and plans again at once, from the saved state {@linkplain
 * Tap#advance advanced} by the hint, which counts as the new pass's first mark. Only where {@link Output#canReplan}.
 */
public final class Replan extends RuntimeException {
    private final Json hint;

    /** The same hint twice in one run is a failure. */
    public Replan(Json hint) {
        super("The tap asked to be planned again, which is not possible with this target", null, false, false);
        this.hint = hint;
    }

    /** Does work again whenever the tap asks for that, having added its hint to those from which the work plans. */
    public static <T> T untilSettled(Set<Json> hints, Supplier<T> work) {
        while (true) {
            try {
                return work.get();
            } catch (Replan replan) {
                if (!hints.add(replan.hint)) {
                    throw new TaplineException("The tap asked twice to be planned again for the same reason");
                }
            }
        }
    }
}
