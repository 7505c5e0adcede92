package dev.tapline.proofs.model;

import dev.tapline.proofs.model.Reading.Landing;
import dev.tapline.proofs.model.Reading.Part;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What a table holds if the promises are kept. */
final class TableModel {
    /** What a run does to the earlier rows of its source. */
    enum Intent {
        ADD,
        REPLACE,
        REBUILD
    }

    private record Held(String source, Object load, Item item) {}

    private final boolean keyed;
    private final boolean shared;
    private final List<Held> held = new ArrayList<>();
    private final Set<String> haveRun = new HashSet<>();
    private final Set<String> haveLoaded = new HashSet<>();

    TableModel(boolean keyed, boolean shared) {
        this.keyed = keyed;
        this.shared = shared;
    }

    List<Item> rows() {
        return held.stream().map(Held::item).toList();
    }

    List<Item> rowsOf(String source) {
        return held.stream()
                .filter(row -> row.source().equals(source))
                .map(Held::item)
                .toList();
    }

    Set<Refusal> refusals(String source, Intent intent, Reading reading) {
        Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
        refusals.addAll(reading.refusals());
        if (intent != Intent.ADD && !shared && !haveLoaded.contains(source) && !held.isEmpty()) {
            boolean certain = !haveRun.contains(source) && reading.whole();
            refusals.add(certain ? Refusal.STRANGER : Refusal.PERHAPS_A_STRANGER);
        }
        if (intent == Intent.REBUILD && !reading.whole()) {
            refusals.add(Refusal.INCOMPLETE_REBUILD);
        }
        return refusals;
    }

    /** Promise 23: a read that is not whole replaces nothing, and so loads only into an empty table. */
    boolean skips(Intent intent, Reading reading) {
        return intent != Intent.ADD && !reading.whole() && !held.isEmpty();
    }

    /** Loads a reading, and returns how many earlier rows were removed, including any that it put back. */
    int load(String source, Intent intent, Reading reading) {
        if (held.isEmpty()) {
            // A table without rows need not remember who loaded it.
            haveLoaded.clear();
        }
        int removed = 0;
        if (intent == Intent.REBUILD || (intent == Intent.REPLACE && !keyed)) {
            removed += remove(source, row -> true);
        } else if (intent == Intent.REPLACE) {
            Set<Long> sent = new HashSet<>();
            reading.parts().forEach(part -> part.rows().forEach(item -> sent.add(item.id())));
            removed += remove(source, row -> !sent.contains(row.item().id()));
        }
        for (Part part : reading.parts()) {
            if (keyed) {
                upsert(source, part);
            } else {
                if (part.landing() == Landing.REPLACE) {
                    removed += remove(source, row -> row.load().equals(part.load()));
                }
                append(source, part);
            }
        }
        haveRun.add(source);
        if (reading.rows() > 0) {
            haveLoaded.add(source);
        }
        return removed;
    }

    /** Promise 24: nothing removes the rows of another source. */
    private int remove(String source, Predicate<Held> scope) {
        int before = held.size();
        held.removeIf(row -> row.source().equals(source) && scope.test(row));
        return before - held.size();
    }

    /** Promise 27: an upsert leaves an absent column alone. */
    private void upsert(String source, Part part) {
        Map<Long, Held> byKey = new HashMap<>();
        held.forEach(row -> byKey.put(row.item().id(), row));
        for (Item item : part.rows()) {
            Held old = byKey.get(item.id());
            Item merged = old == null || part.hasNote()
                    ? item
                    : item.withNote(old.item().note());
            byKey.put(item.id(), new Held(source, part.load(), merged));
        }
        held.clear();
        held.addAll(byKey.values());
    }

    private void append(String source, Part part) {
        List<Item> own = rowsOf(source);
        List<Item> added = part.landing() == Landing.MATCH ? Item.minus(part.rows(), own) : part.rows();
        added.forEach(item -> held.add(new Held(source, part.load(), item)));
    }
}
