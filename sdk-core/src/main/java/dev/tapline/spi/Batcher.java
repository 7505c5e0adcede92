package dev.tapline.spi;

import dev.tapline.data.Batch;
import dev.tapline.data.Row;
import dev.tapline.spi.internal.ColumnBatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Gathers a tap's rows into batches of bounded size. Call {@link #flush} before a mark and at the end. */
public final class Batcher {
    private final ObjLongConsumer<Batch> out;
    private final String source;
    private final OptionalLong version;
    private final List<Row> rows = new ArrayList<>();

    private long sourceBytes;

    /** Takes the source and version that each {@link Batch} will carry. */
    public Batcher(Output out, String source, OptionalLong version) {
        this(
                (batch, sourceBytes) -> {
                    out.bytesRead(batch.schema().stream(), sourceBytes);
                    out.rows(batch);
                },
                source,
                version);
    }

    /** Gathers rows that come from no tap. */
    public Batcher(Consumer<Batch> out) {
        this((batch, sourceBytes) -> out.accept(batch), "", OptionalLong.empty());
    }

    private Batcher(ObjLongConsumer<Batch> out, String source, OptionalLong version) {
        this.out = out;
        this.source = source;
        this.version = version;
    }

    /** Adds a row whose source text was about {@code size} bytes long. A change of schema starts a new batch. */
    public void add(Row row, long size) {
        if (!rows.isEmpty() && !rows.get(0).schema().equals(row.schema())) {
            flush();
        }
        rows.add(row);
        sourceBytes += size;
        if (ColumnBatcher.isFull(row.schema(), rows.size(), sourceBytes)) {
            flush();
        }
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
            out.accept(batch, read);
        }
    }
}
