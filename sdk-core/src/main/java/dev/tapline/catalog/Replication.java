package dev.tapline.catalog;

/** Singer's replication methods. */
public enum Replication {
    /** Every run reads every row. */
    FULL_TABLE,
    /** A run reads what is new since its bookmark. */
    INCREMENTAL,
    /** A run reads a database's change log, as the PostgreSQL tap and some outside taps can. */
    LOG_BASED
}
