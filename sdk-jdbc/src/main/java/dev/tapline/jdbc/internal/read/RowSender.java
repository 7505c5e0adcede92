package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.ColumnBatcher;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Sends one split's decoded rows to the engine, and rejects those with a value that could not be read. */
public final class RowSender implements RowSink {
    private static final int LEAST_ROWS_A_MARK = 1_000;
    // Marks wait in memory for a checkpoint, so they thin out to one for each hundredth of the rows so far.
    private static final int MARK_SPACING = 100;

    private final Source source;
    private final Schema schema;
    private final Output out;
    private final OptionalLong version;
    private final ColumnBatcher batcher;
    private long sent;
    private long sentAtMark;

    public RowSender(Source source, OptionalLong version, Output out) {
        this.source = source;
        this.schema = source.schema();
        this.out = out;
        this.version = version;
        this.batcher = new ColumnBatcher(out, schema, "", version);
    }

    Schema schema() {
        return schema;
    }

    /** Sends the schema, so that a stream without rows has a table too. */
    public void announce() {
        batcher.flush();
        out.rows(new Batch(schema, List.of(), "", version));
    }

    /** Ends a whole read. */
    public void activate() {
        announce();
        out.activate(schema.stream(), version.getAsLong());
    }

    @Override
    public ColumnBatcher cells() {
        return batcher;
    }

    @Override
    public void add(long size) {
        sent++;
        batcher.add(0, size);
    }

    @Override
    public void send(@Nullable Object[] values) {
        sent++;
        long size = 0;
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof SourceColumn.Unreadable) {
                batcher.discard();
                out.reject(source.fault(values).orElseThrow());
                return;
            }
            if (value == Json.Null.INSTANCE && source.columns().get(i).nullable()) {
                batcher.vector(i).setJson(batcher.row(), Json.Null.INSTANCE);
            } else {
                batcher.vector(i).set(batcher.row(), value);
            }
            size += size(value);
        }
        batcher.add(0, size);
    }

    boolean isMarkDue() {
        return sent - sentAtMark >= Math.max(LEAST_ROWS_A_MARK, sent / MARK_SPACING);
    }

    void mark(Json position) {
        batcher.flush();
        out.mark(position);
        sentAtMark = sent;
    }

    public void flush() {
        batcher.flush();
    }

    static long size(@Nullable Object value) {
        if (value == null) {
            return 0;
        } else if (value instanceof String text) {
            return text.length();
        } else if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        // Numbers are ruled out first, since failing the test for an interface is slow.
        return value instanceof Number || !(value instanceof Json)
                ? Long.BYTES
                : value.toString().length();
    }
}
