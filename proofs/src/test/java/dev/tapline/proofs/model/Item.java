package dev.tapline.proofs.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of the one stream that every source has and every destination gets. */
record Item(long id, @Nullable Long tick, @Nullable String note) {
    static final String STREAM = "orders";

    private static final int MOST_SHOWN = 8;

    static Item of(Function<String, @Nullable Object> columns) {
        Object tick = columns.apply("tick");
        return new Item(
                Long.parseLong(String.valueOf(columns.apply("id"))),
                tick == null ? null : Long.valueOf(tick.toString()),
                Objects.toString(columns.apply("note"), null));
    }

    /** Draws from few values, so that keys meet and whole rows repeat. */
    static Item draw(long firstId, @Nullable Long tick, Random random) {
        return new Item(firstId + random.nextInt(5), tick, Draw.oneOf(random, "red", "green", "blue", null));
    }

    /** Returns the copies in one list that the other lacks. */
    static List<Item> minus(List<Item> these, List<Item> those) {
        Map<Item, Integer> spare = new HashMap<>();
        those.forEach(item -> spare.merge(item, 1, Integer::sum));
        List<Item> rest = new ArrayList<>();
        for (Item item : these) {
            if (spare.merge(item, -1, Integer::sum) < 0) {
                rest.add(item);
            }
        }
        return rest;
    }

    static String show(List<Item> items) {
        String end = items.size() > MOST_SHOWN ? " ... " + items.size() + " in all]" : "]";
        return items.stream().limit(MOST_SHOWN).map(Item::toString).collect(Collectors.joining(" ", "[", end));
    }

    Item withNote(@Nullable String other) {
        return new Item(id, tick, other);
    }

    @Override
    public String toString() {
        return "(" + id + "," + tick + "," + note + ")";
    }
}
