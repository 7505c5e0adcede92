package dev.tapline.proofs.model;

import dev.tapline.spi.Target;
import java.util.List;

/** A real table target, and a way to look into its table. */
public abstract class Destination implements AutoCloseable {
    abstract Target target();

    /** Returns the table's rows, in which a column that it lacks is null. A missing table has none. */
    abstract List<Item> rows();

    /** Says whether the user has declared that several sources feed the table. */
    boolean isShared() {
        return false;
    }

    @Override
    public void close() {
        target().close();
    }
}
