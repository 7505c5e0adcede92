package dev.tapline.testkit.contract;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.Output;
import dev.tapline.spi.Scope;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The numbers that some place holds, as the stream {@code numbers}: read in full, or by a bookmark on the highest. */
record PlaceTap(String place, boolean inFull, List<Long> numbers, Consumer<Output> beforeRows) implements Tap {
    static final Schema SCHEMA = CountingTap.schema("numbers");

    // Versions must differ even between two reads in one millisecond.
    private static final AtomicLong VERSIONS = new AtomicLong(1_000);

    static PlaceTap inFull(String place, long... numbers) {
        return new PlaceTap(place, true, LongStream.of(numbers).boxed().toList(), out -> {});
    }

    static PlaceTap incremental(String place, long... numbers) {
        return new PlaceTap(place, false, inFull(place, numbers).numbers(), out -> {});
    }

    /** Returns a tap that does this before it sends its rows. */
    PlaceTap first(Consumer<Output> call) {
        return new PlaceTap(place, inFull, numbers, call);
    }

    @Override
    public Catalog discover() {
        return Catalog.of(CatalogStream.of(SCHEMA)
                .withDefaultReplication(inFull ? Replication.FULL_TABLE : Replication.INCREMENTAL));
    }

    @Override
    public String origin(CatalogStream stream) {
        return place;
    }

    @Override
    public Optional<Scope.Kind> removes(CatalogStream stream) {
        return Optional.of(inFull ? Scope.Kind.OTHER_VERSIONS : Scope.Kind.TAGGED);
    }

    /** A place named like a file has rows that are tagged by their tap, and any other is like a table. */
    @Override
    public boolean mayResend(CatalogStream stream) {
        return !place.endsWith(".csv");
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        return List.of(new Split(SCHEMA.stream(), inFull ? Json.object() : from.bookmark(SCHEMA.stream())));
    }

    @Override
    public void read(Split split, Output out) {
        long past = split.work().find("highest").map(Json::asLong).orElse(Long.MIN_VALUE);
        OptionalLong version = inFull ? OptionalLong.of(VERSIONS.incrementAndGet()) : OptionalLong.empty();
        List<Row> rows = numbers.stream()
                .filter(n -> n > past)
                .map(n -> Row.of(SCHEMA, n))
                .toList();
        beforeRows.accept(out);
        out.rows(new Batch(SCHEMA, rows, "", version));
        version.ifPresent(number -> out.activate(SCHEMA.stream(), number));
        out.mark(
                inFull
                        ? Json.object()
                        : Json.object().with("highest", numbers.stream().reduce(past, Math::max)));
    }

    @Override
    public State advance(State from, List<Json> marks) {
        return from.withBookmark(SCHEMA.stream(), marks.get(marks.size() - 1).asObject());
    }
}
