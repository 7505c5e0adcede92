package dev.tapline.singer.internal;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.data.internal.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes rows of one schema as JSON Lines: each as the object that a RECORD message would hold, in UTF-8. Not
 * thread-safe; it buffers until {@link #flush}, and does not close its stream.
 */
public final class RecordWriter {
    /** How much a writer gathers before it passes it on. */
    static final int BUFFER_BYTES = 1 << 17;

    private final OutputStream lines;
    private final RowEncoder encoder;
    private final TextBuffer out = new TextBuffer();

    public RecordWriter(OutputStream lines, Schema schema) {
        this.lines = lines;
        this.encoder = new RowEncoder(schema);
    }

    public void write(Batch batch) throws IOException {
        ColumnVector[] vectors = Columns.of(batch).vectors();
        int rows = batch.rows().size();
        for (int row = 0; row < rows; row++) {
            encoder.write(vectors, row, out);
            out.put('\n');
            if (out.size() >= BUFFER_BYTES) {
                out.drainTo(lines);
            }
        }
    }

    public void flush() throws IOException {
        out.drainTo(lines);
        lines.flush();
    }
}
