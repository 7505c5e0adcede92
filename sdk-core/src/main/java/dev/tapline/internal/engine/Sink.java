package dev.tapline.internal.engine;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.internal.engine.progress.Counts;
import dev.tapline.spi.Scope;
import java.util.function.Consumer;

/** Where a split's rows go once they are selected and transformed. {@code source} is a stream's name at the tap. */
interface Sink extends AutoCloseable {
    void write(String source, Batch batch, Consumer<BadRecord> rejects);

    /** Shows a batch as the tap sent it, beside what is about to be written of it. */
    default void witness(Batch read, Batch routed) {}

    void remove(String source, Scope scope);

    void mark(Json position);

    /** Updates the counts that are reported once the rows around them are committed. */
    void count(Consumer<Counts> update);

    /** Says whether the run has fewer splits than it has threads for. */
    default boolean hasSpareThreads() {
        return false;
    }

    /** Waits until all that was written has reached the target. */
    default void catchUp() {}

    /** Says that the split has been read to its end. */
    void end();

    /** Follows every split, whether or not it ended. */
    @Override
    default void close() {}
}
