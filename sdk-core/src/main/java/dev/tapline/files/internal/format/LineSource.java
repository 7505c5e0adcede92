package dev.tapline.files.internal.format;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where the records of a table of untyped cells come from, before its header and totals are known. */
public interface LineSource extends Closeable {
    /** Returns the next record, blank or not, or null at the end. */
    @Nullable
    Line next() throws IOException;

    /** Returns the line of the record that was last asked for. */
    long lineNumber();

    /** Says whether the last record had stray quotes, which were taken as text. */
    default boolean wasMended() {
        return false;
    }

    @Override
    default void close() throws IOException {}
}
