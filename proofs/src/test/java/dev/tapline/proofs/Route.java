package dev.tapline.proofs;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways that rows are sent in the campaigns. */
enum Route {
    S3_TO_REDSHIFT_KEYLESS(Mode.APPEND),
    REDSHIFT_TO_TD_APPEND(Mode.APPEND),
    S3_TO_REDSHIFT_UPSERT(Mode.UPSERT),
    REDSHIFT_TO_TD_REPLACE(Mode.REPLACE),
    S3_TO_REDSHIFT_REPLACE(Mode.REPLACE),
    REDSHIFT_TO_PARTITIONS(Mode.REPLACE),
    REDSHIFT_TO_FILES(Mode.APPEND),
    POSTGRES_TO_POSTGRES_UPSERT(Mode.UPSERT),
    POSTGRES_TO_POSTGRES_KEYLESS(Mode.APPEND),
    POSTGRES_TO_POSTGRES_REPLACE(Mode.REPLACE),
    POSTGRES_TO_REDSHIFT_KEYLESS(Mode.APPEND);

    final Mode mode;

    Route(Mode mode) {
        this.mode = mode;
    }

    Source newSource() {
        return switch (this) {
            case S3_TO_REDSHIFT_KEYLESS, S3_TO_REDSHIFT_UPSERT, S3_TO_REDSHIFT_REPLACE -> new BucketSource(mode);
            case REDSHIFT_TO_TD_APPEND, REDSHIFT_TO_TD_REPLACE, REDSHIFT_TO_FILES, REDSHIFT_TO_PARTITIONS ->
                new TableSource(Servers.IN_REDSHIFT, mode);
            case POSTGRES_TO_POSTGRES_UPSERT -> new KeyedTableSource();
            case POSTGRES_TO_POSTGRES_KEYLESS, POSTGRES_TO_POSTGRES_REPLACE, POSTGRES_TO_REDSHIFT_KEYLESS ->
                new TableSource(Servers.IN_POSTGRES, mode);
        };
    }

    Destination newDestination(Path folder) {
        return switch (this) {
            case S3_TO_REDSHIFT_KEYLESS, S3_TO_REDSHIFT_UPSERT, S3_TO_REDSHIFT_REPLACE, POSTGRES_TO_REDSHIFT_KEYLESS ->
                new WarehouseDestination(mode);
            case POSTGRES_TO_POSTGRES_UPSERT, POSTGRES_TO_POSTGRES_KEYLESS, POSTGRES_TO_POSTGRES_REPLACE ->
                new PostgresDestination(Servers.newName(), mode);
            case REDSHIFT_TO_TD_APPEND, REDSHIFT_TO_TD_REPLACE -> new TreasureDataDestination(mode);
            case REDSHIFT_TO_FILES, REDSHIFT_TO_PARTITIONS -> new FolderDestination(folder.resolve("out"), mode);
        };
    }

    /** Returns the routes in whose names a pattern is found. */
    static List<Route> matching(String pattern) {
        return Stream.of(values())
                .filter(route -> Pattern.compile(pattern).matcher(route.name()).find())
                .toList();
    }

    /** Says whether a run commits before its end. */
    boolean hasCheckpoints() {
        return mode != Mode.REPLACE && this != REDSHIFT_TO_TD_APPEND;
    }
}
