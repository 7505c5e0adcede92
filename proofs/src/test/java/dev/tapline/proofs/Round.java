package dev.tapline.proofs;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A part of a campaign, on one trial. The rounds take each route in turn, and each time with the next store.
 *
 * @param turn how many earlier rounds had this route and store
 * @param size the number of kills or faults
 */
record Round(int number, Route route, Store store, int turn, int size) {
    private static final List<Store> STORES = List.of(Store.values());

    /** Divides a campaign into rounds of equal size, rounding its length up. */
    static List<Round> split(List<Route> routes, int length, int largest) {
        int rounds = Math.max(routes.size(), (length + largest - 1) / largest);
        return IntStream.range(0, rounds)
                .mapToObj(i -> new Round(
                        i,
                        routes.get(i % routes.size()),
                        STORES.get((i % routes.size() + i / routes.size()) % STORES.size()),
                        i / (routes.size() * STORES.size()),
                        (length + rounds - 1) / rounds))
                .toList();
    }

    /** Returns this round's own choices. The seed is mixed, since close seeds start {@link Random} off alike. */
    Random random(long seed) {
        return new Random(new SplittableRandom(seed + ((long) number << Integer.SIZE)).nextLong());
    }
}
