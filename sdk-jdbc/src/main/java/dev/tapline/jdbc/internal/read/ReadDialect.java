package dev.tapline.jdbc.internal.read;

import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What differs between databases in the tap's queries. The defaults are PostgreSQL's SQL. */
public interface ReadDialect {
    TableCatalog catalog();

    /** Tells which of the catalog's relations in these schemas are meant to be read, and open to the user in full. */
    default Predicate<TableName> readable(Session session, Collection<String> schemas) throws SQLException {
        return table -> true;
    }

    /** Decides how a column of a table or of a query is selected and read. */
    SourceColumn column(String name, String typeName, int size, int scale, boolean nullable);

    /** As {@link #column(String, String, int, int, boolean)}, for a column of a query's result. */
    default SourceColumn column(ResultSetMetaData result, int position) throws SQLException {
        return column(
                result.getColumnLabel(position),
                result.getColumnTypeName(position),
                result.getPrecision(position),
                result.getScale(position),
                true);
    }

    /** Returns the schemas that the configured ones stand for. */
    default List<String> schemas(List<String> configured) {
        return configured;
    }

    /** Returns the statements that start each transaction which reads a relation. */
    default List<String> beforeReading(Relation relation) {
        return List.of();
    }

    /** Returns the statements that start each transaction which reads a query, given as FROM takes it. */
    default List<String> beforeQuerying(String from) {
        return List.of();
    }

    /** Passes on the rows of a SELECT of a source's columns, within a transaction, and returns their number. */
    long read(Session session, Source source, String select, RowSink rows) throws SQLException;

    /** Returns what to do about it if the driver may end a result early without an error. Each result is then counted. */
    default Optional<String> shortResultAdvice() {
        return Optional.empty();
    }

    /** Returns a table's name as FROM takes it. */
    default String table(TableName name) {
        return name.sql();
    }

    /** Returns an expression for a replication key's value. It goes as text, since a driver would bind a time in the JVM's zone. */
    default String value(SourceType type, Object value) {
        String text = Values.text(value).replace('T', ' ').replace("Z", type == SourceType.TIMESTAMPTZ ? "+00" : "");
        return "CAST('" + text + "' AS " + (type.isTime() ? type.name() : "BIGINT") + ")";
    }

    /** Returns an expression for the text of a number or a time. */
    default String asText(String expression) {
        return "CAST(" + expression + " AS VARCHAR(128))";
    }

    /** Gets what {@link #asText} has selected of a column. */
    default @Nullable String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        return row.getString(position);
    }

    /** Returns a condition for what a replication key may hold that is no value of its type. Those rows go with the nulls. */
    default Optional<String> nonValues(SourceColumn key) {
        return Optional.empty();
    }

    /** Passes on up to so many of a source's rows, within a transaction, without reading the rest, and counts them. */
    default long readFirst(Session session, Source source, int count, RowSink rows) throws SQLException {
        return read(session, source, firstRows(source.select(SourceColumn::selected, Source.EVERY_ROW), count), rows);
    }

    /** Returns a query with the same columns and no rows, given one without a WHERE clause. */
    default String noRows(String query) {
        return firstRows(query, 0);
    }

    /** Returns an expression for a replication key that is null wherever no bookmark could hold it. */
    default String valueOrNull(SourceColumn key) {
        return key.sql();
    }

    default String firstRows(String query, int rows) {
        return query + " LIMIT " + rows;
    }
}
