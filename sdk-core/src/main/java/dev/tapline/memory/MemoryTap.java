package dev.tapline.memory;

import dev.tapline.catalog.Catalog;
import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.internal.incremental.Lookback;
import dev.tapline.internal.incremental.NewRows;
import dev.tapline.memory.internal.LooseNames;
import dev.tapline.memory.internal.ObjectsToRows;
import dev.tapline.spi.Batcher;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.Tap;
import dev.tapline.state.State;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Streams of rows from {@code Iterable}s, which are iterated anew, and lazily, in every run. A catalog can make a stream
 * incremental by any column; the rows need not be in its order. Those within the {@linkplain Lookback lookback}, and
 * those without a value, are held in memory until the iteration ends.
 */
public final class MemoryTap implements Tap {
    private record Source(String stream, Supplier<Schema> schema, Function<Schema, Stream<Row>> rows) {}

    private final List<Source> sources;

    /** Each row is sent {@linkplain Row#as under} the schema. */
    public MemoryTap(Schema schema, Iterable<Row> rows) {
        this(List.of(new Source(schema.stream(), () -> schema, same -> ObjectsToRows.each(rows))));
    }

    private MemoryTap(List<Source> sources) {
        this.sources = sources;
    }

    /** Returns a tap whose columns are the class's properties, or are inferred from the objects. See {@code Taps.of}. */
    public static <T> MemoryTap of(String stream, Class<T> type, Iterable<? extends T> objects) {
        ObjectsToRows mapping = new ObjectsToRows(type, objects);
        return new MemoryTap(List.of(new Source(stream, mapping.schema(stream), mapping::rows)));
    }

    /** Returns a tap that sends the objects' fields in the schema's columns. See {@code Taps.of}. */
    public static <T> MemoryTap of(Schema schema, Class<T> type, Iterable<? extends T> objects) {
        ObjectsToRows mapping = new ObjectsToRows(type, objects);
        return new MemoryTap(List.of(new Source(schema.stream(), () -> schema, mapping::rows)));
    }

    /**
     * Returns a tap in which every stream has this key, so that targets keep the last row of each key. A column may be
     * named either way: {@code order_id} finds {@code orderId}.
     */
    public MemoryTap withKey(String... columns) {
        return new MemoryTap(sources.stream()
                .map(source ->
                        new Source(source.stream(), () -> keyed(source.schema().get(), columns), source.rows()))
                .toList());
    }

    /**
     * Returns a tap whose columns are named as a database's usually are: {@code updatedAt} becomes {@code updated_at}.
     * By default they have the properties' names. Fields inside a JSON value keep theirs. A run throws a {@code
     * DataException} if two columns come to share a name.
     */
    public MemoryTap withSnakeCaseColumns() {
        return new MemoryTap(sources.stream()
                .map(source -> new Source(
                        source.stream(),
                        () -> LooseNames.inSnakeCase(source.schema().get()),
                        renamed -> rowsUnder(renamed, source)))
                .toList());
    }

    /** Returns a tap with the streams of both. */
    public MemoryTap and(MemoryTap other) {
        return new MemoryTap(
                Stream.concat(sources.stream(), other.sources.stream()).toList());
    }

    @Override
    public Catalog discover() {
        return new Catalog(sources.stream()
                .map(source -> CatalogStream.of(source.schema().get()))
                .toList());
    }

    @Override
    public List<Split> plan(Catalog selected, State from) {
        Catalog offered = discover();
        return selected.streams().stream()
                .map(stream -> {
                    String name = offered.stream(stream.name()).name();
                    if (stream.replication() == Replication.FULL_TABLE) {
                        return new Split(name, Json.object());
                    }
                    return new Split(
                            name, NewRows.work(stream, NewRows.replicationKey(stream), from.bookmark(stream.id())));
                })
                .toList();
    }

    @Override
    public void read(Split split, Output out) {
        Source source = sources.stream()
                .filter(s -> s.stream().equals(split.stream()))
                .findFirst()
                .orElseThrow();
        Schema schema = source.schema().get();
        out.rows(Batch.of(schema, List.of()));
        Batcher batcher = new Batcher(out, "", OptionalLong.empty());
        Consumer<Row> send = row -> batcher.add(row, size(row));
        NewRows fresh = split.work().members().isEmpty() ? null : new NewRows(schema, split.work(), out, send);
        Consumer<Row> take = fresh == null ? send : fresh::offer;
        source.rows()
                .apply(schema)
                .forEachOrdered(given -> take.accept(given.schema().equals(schema) ? given : given.as(schema)));
        Optional<Json.Obj> bookmark = Optional.ofNullable(fresh).map(NewRows::finish);
        batcher.flush();
        bookmark.ifPresent(next ->
                out.mark(Json.object().with("id", split.work().get("id")).with("bookmark", next)));
    }

    /** The rows of an incremental stream are known by their values. */
    @Override
    public boolean mayResend(CatalogStream stream) {
        return stream.replication() != Replication.FULL_TABLE;
    }

    @Override
    public State advance(State from, List<Json> marks) {
        State state = from;
        for (Json mark : marks) {
            state = state.withBookmark(
                    mark.asObject().get("id").asText(), mark.asObject().objectAt("bookmark"));
        }
        return state;
    }

    private static Schema keyed(Schema schema, String... key) {
        return schema.withKey(Stream.of(key)
                .map(name -> LooseNames.among(schema.names(), name).orElse(name))
                .toArray(String[]::new));
    }

    private static Stream<Row> rowsUnder(Schema renamed, Source source) {
        Schema schema = source.schema().get();
        Row.Builder copy = Row.builder(renamed);
        return source.rows().apply(schema).map(given -> {
            Row row = given.as(schema);
            for (int i = 0; i < schema.columns().size(); i++) {
                if (!row.isAbsent(i)) {
                    copy.set(i, row.get(i));
                }
            }
            return row.isDelete() ? copy.build(row.line()).asDelete() : copy.build(row.line());
        });
    }

    // Only what can be large matters, since this bounds a batch.
    private static long size(Row row) {
        long size = 0;
        for (int i = 0; i < row.schema().columns().size(); i++) {
            Object value = row.get(i);
            size += value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0;
        }
        return size;
    }
}
