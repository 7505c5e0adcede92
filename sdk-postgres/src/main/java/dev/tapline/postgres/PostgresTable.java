package dev.tapline.postgres;

import dev.tapline.jdbc.TableBuilder;

/** The options of one stream's table, all of them optional. */
public final class PostgresTable extends TableBuilder<PostgresTable> {
    PostgresTable() {}

    @Override
    protected PostgresTable self() {
        return this;
    }
}
