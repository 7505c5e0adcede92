package dev.tapline.proofs.model;

import dev.tapline.data.ConfigException;
import dev.tapline.data.TaplineException;

/** Every reason for which a run must or may be refused. Any other failure of a run is a fault. */
enum Refusal {
    /** Promise 24: a whole read, from a source that the table does not know, into a table with another's rows. */
    STRANGER(true, ConfigException.class, ""),
    /** The same from a source that has only ever sent no rows, which a table need not know. */
    PERHAPS_A_STRANGER(false, ConfigException.class, ""),
    /** Promise 23: a rebuild from a read that is not whole. */
    INCOMPLETE_REBUILD(true, TaplineException.class, ""),
    /** Promise 25: a new version of a file without a key. */
    CHANGED_FILE(true, TaplineException.class, "on_changed_file"),
    /** The same where the new version cannot be read. */
    PERHAPS_A_CHANGED_FILE(false, TaplineException.class, "on_changed_file"),
    /** Promise 10: a table that has never had a file. */
    NO_FILE(false, TaplineException.class, ""),
    /** Promise 10: an incremental stream without a store. */
    NO_STORE(false, ConfigException.class, "withState");

    private final boolean required;
    private final Class<? extends TaplineException> type;
    private final String names;

    Refusal(boolean required, Class<? extends TaplineException> type, String names) {
        this.required = required;
        this.type = type;
        this.names = names;
    }

    boolean isRequired() {
        return required;
    }

    boolean explains(TaplineException failure) {
        return type.isInstance(failure) && String.valueOf(failure.getMessage()).contains(names);
    }
}
