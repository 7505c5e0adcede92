package dev.tapline.proofs;

import java.nio.file.Path;

/** The ways that rows are sent in the campaigns. */
enum Route {
    S3_TO_REDSHIFT_KEYLESS(Mode.APPEND),
    REDSHIFT_TO_TD_APPEND(Mode.APPEND),
    S3_TO_REDSHIFT_UPSERT(Mode.UPSERT),
    REDSHIFT_TO_TD_REPLACE(Mode.REPLACE),
    S3_TO_REDSHIFT_REPLACE(Mode.REPLACE),
    REDSHIFT_TO_PARTITIONS(Mode.REPLACE),
    REDSHIFT_TO_FILES(Mode.APPEND);

    final Mode mode;

    Route(Mode mode) {
        this.mode = mode;
    }

    Source newSource() {
        return switch (this) {
            case S3_TO_REDSHIFT_KEYLESS, S3_TO_REDSHIFT_UPSERT, S3_TO_REDSHIFT_REPLACE -> new BucketSource(mode);
            case REDSHIFT_TO_TD_APPEND, REDSHIFT_TO_TD_REPLACE, REDSHIFT_TO_FILES, REDSHIFT_TO_PARTITIONS ->
                new TableSource(mode);
        };
    }

    Destination newDestination(Path folder) {
        return switch (this) {
            case S3_TO_REDSHIFT_KEYLESS, S3_TO_REDSHIFT_UPSERT, S3_TO_REDSHIFT_REPLACE ->
                new WarehouseDestination(mode);
            case REDSHIFT_TO_TD_APPEND, REDSHIFT_TO_TD_REPLACE -> new TreasureDataDestination(mode);
            case REDSHIFT_TO_FILES, REDSHIFT_TO_PARTITIONS -> new FolderDestination(folder.resolve("out"), mode);
        };
    }

    /** Says whether a run commits before its end. */
    boolean hasCheckpoints() {
        return mode != Mode.REPLACE && this != REDSHIFT_TO_TD_APPEND;
    }
}
