package dev.tapline.jdbc.internal.write.routing;

/** What a load does with the rows that a table has already. The ledger keeps these names. */
public enum WriteMode {
    APPEND,
    UPSERT,
    REPLACE,
    RECREATE;

    public boolean replaces() {
        return this == REPLACE || this == RECREATE;
    }
}
