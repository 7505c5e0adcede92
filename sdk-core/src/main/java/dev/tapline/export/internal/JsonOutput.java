package dev.tapline.export.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.export.FileFormat;
import dev.tapline.singer.internal.RecordWriter;
import java.io.IOException;
import java.io.OutputStream;

/** JSON Lines. */
record JsonOutput() implements OutputFormat {
    @Override
    public String name() {
        return "jsonl";
    }

    @Override
    public BatchWriter open(OutputStream out, Schema schema, FileFormat options) throws IOException {
        RecordWriter lines = new RecordWriter(out, schema);
        return new BatchWriter() {
            @Override
            public void write(Batch batch) throws IOException {
                lines.write(batch);
            }

            @Override
            public void finish() throws IOException {
                lines.flush();
            }
        };
    }
}
