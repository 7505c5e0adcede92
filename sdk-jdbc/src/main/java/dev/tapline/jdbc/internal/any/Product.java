package dev.tapline.jdbc.internal.any;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a database is read by standard SQL and JDBC 4.2. A subclass mends what one product gets wrong that way. */
sealed class Product permits MySql, Sqlite {
    // H2 calls a NUMERIC without a precision one of 100,000 digits.
    private static final int MOST_DECLARED_DIGITS = 1_000;
    private static final Set<String> WITH_SNAPSHOTS = Set.of("H2", "PostgreSQL", "MySQL", "MariaDB");

    private final String name;
    private final Place place;

    Product(String name, Place place) {
        this.name = name;
        this.place = place;
    }

    static Product of(Connection connection) throws SQLException {
        String name = connection.getMetaData().getDatabaseProductName();
        Place place = Place.of(connection);
        if (connection.getMetaData().getDriverName().contains("Redshift")) {
            throw new ConfigException(
                    "Redshift's driver can end a result early without an error. Use the Redshift tap.");
        }
        return switch (name) {
            case "MySQL", "MariaDB" ->
                new MySql(name, place, connection.getMetaData().getDriverName());
            case "SQLite" -> new Sqlite(name, place);
            default -> new Product(name, place);
        };
    }

    final Place place() {
        return place;
    }

    final String address() {
        return place.address();
    }

    /** Says whether REPEATABLE READ gives a snapshot. Elsewhere it takes locks, which would hold up the writers. */
    final boolean hasSnapshots() {
        return WITH_SNAPSHOTS.contains(name);
    }

    Dialect.Restoration prepare(Session session, Duration timeout) throws SQLException {
        return () -> {};
    }

    int fetchSize(int rows) {
        return rows;
    }

    /** Says whether a result that is closed early is first read to its end. */
    boolean drainsResults() {
        return false;
    }

    /** Returns the SQLSTATE that tells what to do about a failure. */
    @Nullable
    String state(SQLException fault) {
        return fault.getSQLState();
    }

    Declared describe(ResultSetMetaData result, int position) throws SQLException {
        return Declared.of(result, position);
    }

    SourceColumn column(Declared column) {
        return column(column, type(column), sql(column), sql(column), column.nullable());
    }

    final String sql(Declared column) {
        return Source.ALIAS + "." + place.name(column.name());
    }

    static SourceColumn column(Declared column, SourceType type, String sql, String selected, boolean nullable) {
        boolean sized = hasDigits(column);
        Type values = switch (type) {
            case INT2 -> Type.INT16;
            case INT4 -> Type.INT32;
            case FLOAT4 -> Type.FLOAT;
            case TIMESTAMP -> Type.LOCAL_TIMESTAMP;
            case WHOLE -> Type.decimal(column.jdbcType() == Types.BIGINT ? 20 : column.size(), 0);
            case NUMERIC -> sized ? Type.decimal(column.size(), column.scale()) : Type.DECIMAL;
            default -> column.typeName().equals("uuid") ? Type.UUID : type.type();
        };
        return new SourceColumn(
                column.name(),
                type,
                column.typeName(),
                0,
                column.scale(),
                nullable,
                sql,
                selected,
                false,
                values,
                Optional.empty(),
                "");
    }

    static SourceType type(Declared column) {
        boolean unsigned = column.typeName().contains("unsigned");
        // These are described as a type that would change their values, or as no standard type.
        return switch (column.typeName()) {
            case "timestamptz" -> SourceType.TIMESTAMPTZ;
            case "json", "jsonb" -> SourceType.JSON;
            case "real" -> SourceType.FLOAT4;
            case "timetz", "money", "bit varying", "uuid" -> SourceType.OTHER;
            default ->
                switch (column.jdbcType()) {
                    case Types.BOOLEAN -> SourceType.BOOL;
                    case Types.BIT -> column.size() <= 1 ? SourceType.BOOL : SourceType.OTHER;
                    case Types.TINYINT -> SourceType.INT2;
                    case Types.SMALLINT -> unsigned ? SourceType.INT4 : SourceType.INT2;
                    case Types.INTEGER -> unsigned ? SourceType.INT8 : SourceType.INT4;
                    case Types.BIGINT -> unsigned ? SourceType.WHOLE : SourceType.INT8;
                    case Types.DECIMAL, Types.NUMERIC ->
                        hasDigits(column) && column.scale() == 0 ? SourceType.WHOLE : SourceType.NUMERIC;
                    case Types.REAL -> SourceType.FLOAT4;
                    case Types.FLOAT, Types.DOUBLE -> SourceType.FLOAT8;
                    case Types.DATE -> SourceType.DATE;
                    case Types.TIME -> SourceType.TIME;
                    case Types.TIMESTAMP -> SourceType.TIMESTAMP;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> SourceType.TIMESTAMPTZ;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> SourceType.BINARY;
                    default -> SourceType.VARCHAR;
                };
        };
    }

    private static boolean hasDigits(Declared column) {
        return column.size() > 0
                && column.size() <= MOST_DECLARED_DIGITS
                && column.scale() >= 0
                && column.scale() <= column.size()
                && !column.baseType().equals("decfloat");
    }

    /** Returns a value, or text to {@linkplain SourceColumn#read read}. No time passes through the JVM's zone. */
    @Nullable
    Object fetch(SourceColumn column, ResultSet row, int position) throws SQLException {
        return switch (column.type()) {
            case BINARY -> row.getBytes(position);
            // As a BigDecimal, NaN would end the read.
            case NUMERIC, WHOLE -> row.getString(position);
            case DATE -> Objects.toString(row.getObject(position, LocalDate.class), null);
            case TIME -> row.getString(position);
            case TIMESTAMP -> Objects.toString(row.getObject(position, LocalDateTime.class), null);
            case TIMESTAMPTZ -> Objects.toString(row.getObject(position, OffsetDateTime.class), null);
            default -> column.fetch(row, position);
        };
    }

    String asText(String expression) {
        return expression;
    }

    String literal(SourceType type, Object value) {
        String text = Values.text(value).replace('T', ' ').replace("Z", "");
        return switch (type) {
            case DATE -> "DATE '" + text + "'";
            case TIMESTAMP -> "TIMESTAMP '" + text + "'";
            case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'";
            default -> text;
        };
    }

    String valueOrNull(SourceColumn key) {
        return nonValues(key)
                .map(others -> "CASE WHEN NOT (" + others + ") THEN " + key.sql() + " END")
                .orElse(key.sql());
    }

    Optional<String> nonValues(SourceColumn key) {
        return Optional.empty();
    }
}
