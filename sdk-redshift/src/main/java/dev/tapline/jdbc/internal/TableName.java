package dev.tapline.jdbc.internal;

import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A table's schema and name, as Redshift keeps them. */
public record TableName(String schema, String name) {
    public String sql() {
        return Sql.name(schema) + "." + Sql.name(name);
    }

    /** Returns the table's columns in order; none if there is no such table. */
    public Map<String, SqlType> columns(Session session) throws SQLException {
        Map<String, SqlType> columns = new LinkedHashMap<>();
        session.query(
                        "SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale"
                                + " FROM svv_columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                        row -> Map.entry(row.getString("column_name"), SqlType.read(row)),
                        schema,
                        name)
                .forEach(column -> columns.put(column.getKey(), column.getValue()));
        return columns;
    }

    /** Says whether any row meets a WHERE clause, which may be empty. */
    public boolean hasRows(Session session, String where) throws SQLException {
        return session.inspect("SELECT 1 FROM " + sql() + where + " LIMIT 1", ResultSet::next);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
