package dev.tapline.spi;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.spi.internal.ColumnBatcher;
import dev.tapline.spi.internal.JsonRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Gathers a tap's rows into batches of bounded size. Call {@link #flush} before a mark and at the end. */
public final class Batcher {
    private final Consumer<Batch> out;
    private final Optional<Output> tapOutput;
    private final String source;
    private final OptionalLong version;
    private final List<Row> rows = new ArrayList<>();
    private final Map<Schema, JsonRows> grown = new HashMap<>();

    private long sourceBytes;

    /** Takes the source and version that each {@link Batch} will carry. */
    public Batcher(Output out, String source, OptionalLong version) {
        this(out::rows, Optional.of(out), source, version);
    }

    /** Gathers rows that come from no tap. */
    public Batcher(Consumer<Batch> out) {
        this(out, Optional.empty(), "", OptionalLong.empty());
    }

    private Batcher(Consumer<Batch> out, Optional<Output> tapOutput, String source, OptionalLong version) {
        this.tapOutput = tapOutput;
        this.out = out;
        this.source = source;
        this.version = version;
    }

    /**
     * Adds a row whose source text was about {@code size} bytes long. A change of schema starts a new batch. What {@link
     * Row#fromJson} has kept aside is treated as by {@link #addJson}.
     */
    public void add(Row row, long size) {
        if (row.leftOut().members().isEmpty()) {
            // Once a schema has grown, all its rows take the new one, or each would start a batch.
            JsonRows growing = grown.isEmpty() ? null : grown.get(row.schema());
            gather(growing == null ? row : row.as(growing.schema()), size);
        } else {
            Map<String, Json> members = new LinkedHashMap<>(row.toJson().members());
            row.leftOut().members().forEach(members::putIfAbsent);
            typed(row.schema(), new Json.Obj(members), row.line())
                    .ifPresent(whole -> gather(row.isDelete() ? whole.asDelete() : whole, size));
        }
    }

    private void gather(Row row, long size) {
        if (!rows.isEmpty() && !rows.get(0).schema().equals(row.schema())) {
            flush();
        }
        rows.add(row);
        sourceBytes += size;
        if (ColumnBatcher.isFull(row.schema(), rows.size(), sourceBytes)) {
            flush();
        }
    }

    /**
     * Adds a JSON object as a row. A field that the schema lacks gets a column, whose type is inferred. A value that does
     * not fit its column makes a {@linkplain Output#reject bad record}.
     *
     * @param line where the object starts in its source, or 0
     * @throws DataException at a bad record, unless the user has chosen to go on
     */
    public void addJson(Schema schema, Json.Obj object, long line) {
        typed(schema, object, line)
                .ifPresent(row -> gather(row, object.toString().length()));
    }

    private Optional<Row> typed(Schema schema, Json.Obj object, long line) {
        JsonRows growing = grown.computeIfAbsent(schema, same -> new JsonRows(schema, schema.key(), List.of()));
        // The schema keeps a column that the source has renamed, so only the object shows that a hidden one has gone.
        if (object.members().keySet().stream().anyMatch(name -> growing.schema().indexOf(name) < 0)) {
            tapOutput.ifPresent(output -> output.checkColumns(
                    schema.stream(),
                    source,
                    object.members().keySet(),
                    List.of(Set.copyOf(growing.schema().names()))));
        }
        growing.learn(List.of(object), List.of());
        return growing.row(object, source, line, this::reject);
    }

    private void reject(BadRecord bad) {
        tapOutput.orElseThrow(() -> new DataException("Bad record in " + bad)).reject(bad);
    }

    /** Returns the version that each batch carries. */
    public OptionalLong version() {
        return version;
    }

    /** Sends the rows so far, if there are any. */
    public void flush() {
        if (!rows.isEmpty()) {
            Batch batch = new Batch(rows.get(0).schema(), rows, source, version);
            rows.clear();
            long read = sourceBytes;
            sourceBytes = 0;
            tapOutput.ifPresent(output -> output.bytesRead(batch.schema().stream(), read));
            out.accept(batch);
        }
    }
}
