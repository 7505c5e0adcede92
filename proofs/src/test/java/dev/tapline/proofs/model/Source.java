package dev.tapline.proofs.model;

import dev.tapline.Sync;
import dev.tapline.spi.Target;
import java.util.List;
import java.util.Random;

/** A real source, with the model of what a run reads from it. */
public abstract class Source implements AutoCloseable {
    /** How a pipeline reads. The option is the source's own: a replication key, or what to do with a changed file. */
    record Method(boolean fullTable, String option) {
        @Override
        public String toString() {
            return fullTable ? "FULL_TABLE" : "INCREMENTAL (" + option + ")";
        }
    }

    /** The model of a saved state. It is immutable, so that an older one can be restored. */
    interface Progress {
        /** Predicts what a run from this state reads of the source as it is now. */
        Reading read(Method method);
    }

    abstract List<String> options();

    /** Makes one random change, and describes it. Rows get ids from {@code firstId} to a million above it. */
    abstract String change(long firstId, Random random);

    /** Returns every record that the source has now, and each file's only once. */
    abstract List<Item> records();

    abstract Sync syncTo(Target target, Method method);

    /** Returns the model of an empty state. */
    abstract Progress start();

    /** Returns the model of what a reset leaves of a state. */
    Progress forget(Progress saved) {
        return start();
    }

    @Override
    public void close() {}
}
