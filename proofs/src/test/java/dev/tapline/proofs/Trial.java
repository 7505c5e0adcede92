package dev.tapline.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A new source, destination and state, and the checks that they agree. */
final class Trial {
    /** A little more than one change adds to a stream. */
    static final int CHECKPOINT_ROWS = 5;

    final Route route;
    final Source source;
    final Destination destination;
    final Connector state;
    private final Path folder;
    private final Random random;
    private final Map<String, Set<Map<Item, Long>>> versions = new HashMap<>();
    private final Set<String> wereWhole = new HashSet<>();

    Trial(Route route, Store store, Path folder, long seed) {
        this.route = route;
        this.source = route.newSource();
        this.destination = route.newDestination(folder);
        this.state = store.newState(folder);
        this.folder = folder;
        this.random = new Random(seed);
        changeSource();
    }

    void changeSource() {
        Source.STREAMS.forEach(this::change);
    }

    void changeOneStream() {
        change(Source.STREAMS.get(random.nextInt(Source.STREAMS.size())));
    }

    /** Returns a pipeline for a {@link Child}, whose target and store are {@link Watched} and have their settings changed. */
    Json.Obj pipeline(UnaryOperator<Connector> change, boolean withoutPending) {
        Json choice = source.bookmarkColumn()
                .map(column -> Json.object().with("incremental", column))
                .orElse(Json.object());
        return Json.object()
                .with("tap", source.tap().toJson())
                .with("target", Watched.target(change.apply(destination.target())))
                .with("state", Watched.store(change.apply(state), withoutPending))
                .with("select", Map.of("*", choice));
    }

    Path pipelineFile(int checkpointRows, boolean withoutPending) {
        Json pipeline =
                pipeline(UnaryOperator.identity(), withoutPending).with("checkpoint", Map.of("rows", checkpointRows));
        return Disk.write(folder.resolve("pipeline.json"), pipeline);
    }

    /** Opens the connectors in this JVM. */
    Connectors open() {
        return open(UnaryOperator.identity());
    }

    /** Opens the connectors in this JVM, each with its settings changed. */
    Connectors open(UnaryOperator<Connector> change) {
        return new Connectors(
                change.apply(source.tap()).tap(),
                change.apply(destination.target()).target(),
                change.apply(state).store(),
                source.bookmarkColumn());
    }

    /** Runs a sync in this JVM, and checks that it leaves nothing to do. */
    void finish() {
        try (Connectors connectors = open()) {
            connectors.sync().run();
        }
        assertDone();
    }

    /** Checks what must hold at any instant: no row is there too often, and no replacement is half there. */
    void assertSound() {
        for (String stream : Source.STREAMS) {
            List<Item> loaded = destination.rows(stream);
            if (route.mode != Mode.REPLACE) {
                assertThat(surplus(loaded, source.rows(stream)))
                        .as("rows repeated in " + stream)
                        .isEmpty();
            } else if (destination instanceof FolderDestination) {
                // Files come and go one by one, so more may be there, but never less than a whole version.
                boolean whole = versions.get(stream).stream().anyMatch(version -> loaded.containsAll(version.keySet()));
                assertThat(whole || !wereWhole.contains(stream))
                        .as("a whole version of " + stream)
                        .isTrue();
                if (whole) {
                    wereWhole.add(stream);
                }
            } else if (!loaded.isEmpty()) {
                assertThat(Item.multiset(loaded))
                        .as("a whole version of " + stream)
                        .isIn(versions.get(stream));
            }
            if (route.mode == Mode.UPSERT) {
                assertThat(loaded).extracting(Item::id).as("keys of " + stream).doesNotHaveDuplicates();
            }
        }
    }

    /** Checks what must hold after a clean run: destination and source are equal as multisets, and nothing is staged. */
    void assertDone() {
        assertLoaded();
        assertThat(destination.leftovers()).as("left staged").isEmpty();
    }

    void assertLoaded() {
        for (String stream : Source.STREAMS) {
            List<Item> loaded = destination.rows(stream);
            List<Item> expected = expected(stream);
            assertThat(surplus(loaded, expected))
                    .as("rows repeated in " + stream)
                    .isEmpty();
            assertThat(surplus(expected, loaded)).as("rows lost from " + stream).isEmpty();
        }
    }

    int expectedRows() {
        return Source.STREAMS.stream()
                .mapToInt(stream -> expected(stream).size())
                .sum();
    }

    private void change(String stream) {
        source.change(stream, random);
        versions.computeIfAbsent(stream, name -> new HashSet<>()).add(Item.multiset(source.rows(stream)));
    }

    private List<Item> expected(String stream) {
        if (route.mode != Mode.UPSERT) {
            return source.rows(stream);
        }
        Map<Long, Item> last = new HashMap<>();
        source.rows(stream).forEach(row -> last.put(row.id(), row));
        return List.copyOf(last.values());
    }

    private static List<Item> surplus(List<Item> rows, List<Item> allowed) {
        List<Item> surplus = new ArrayList<>(rows);
        allowed.forEach(surplus::remove);
        return surplus;
    }
}
