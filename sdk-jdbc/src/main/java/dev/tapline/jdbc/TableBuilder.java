package dev.tapline.jdbc;

import dev.tapline.config.ConfigBuilder;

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
}
