package dev.tapline.parquet.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.export.FileFormat;
import dev.tapline.export.internal.OutputFormat;
import dev.tapline.export.internal.StagedLoad;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** Writes Parquet. Finding this service loads nothing of parquet-java. */
public final class ParquetOutput implements OutputFormat {
    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public boolean compressesItself() {
        return true;
    }

    @Override
    public Batch writable(Batch batch, Consumer<BadRecord> rejects) {
        return OutputFormat.withUtf8Fields("Parquet", true, batch, rejects);
    }

    @Override
    public BatchWriter open(OutputStream out, Schema schema, FileFormat options) {
        return ParquetRows.open(out, options.compression(), List.of());
    }

    @Override
    public void align(StagedLoad load, FileFormat options) throws IOException {
        new OneSchema(load).apply(options.compression());
    }
}
