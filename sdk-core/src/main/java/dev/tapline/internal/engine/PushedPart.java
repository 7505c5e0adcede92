package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.internal.engine.commit.Pending;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.Batcher;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Stages one task's rows of a {@link PushedRun}, in any JVM. */
public final class PushedPart implements AutoCloseable {
    private final Schema schema;
    private final PartWriter writer;
    private final Batcher batcher;
    private long rows;
    private @Nullable RuntimeException failure;

    /** Of two records of a key, that of the higher partition wins. */
    public PushedPart(TwoPhaseTarget target, RunId run, Schema schema, int partition) {
        Attempt attempt = new Stager.Place(run, "1", partition, schema.stream())
                .unshared()
                .attempt(0, OptionalLong.empty(), false);
        Route route = new Route(schema, Optional.empty(), Optional.empty(), (selected, output) -> Optional.empty());
        PartWriter opened = target.open(attempt, schema, PushedPart::fail);
        this.schema = schema;
        this.writer = opened;
        this.batcher = new Batcher(batch -> opened.write(route.apply(batch, PushedPart::fail)));
    }

    public void write(Row row) {
        guarded(() -> batcher.add(row, size(row)));
        rows++;
    }

    public Json finish() {
        guarded(batcher::flush);
        return Pending.toJson(new Load.Part(schema, OptionalLong.empty(), rows, writer.finish()), List.of(schema));
    }

    @Override
    public void close() {
        writer.close();
    }

    // A failure sticks, so that an engine which swallows it cannot commit a part that lacks a batch.
    private void guarded(Runnable work) {
        if (failure != null) {
            throw failure;
        }
        try {
            work.run();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private static void fail(BadRecord bad) {
        throw new DataException("Bad record in " + bad);
    }

    // Only what can be large matters, since this bounds a batch.
    private long size(Row row) {
        long size = 0;
        for (int i = 0; i < schema.columns().size(); i++) {
            Object value = row.get(i);
            if (value instanceof byte[] bytes) {
                size += bytes.length;
            } else if (value instanceof String || value instanceof Json) {
                size += value.toString().length();
            }
        }
        return size;
    }
}
