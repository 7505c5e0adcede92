package dev.tapline.export.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.export.FileFormat;
import dev.tapline.singer.internal.RecordWriter;
import java.io.IOException;
import java.io.OutputStream;

/** Turns rows of one schema into the bytes of one file. */
interface RowWriter {
    void write(Batch batch) throws IOException;

    /** Passes on any bytes that are held back. */
    void flush() throws IOException;

    static RowWriter of(FileFormat format, Schema schema, OutputStream out) throws IOException {
        if (format.syntax() == FileFormat.Syntax.CSV) {
            return new CsvWriter(out, schema, format.defuseFormulas());
        }
        RecordWriter lines = new RecordWriter(out, schema);
        return new RowWriter() {
            @Override
            public void write(Batch batch) throws IOException {
                lines.write(batch);
            }

            @Override
            public void flush() throws IOException {
                lines.flush();
            }
        };
    }
}
