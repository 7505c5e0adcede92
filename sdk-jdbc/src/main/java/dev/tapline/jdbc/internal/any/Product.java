package dev.tapline.jdbc.internal.any;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a database is read by standard SQL and JDBC 4.2. A subclass mends what one product gets wrong that way. */
sealed class Product implements ReadDialect permits MySql, Sqlite {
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

    /** Readies a result to be closed before its end, because of a failure. */
    void abandon(Session session, RuntimeException reason) {}

    /** Returns the SQLSTATE that tells what to do about a failure. */
    @Nullable
    String state(SQLException fault) {
        return fault.getSQLState();
    }

    @Override
    public TableCatalog catalog() {
        return new MetaDataCatalog(this);
    }

    @Override
    public List<String> schemas(List<String> configured) {
        if (!configured.equals(List.of(AnyTap.DEFAULT_SCHEMA))) {
            return configured;
        } else if (place.schema().isEmpty()) {
            throw new ConfigException("The connection has no default schema or database. Name one in schemas.");
        }
        return List.of(place.schema());
    }

    @Override
    public SourceColumn column(String column, String typeName, int size, int scale, boolean nullable) {
        return column(new Declared(column, Types.OTHER, typeName, size, scale, nullable));
    }

    @Override
    public SourceColumn column(ResultSetMetaData result, int position) throws SQLException {
        return column(Declared.of(result, position));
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
                        column.name(), type, column.typeName(), 0, column.scale(), nullable, sql, selected, false)
                .withValueType(values);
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

    @Override
    public long read(Session session, Source source, String select, RowSink rows) throws SQLException {
        return read(session, source, select, 0, rows);
    }

    /** No clause for this is common to all databases, so the driver is asked. */
    @Override
    public long readFirst(Session session, Source source, int count, RowSink rows) throws SQLException {
        String select = source.select(SourceColumn::selected, Source.EVERY_ROW);
        return count == 0 ? 0 : read(session, source, select, count, rows);
    }

    private long read(Session session, Source source, String select, int mostRows, RowSink rows) throws SQLException {
        List<Session.Fetcher> fetchers = source.columns().stream()
                .<Session.Fetcher>map(column -> (row, position) -> fetch(column, row, position))
                .toList();
        return session.stream(select, mostRows, Session.fetching(fetchers, cells -> {
            try {
                rows.send(source.decode(cells));
            } catch (RuntimeException e) {
                abandon(session, e);
                throw e;
            }
        }));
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

    @Override
    public @Nullable String text(ResultSet row, int position, SourceColumn column) throws SQLException {
        return Objects.toString(fetch(column, row, position), null);
    }

    @Override
    public String table(TableName table) {
        return place.table(table);
    }

    @Override
    public String noRows(String query) {
        return query + " WHERE 1 = 0";
    }

    @Override
    public String asText(String expression) {
        return expression;
    }

    @Override
    public String value(SourceType type, Object value) {
        String text = Values.text(value).replace('T', ' ').replace("Z", "");
        return switch (type) {
            case DATE -> "DATE '" + text + "'";
            case TIMESTAMP -> "TIMESTAMP '" + text + "'";
            case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'";
            default -> text;
        };
    }

    @Override
    public String valueOrNull(SourceColumn key) {
        return nonValues(key)
                .map(others -> "CASE WHEN NOT (" + others + ") THEN " + key.sql() + " END")
                .orElse(key.sql());
    }
}
