package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.internal.sql.Statements;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One of Tapline's tables that has rows about each table of one schema.
 *
 * @param columns their definitions, among them that of {@code table_name}
 */
record SideTable(String name, String columns) {

    <T> List<T> read(Session session, OwnTables own, TableName table, String order, Statements.RowReader<T> reader)
            throws SQLException {
        return session.query(
                "SELECT * FROM " + own.table(name).sql() + " WHERE table_name = ?" + order, reader, table.name());
    }

    /** Replaces the rows about a table by these, which have a value for each of the named columns. */
    void replace(Session session, OwnTables own, TableName table, String names, List<List<Object>> rows)
            throws SQLException {
        session.update("DELETE FROM " + own.table(name).sql() + " WHERE table_name = ?", table.name());
        if (!rows.isEmpty()) {
            String row = "(?" + ", ?".repeat(rows.get(0).size()) + ")";
            session.update(
                    "INSERT INTO " + own.table(name).sql() + " (table_name, " + names + ") VALUES "
                            + String.join(", ", Collections.nCopies(rows.size(), row)),
                    rows.stream()
                            .flatMap(values -> Stream.concat(Stream.of(table.name()), values.stream()))
                            .toArray());
        }
    }
}
