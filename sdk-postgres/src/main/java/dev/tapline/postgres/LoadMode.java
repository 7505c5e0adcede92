package dev.tapline.postgres;

/** What a load does with the rows that a table has already. */
public enum LoadMode {
    /** Adds every record as a row. The default for a stream without a key. */
    APPEND,
    /** Keeps the last record of each key. The default for a stream with a key. */
    UPSERT,
    /** Deletes the old rows and loads the new ones in one transaction. Indexes, grants and views survive. */
    REPLACE,
    /** Drops the table, creates it and loads it in one transaction. Indexes and grants are lost, and a view is an error. */
    RECREATE
}
