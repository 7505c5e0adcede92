package dev.tapline.jdbc.internal;

import java.sql.ResultSet;
import java.sql.SQLException;

/** A table's schema and name, as the database keeps them. */
public record TableName(String schema, String name) {
    public String sql() {
        return Sql.name(schema) + "." + Sql.name(name);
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
