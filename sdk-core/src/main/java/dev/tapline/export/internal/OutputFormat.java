package dev.tapline.export.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.export.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/**
 * A kind of file that the file targets can write. A module adds one by naming its class in {@code META-INF/services}
 * under this interface's name. One instance serves all threads, and it should load its library only when it opens a file.
 */
public interface OutputFormat {
    /** Turns batches of one schema into the bytes of one file, on one thread at a time. */
    interface BatchWriter {
        void write(Batch batch) throws IOException;

        /** Writes what is held back, and any footer. It is not called for a file that is abandoned. */
        void finish() throws IOException;
    }

    /** Returns its value of {@code format}, which is also its files' extension: lower-case letters alone. */
    String name();

    /** Returns the rows that the format can hold, and rejects the others. It is asked before a file is begun. */
    default Batch writable(Batch batch, Consumer<BadRecord> rejects) {
        return batch;
    }

    /** Begins a file. The caller buffers the stream, gzips it if the options say so, and closes it. */
    BatchWriter open(OutputStream out, Schema schema, FileFormat options) throws IOException;
}
