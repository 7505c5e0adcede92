package dev.tapline.export.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.export.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** CSV, as {@link CsvWriter} writes it. */
record CsvOutput() implements OutputFormat {
    @Override
    public String name() {
        return "csv";
    }

    @Override
    public Batch writable(Batch batch, Consumer<BadRecord> rejects) {
        return OutputFormat.withUtf8Fields("CSV", false, batch, rejects);
    }

    @Override
    public BatchWriter open(OutputStream out, Schema schema, FileFormat options) throws IOException {
        return new CsvWriter(out, schema, options.defuseFormulas());
    }
}
