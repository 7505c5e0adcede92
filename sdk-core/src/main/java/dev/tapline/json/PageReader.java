package dev.tapline.json;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.catalog.Replication;
import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.incremental.NewRows;
import dev.tapline.internal.incremental.ReadClock;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.spi.Batcher;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.JsonRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run's read of a {@link JsonTap}. */
final class PageReader {
    /** The member of a bookmark that has the columns so far, so that a later run gives them the same types. */
    private static final String COLUMNS = "tapline_columns";

    private static final StoredFormat FORMAT = new StoredFormat("columns of a JSON stream", 1);

    private final Schema declared;
    private final CatalogStream stream;
    private final Json.Obj from;
    private final Output out;
    private final JsonRows rows;
    private final Optional<String> field;
    private final List<Set<String>> seenTogether = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private final Set<String> expected;
    private final Batcher batcher;
    private final ReadClock clock = new ReadClock();
    private long objectSize;
    private boolean checkpointDue;
    private @Nullable NewRows fresh;

    PageReader(Schema declared, List<String> key, CatalogStream stream, Json.Obj from, Output out) {
        this.declared = declared;
        this.stream = stream;
        this.from = from;
        this.out = out;
        this.rows = rows(declared, key, stream, from);
        this.field = stream.replication() == Replication.FULL_TABLE
                ? Optional.empty()
                : Optional.of(NewRows.replicationKey(stream));
        this.batcher = new Batcher(out, "", OptionalLong.empty());
        savedColumns(from).forEach(column -> seen.add(column.name()));
        seen.addAll(declared.names());
        seenTogether.add(Set.copyOf(seen));
        this.expected = Set.copyOf(rows.schema().names());
    }

    /** Starts with the columns that earlier runs have sent, and then those of the catalog. */
    static JsonRows rows(Schema declared, List<String> key, CatalogStream stream, Json.Obj bookmark) {
        List<Column> known = new ArrayList<>(savedColumns(bookmark));
        known.addAll(stream.schema().columns());
        return new JsonRows(declared, stream.key().isEmpty() ? key : stream.key(), known);
    }

    private static List<Column> savedColumns(Json.Obj bookmark) {
        return bookmark.find(COLUMNS)
                .map(stored -> FORMAT.read(
                        stored,
                        json -> json.get("types").asObject().members().entrySet().stream()
                                .map(column -> Column.of(
                                        column.getKey(),
                                        Type.parse(column.getValue().asText())))
                                .toList()))
                .orElse(List.of());
    }

    void read(JsonTap.Fetch fetch, boolean ascending) {
        if (field.filter(name -> rows.schema().indexOf(name) >= 0).isPresent() && rows.hasKey()) {
            startIncrement();
        }
        Pages pages =
                new Pages(declared.stream(), fetch, Optional.ofNullable(fresh).flatMap(this::since));
        boolean inOrder = ascending;
        while (pages.hasNext()) {
            send(out.retrying(pages::next), pages.name());
            if (inOrder && fresh != null && !fresh.isInOrder()) {
                inOrder = false;
                out.warn("Stream " + declared.stream() + " is declared ascending, but " + pages.name() + " is not in"
                        + " the order of " + field.orElseThrow() + ". Have the source sort by it, or remove"
                        + " ascending(): a run that fails after a checkpoint would skip the rows that come late.");
            }
            checkpointDue = inOrder;
        }
        if (fresh != null) {
            mark(fresh.finish());
        }
        if (!rows.schema().columns().isEmpty() && rows.hasKey()) {
            out.rows(Batch.of(rows.schema(), List.of()));
        }
    }

    private void send(JsonTap.Page page, String source) {
        List<Json.Obj> objects = page.objects();
        checkHiddenColumns(objects, source);
        rows.learn(objects, page.stated);
        if (field.isPresent() && fresh == null && !objects.isEmpty()) {
            startIncrement();
        }
        for (Json item : page.items) {
            if (item instanceof Json.Obj object) {
                objectSize = object.toString().length();
                rows.row(object, source, 0, out::reject).ifPresent(this::offer);
            } else {
                String reason = "an item is not a JSON object. Give Page.of the list that holds the objects.";
                Json.Obj shown = Json.object().with("item", item);
                out.reject(new BadRecord(declared.stream(), source, 0, "", reason, List.of(), shown));
            }
        }
        batcher.flush();
    }

    /** A checkpoint waits for the end of a tie, since a table without a key must get equal rows in one commit. */
    private void offer(Row row) {
        NewRows increment = fresh;
        if (increment == null) {
            add(row);
            return;
        } else if (checkpointDue && increment.isInOrder() && increment.isHighest(row)) {
            checkpointDue = false;
            increment.checkpoint().ifPresent(this::mark);
        }
        increment.offer(row);
    }

    private void add(Row row) {
        batcher.add(row, objectSize);
    }

    /** The schema keeps a column that the source has renamed, so only the objects show that a hidden one has gone. */
    private void checkHiddenColumns(List<Json.Obj> objects, String source) {
        for (Json.Obj object : objects) {
            Set<String> fields = object.members().keySet();
            if (seen.addAll(fields)) {
                out.checkColumns(declared.stream(), source, fields, seenTogether);
                if (!expected.containsAll(fields)) {
                    List<Set<String>> known = new ArrayList<>(seenTogether);
                    known.add(expected);
                    out.checkColumns(declared.stream(), source, fields, known);
                }
                seenTogether.add(Set.copyOf(fields));
            }
        }
    }

    private void startIncrement() {
        String name = field.orElseThrow();
        Type type = rows.schema().column(name).type();
        if (declared.indexOf(name) < 0 && !isOrdered(type)) {
            throw new ConfigException("Cannot tell how the field " + name + " of stream " + declared.stream()
                    + " is ordered: its first values are not all ISO 8601 times, or all numbers. Declare it with"
                    + " withColumn as Type.TIMESTAMP, as Type.INTEGER or Type.DECIMAL for numbers in quotes, or as"
                    + " Type.TEXT if it sorts as text.");
        }
        rows.fix(name);
        fresh = new NewRows(rows.schema(), NewRows.work(stream, name, from), out, this::add, Optional.of(clock));
    }

    private static boolean isOrdered(Type type) {
        return !Set.of(Type.Kind.TEXT, Type.Kind.JSON, Type.Kind.BOOLEAN).contains(type.kind());
    }

    private Optional<String> since(NewRows increment) {
        boolean local = rows.schema().column(field.orElseThrow()).type().equals(Type.LOCAL_TIMESTAMP);
        // The lookback may reach below zero, which a server may not take for an id.
        return increment
                .floor()
                .filter(floor -> !(floor instanceof Number number && number.doubleValue() < 0))
                .map(Values::text)
                .map(text -> local ? text.replace("Z", "") : text);
    }

    private void mark(Json.Obj bookmark) {
        batcher.flush();
        Map<String, String> types = new LinkedHashMap<>();
        rows.schema()
                .columns()
                .forEach(column -> types.put(column.name(), column.type().toString()));
        out.mark(Json.object()
                .with("id", stream.id())
                .with("bookmark", bookmark.with(COLUMNS, FORMAT.stamp().with("types", types))));
    }
}
