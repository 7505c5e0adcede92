package dev.tapline.internal.engine.progress;

import dev.tapline.data.BadRecord;
import dev.tapline.spi.internal.LogTap;

/** Hears what a run does, on the thread that does it. */
public interface Observer {
    /** Hears nothing. */
    Observer NONE = new Observer() {};

    /** Hears nothing of a check's scratch stream, about which the user can change nothing. */
    Observer TRIAL = new Observer() {
        @Override
        public boolean isTrial() {
            return true;
        }
    };

    default boolean isTrial() {
        return false;
    }

    /** The run has read its state and, if it needs one, holds the lease. */
    default void began() {}

    default void progressed() {}

    default void committed(String stream, long rows) {}

    default void logRead(LogTap.Status status) {}

    default void rejected(BadRecord bad) {}

    default void retrying(Throwable fault) {}

    default void schemaChanged(String change) {}

    default void warned(String warning) {}
}
