package dev.tapline.redshift;

import dev.tapline.config.ConfigBuilder;
import java.time.Duration;
import java.util.List;

/** The options of one stream's table, all of them optional. Columns are named as they are in Redshift. */
public final class RedshiftTable extends ConfigBuilder<RedshiftTable> {
    /** How Redshift spreads a table's rows over its nodes. */
    public enum Distribution {
        AUTO,
        EVEN,
        KEY,
        ALL
    }

    RedshiftTable() {}

    /** Puts the table in this schema, in place of the target's. */
    public RedshiftTable schema(String schema) {
        return set("schema", schema);
    }

    /** Names the table, which otherwise has the stream's name. */
    public RedshiftTable name(String table) {
        return set("table_name", table);
    }

    /** Loads one of the stream's columns under another name. */
    public RedshiftTable rename(String streamColumn, String tableColumn) {
        return set("column_names", streamColumn, tableColumn);
    }

    /** Defines a column as CREATE TABLE would, such as {@code VARCHAR(500) ENCODE ZSTD}. Tapline never changes it. */
    public RedshiftTable column(String name, String definition) {
        return set("column_definitions", name, definition);
    }

    /** Spreads a new table by this column. By default Redshift chooses. */
    public RedshiftTable distributionKey(String column) {
        return set("distribution_key", column);
    }

    /** Sets how a new table is spread: by default by its key if it has one, and otherwise as Redshift chooses. */
    public RedshiftTable distribution(Distribution style) {
        return set("distribution_style", style.name());
    }

    /** Sorts a new table by these columns. By default Redshift chooses. */
    public RedshiftTable sortKeys(String... columns) {
        return set("sort_keys", List.of(columns));
    }

    /**
     * Says that other sources feed the table too. By default a whole read of a source that is new to a table with rows
     * is refused, since it may be an old source in a new place.
     */
    public RedshiftTable shared() {
        return set("shared", true);
    }

    /** Adds options to COPY, such as {@code TRIMBLANKS} or {@code STATUPDATE ON}. */
    public RedshiftTable copyOptions(String... options) {
        return set("copy_options", List.of(options));
    }

    /** Sets the separator in the staged files. It changes no value. */
    public RedshiftTable fieldDelimiter(char delimiter) {
        return set("field_delimiter", String.valueOf(delimiter));
    }

    /** Cancels a COPY that takes longer than this, which fails the run. */
    public RedshiftTable copyTimeout(Duration timeout) {
        return set("copy_timeout_seconds", timeout.toSeconds());
    }

    @Override
    protected RedshiftTable self() {
        return this;
    }
}
