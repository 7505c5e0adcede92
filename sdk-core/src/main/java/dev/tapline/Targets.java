package dev.tapline;

import dev.tapline.data.Batch;
import dev.tapline.export.FileTarget;
import dev.tapline.export.FilesTargetConfig;
import dev.tapline.internal.FunctionTarget;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.singer.ProcessTarget;
import dev.tapline.singer.internal.SingerTarget;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.spi.Target;
import java.io.OutputStream;
import java.util.List;

/** The destinations of rows. Close a target when you are done with it. */
public final class Targets {
    /** Stores rows for {@link #batches}. It is called by one thread at a time in a run, and never without rows. */
    @FunctionalInterface
    public interface BatchWriter {
        /**
         * Returns once the rows are stored. After a {@link dev.tapline.data.TransientException} or an {@link
         * java.io.IOException} it gets the same batch again, under the sync's retry policy. Any other exception ends the run.
         */
        void write(Batch batch) throws Exception;
    }

    private Targets() {}

    /** Loads each stream into a Treasure Data table, through its bulk import API. */
    public static <T extends Target> T treasureData(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Loads each stream into a Redshift table, through files staged on S3. */
    public static <T extends Target> T redshift(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Loads each stream into a PostgreSQL table, through COPY. */
    public static <T extends Target> T postgres(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Adds JSON Lines or CSV files to S3, under a prefix for each stream. */
    public static <T extends Target> T s3(ConnectorFactory<T> config) {
        return config.create();
    }

    /** Adds JSON Lines or CSV files to a local folder, in a subfolder for each stream. */
    public static FileTarget files(FilesTargetConfig config) {
        return config.create();
    }

    /** Runs a Singer target, given as a program and its arguments. Delivery is at least once. */
    public static ProcessTarget process(String... command) {
        return new ProcessTarget(List.of(command));
    }

    /** Writes Singer messages to a stream, which is flushed but not closed. Delivery is at least once. */
    public static Target singer(OutputStream lines) {
        return new SingerTarget(lines);
    }

    /**
     * Hands batches of rows to a function, in order. Delivery is at least once: after a failure, the next run sends the
     * rows since the last checkpoint again.
     */
    public static Target batches(BatchWriter function) {
        return new FunctionTarget(function);
    }

    /** Keeps tables in memory, for tests, with the same keys, versions and commits as a database. */
    public static MemoryTarget memory() {
        return new MemoryTarget();
    }
}
