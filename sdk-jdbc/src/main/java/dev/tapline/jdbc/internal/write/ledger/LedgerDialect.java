package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What differs between databases in keeping Tapline's own tables. */
public interface LedgerDialect {
    default boolean hasSchema(Session session, String schema) throws SQLException {
        return PgTables.hasSchema(session, schema);
    }

    /** Returns a table's columns in order; none if there is no such table. */
    Map<String, SqlType> columns(Session session, TableName table) throws SQLException;

    /** Returns a statement that keeps every other transaction from the table until this one ends. */
    String lock(TableName table);

    /** Returns an expression for the time of its statement, in UTC and without a zone. */
    String now();

    /** Returns an expression for so many days before {@link #now}. */
    String daysAgo(int days);

    /** Returns what must be run before rows can be updated or deleted in a new table that has no primary key. */
    default List<String> afterCreatingWithoutKey(TableName table) {
        return List.of();
    }
}
