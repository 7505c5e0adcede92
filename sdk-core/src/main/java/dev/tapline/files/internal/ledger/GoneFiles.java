package dev.tapline.files.internal.ledger;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;

/** The ledger's entries whose files have left their places, to be looked up by their bytes or by their rows. */
final class GoneFiles<C> {
    private record Key<C>(C content, OptionalInt name, int partition) {}

    private final Map<Key<C>, Deque<LoadedFile>> entries = new HashMap<>();
    private final Predicate<LoadedFile> hasTurnedUp;

    /** Takes the entries in the order of loading. */
    GoneFiles(List<LoadedFile> gone, Function<LoadedFile, C> contentOf, Predicate<LoadedFile> hasTurnedUp) {
        this.hasTurnedUp = hasTurnedUp;
        for (LoadedFile file : gone) {
            for (OptionalInt name :
                    List.of(OptionalInt.empty(), OptionalInt.of(file.listed().name()))) {
                for (int partition : Partitions.indexedAs(file.listed().partition())) {
                    entries.computeIfAbsent(
                                    new Key<>(contentOf.apply(file), name, partition), unused -> new ArrayDeque<>(1))
                            .push(file);
                }
            }
        }
    }

    /** Returns the latest entry that has one of some contents, and the file's name if asked, and has not turned up yet. */
    Optional<LoadedFile> find(List<C> contents, ListingDigest file, boolean byName, int partition) {
        OptionalInt name = byName ? OptionalInt.of(file.name()) : OptionalInt.empty();
        List<Key<C>> keys = Partitions.lookedUpAs(partition).stream()
                .flatMap(within -> contents.stream().map(content -> new Key<>(content, name, within)))
                .toList();
        for (Key<C> key : keys) {
            Deque<LoadedFile> alike = entries.get(key);
            while (alike != null && !alike.isEmpty()) {
                if (!hasTurnedUp.test(alike.element())) {
                    return Optional.of(alike.element());
                }
                alike.pop();
            }
        }
        return Optional.empty();
    }
}
