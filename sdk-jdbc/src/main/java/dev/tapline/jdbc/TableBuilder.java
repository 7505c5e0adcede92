package dev.tapline.jdbc;

import dev.tapline.config.ConfigBuilder;
import java.util.List;

/**
 * The options of one stream's table that every database target has. Columns are named as they are in the table.
 *
 * @param <B> the builder's own type
 */
public abstract class TableBuilder<B extends TableBuilder<B>> extends ConfigBuilder<B> {
    /** Starts with nothing set. */
    protected TableBuilder() {}

    /** Puts the table in this schema, in place of the target's. */
    public B schema(String schema) {
        return set("schema", schema);
    }

    /** Names the table, which otherwise has the stream's name. */
    public B name(String table) {
        return set("table_name", table);
    }

    /** Loads one of the stream's columns under another name. */
    public B rename(String streamColumn, String tableColumn) {
        return set("column_names", streamColumn, tableColumn);
    }

    /** Defines a column as CREATE TABLE would, such as {@code VARCHAR(500) NOT NULL}. Tapline never changes it. */
    public B column(String name, String definition) {
        return set("column_definitions", name, definition);
    }

    /**
     * Says that other sources feed the table too. By default a whole read of a source that is new to a table with rows
     * is refused, since it may be an old source in a new place.
     */
    public B shared() {
        return set("shared", true);
    }

    /**
     * Has an upsert skip a record that is older than its row by this column, which is a number, a date or a timestamp.
     * Null is older than any value. By default, and between equals, the record that comes last wins.
     */
    public B newestBy(String column) {
        return set("newest_by", column);
    }

    /** Adds a column with the time of the load that last inserted or updated each row. By default there is none. */
    public B loadedAtColumn(String column) {
        return set("loaded_at_column", column);
    }

    /**
     * Runs SQL in the transaction of each of the table's loads, once the table exists and before any row changes. If it
     * fails, so does the load. SQL that would end the transaction is refused when the config is built.
     */
    public B beforeLoad(String... statements) {
        return set("before_load", List.of(statements));
    }

    /** Runs SQL as {@link #beforeLoad} does, but after the rows have changed. */
    public B afterLoad(String... statements) {
        return set("after_load", List.of(statements));
    }
}
