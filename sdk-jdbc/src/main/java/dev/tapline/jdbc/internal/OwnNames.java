package dev.tapline.jdbc.internal;

import java.util.List;
import java.util.Set;

/** The tables and columns that Tapline keeps for itself in a database that it loads. */
public final class OwnNames {
    public static final String LOADS = "tapline_loads";
    public static final String TABLES = "tapline_tables";
    public static final String COLUMNS = "tapline_columns";
    public static final String NOTES = "tapline_notes";
    public static final List<String> BOOKKEEPING = List.of(LOADS, TABLES, COLUMNS, NOTES);
    /** Joins one of those names, in Tapline's own schema, to the name of the schema that the table is about. */
    public static final String OF_SCHEMA = "_of_";
    /** Starts the name of each table in which rows wait for their commit. */
    public static final String STAGING_PREFIX = "tapline_staging_";

    public static final String VERSION = "_tapline_version";
    public static final String SOURCE = "_tapline_source";
    public static final String TAG = "_tapline_tag";
    public static final String ABSENT = "_tapline_absent";
    public static final String PART = "_tapline_part";
    public static final String ROW = "_tapline_row";
    public static final String RANK = "_tapline_rank";
    public static final String NEWEST = "_tapline_newest";

    private static final Set<String> ALL_COLUMNS = Set.of(VERSION, SOURCE, TAG, ABSENT, PART, ROW, RANK, NEWEST);

    private OwnNames() {}

    public static boolean isTable(String name) {
        return BOOKKEEPING.stream().anyMatch(own -> name.equals(own) || name.startsWith(own + OF_SCHEMA))
                || name.startsWith(STAGING_PREFIX);
    }

    public static boolean isColumn(String name) {
        return ALL_COLUMNS.contains(name);
    }
}
