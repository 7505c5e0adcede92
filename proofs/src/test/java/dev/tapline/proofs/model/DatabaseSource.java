package dev.tapline.proofs.model;

import dev.tapline.Sync;
import dev.tapline.catalog.Catalog;
import dev.tapline.proofs.model.Reading.Landing;
import dev.tapline.proofs.model.Reading.Part;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A database's table with two replication keys: the integer {@code tick}, and the same as the time {@code changed_at}.
 * No row is later than promise 26 allows, so every run must leave all the table's rows in the destination, once,
 * whatever its state.
 */
public final class DatabaseSource extends Source {
    private static final int WINDOW = 1_000;
    private static final long MILLIS_A_TICK = 15 * 60 * 1_000 / WINDOW;

    /** More rows than a bookmark lists one by one. */
    private static final int BURST = 2_100;

    private enum Change {
        INSERT,
        LATE_ROW,
        NULL_KEY,
        UPDATE,
        PURGE,
        TIES
    }

    private final Consumer<String> sql;
    private final Tap tap;
    private final String schema;
    private final String table;
    private final boolean keyed;
    private final Catalog catalog;
    private final List<Item> rows = new ArrayList<>();
    private long clock = 10_000;
    private long lastSerial = 100;

    public DatabaseSource(Consumer<String> sql, Tap tap, String schema, boolean keyed) {
        this.sql = sql;
        this.tap = tap;
        this.schema = schema;
        this.table = schema + "." + Item.STREAM;
        this.keyed = keyed;
        sql.accept("CREATE SCHEMA " + schema + "; CREATE TABLE " + table + " (id BIGINT" + (keyed ? " PRIMARY KEY" : "")
                + ", tick BIGINT, changed_at TIMESTAMP, note VARCHAR(40))");
        this.catalog = tap.discover();
    }

    @Override
    List<String> options() {
        return List.of("tick", "changed_at");
    }

    @Override
    String change(long firstId, Random random) {
        Change change = rows.isEmpty() ? Change.INSERT : Draw.oneOf(random, Change.values());
        return switch (change) {
            case INSERT -> "insert " + insert(newRows(1 + random.nextInt(3), firstId, advance(random), random));
            case LATE_ROW -> "insert late " + insert(newRows(1, firstId, late(random), random));
            case NULL_KEY -> "insert " + insert(newRows(1, firstId, null, random));
            case TIES -> "insert ties " + insert(newRows(Draw.oneOf(random, 3, BURST), firstId, clock, random));
            case UPDATE -> {
                Item old = Draw.from(random, rows);
                long tick = random.nextBoolean() ? advance(random) : late(random);
                Item changed = new Item(
                        old.id(), tick, Item.draw(firstId, tick, random).note());
                delete(old.id(), old.tick());
                yield "update " + old + " to " + insert(List.of(changed));
            }
            case PURGE -> {
                Long tick = Draw.from(random, rows).tick();
                sql.accept("DELETE FROM " + table + " WHERE " + hasTick(tick));
                rows.removeIf(row -> Objects.equals(row.tick(), tick));
                yield "purge the rows of tick " + tick;
            }
        };
    }

    @Override
    Sync syncTo(Target target, Method method) {
        return Sync.from(tap)
                .to(target)
                .withCatalog(catalog.select(
                        Item.STREAM,
                        stream -> method.fullTable() ? stream.fullTable() : stream.incremental(method.option())));
    }

    @Override
    List<Item> records() {
        return List.copyOf(rows);
    }

    @Override
    Progress start() {
        return method -> read(rows.size());
    }

    @Override
    public void close() {
        tap.close();
        sql.accept("DROP SCHEMA " + schema + " CASCADE");
    }

    private Reading read(long leastRead) {
        Part all = new Part(table, List.copyOf(rows), true, Landing.MATCH);
        return new Reading(
                List.of(all), leastRead, true, Set.of(), method -> read(method.fullTable() ? rows.size() : 0));
    }

    private long advance(Random random) {
        clock += Draw.oneOf(random, 0, 1, WINDOW / 2, WINDOW, 2 * WINDOW);
        return clock;
    }

    private long late(Random random) {
        return clock - Draw.oneOf(random, 1, WINDOW / 2, WINDOW);
    }

    private List<Item> newRows(int count, long firstId, Long tick, Random random) {
        return IntStream.range(0, count)
                .mapToObj(i -> Item.draw(firstId, tick, random))
                .map(row -> keyed ? new Item(firstId + ++lastSerial, tick, row.note()) : row)
                .toList();
    }

    private String insert(List<Item> added) {
        sql.accept("INSERT INTO " + table + " VALUES "
                + added.stream().map(DatabaseSource::values).collect(Collectors.joining(", ")));
        rows.addAll(added);
        return Item.show(added);
    }

    private void delete(long id, Long tick) {
        sql.accept("DELETE FROM " + table + " WHERE id = " + id + " AND " + hasTick(tick));
        rows.removeIf(row -> row.id() == id && Objects.equals(row.tick(), tick));
    }

    private static String hasTick(Long tick) {
        return tick == null ? "tick IS NULL" : "tick = " + tick;
    }

    private static String values(Item row) {
        Instant time = row.tick() == null ? null : Instant.ofEpochMilli(row.tick() * MILLIS_A_TICK);
        return "(" + row.id() + ", " + row.tick() + ", " + quoted(time) + ", " + quoted(row.note()) + ")";
    }

    private static String quoted(Object value) {
        return value == null ? "NULL" : "'" + value + "'";
    }
}
