package dev.tapline.jdbc.internal.any;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;

/**
 * A column as a driver describes it.
 *
 * @param jdbcType one of {@link java.sql.Types}
 * @param typeName the database's own, in lower case
 */
record Declared(String name, int jdbcType, String typeName, int size, int scale, boolean nullable) {
    Declared {
        typeName = typeName.toLowerCase(Locale.ROOT);
    }

    /** Reads a row of {@code DatabaseMetaData.getColumns}. */
    static Declared of(ResultSet column) throws SQLException {
        return new Declared(
                column.getString("COLUMN_NAME"),
                column.getInt("DATA_TYPE"),
                Objects.requireNonNullElse(column.getString("TYPE_NAME"), ""),
                column.getInt("COLUMN_SIZE"),
                column.getInt("DECIMAL_DIGITS"),
                column.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls);
    }

    static Declared of(ResultSetMetaData result, int position) throws SQLException {
        return new Declared(
                result.getColumnLabel(position),
                result.getColumnType(position),
                Objects.requireNonNullElse(result.getColumnTypeName(position), ""),
                result.getPrecision(position),
                result.getScale(position),
                true);
    }

    /** Returns the first word of the type's name. */
    String baseType() {
        return typeName.split("[ (]", 2)[0];
    }
}
