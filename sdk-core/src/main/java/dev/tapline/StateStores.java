package dev.tapline;

import dev.tapline.data.ConfigException;
import dev.tapline.spi.ConnectorFactory;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.state.internal.FileStateStore;
import dev.tapline.state.internal.JdbcStateStore;
import dev.tapline.state.internal.MemoryStateStore;
import java.nio.file.Path;
import javax.sql.DataSource;

/** Places to keep a pipeline's progress. Give each pipeline its own. */
public final class StateStores {
    private StateStores() {}

    /** Returns a store in one S3 object, kept consistent by conditional writes. Close it when you are done. */
    public static <T extends StateStore> T s3(ConnectorFactory<T> config) {
        return config.create();
    }

    /**
     * Returns a store in the table {@code tapline_state} of a Redshift or PostgreSQL database, which may hold many
     * pipelines' states under different names. The data source stays the caller's to close.
     *
     * @throws ConfigException if the name is blank, has a space at either end, or is longer than 255 bytes
     */
    public static StateStore jdbc(DataSource database, String name) {
        return new JdbcStateStore(database, name);
    }

    /** Returns an empty store that lasts as long as the object does, for tests. */
    public static StateStore memory() {
        return memory(State.EMPTY);
    }

    /** Returns a store in memory that starts from a given state. */
    public static StateStore memory(State initial) {
        return new MemoryStateStore(initial);
    }

    /**
     * Returns a store in a JSON file, which may be a state file that another Singer tool wrote. A missing file is a
     * first run. Saves are atomic, synced to disk, and safe between the processes of one machine.
     */
    public static StateStore file(Path file) {
        return new FileStateStore(file);
    }
}
