package dev.tapline.proofs.model;

import java.util.List;
import java.util.Random;

/** Random choices. A value that is listed twice is twice as likely. */
final class Draw {
    private Draw() {}

    @SafeVarargs
    static <T> T oneOf(Random random, T... values) {
        return values[random.nextInt(values.length)];
    }

    static <T> T from(Random random, List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
