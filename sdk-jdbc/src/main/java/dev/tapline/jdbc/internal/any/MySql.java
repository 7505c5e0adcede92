package dev.tapline.jdbc.internal.any;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.Dialect;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB. Their drivers convert times, TINYINT(1) and BIT as their parameters say, so the server is asked for
 * text and plain numbers instead.
 */
final class MySql extends Product {
    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00( 00:00:00(\\.0+)?)?");
    private static final Set<String> SPATIAL = Set.of(
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geometrycollection",
            "geomcollection");

    private final boolean streamsRowByRow;

    MySql(String name, Place place, String driver) {
        super(name, place.at(server(place.address()) + "/" + place.schema()));
        this.streamsRowByRow = driver.contains("MySQL Connector");
    }

    /** Names the server alike for both drivers. */
    private static String server(String address) {
        String hosts = address.replaceFirst("^[^/]*//([^/]*).*", "$1").toLowerCase(Locale.ROOT);
        return "mysql://" + hosts.replaceAll(":3306\\b", "");
    }

    /** A TIMESTAMP is shown in the session's zone. The server hangs up on a reader that a slow target holds back. */
    @Override
    Dialect.Restoration prepare(Session session, Duration timeout) throws SQLException {
        record Found(String zone, long writeTimeout) {}
        Found found = session.inspect("SELECT @@session.time_zone, @@session.net_write_timeout", row -> {
            row.next();
            return new Found(row.getString(1), row.getLong(2));
        });
        String set = "SET time_zone = %s, net_write_timeout = %s";
        session.execute(set.formatted("'+00:00'", Math.max(found.writeTimeout(), timeout.toSeconds())));
        return () -> session.execute(set.formatted(session.literal(found.zone()), found.writeTimeout()));
    }

    /** With any other size, MySQL's driver holds the whole result. */
    @Override
    int fetchSize(int rows) {
        return streamsRowByRow ? Integer.MIN_VALUE : rows;
    }

    /** The driver would first read the result to its end. */
    @Override
    void abandon(Session session, RuntimeException reason) {
        try {
            session.cancel();
        } catch (SQLException e) {
            reason.addSuppressed(e);
        }
    }

    @Override
    @Nullable
    String state(SQLException fault) {
        return switch (fault.getErrorCode()) {
            case 1044, 1142, 1143 -> "42501";
            case 1053, 1927 -> "57P01";
            case 1205, 1412 -> "40001";
            case 1317, 1969, 3024 -> "57014";
            default -> fault.getSQLState();
        };
    }

    @Override
    SourceColumn column(Declared column) {
        String sql = sql(column);
        boolean nullable = column.nullable();
        return switch (column.baseType()) {
            // Drivers call TINYINT(1) a BOOLEAN or a BIT, but it holds any TINYINT.
            case "tinyint", "bool", "boolean", "year" -> column(column, SourceType.INT2, sql, sql + " + 0", nullable);
            case "bit" ->
                column.size() < Long.SIZE
                        ? column(column, SourceType.INT8, sql, sql + " + 0", nullable)
                        : column(column, SourceType.WHOLE, sql, sql + " + 0", nullable)
                                .withValueType(Type.decimal(20, 0));
            // As itself it would come with six digits.
            case "float" -> column(column, SourceType.FLOAT4, sql, sql + " + 0e0", nullable);
            case "date" -> column(column, SourceType.DATE, sql, asText(sql), true);
            case "datetime" -> column(column, SourceType.TIMESTAMP, sql, asText(sql), true);
            case "timestamp" -> column(column, SourceType.TIMESTAMPTZ, sql, asText(sql), true);
            // It is a duration of up to 838 hours either way.
            case "time" -> column(column, SourceType.VARCHAR, sql, asText(sql), nullable);
            default ->
                SPATIAL.contains(column.baseType())
                        ? column(column, SourceType.BINARY, sql, "ST_AsBinary(" + sql + ")", nullable)
                        : super.column(column);
        };
    }

    @Override
    @Nullable
    Object fetch(SourceColumn column, ResultSet row, int position) throws SQLException {
        if (!column.type().isTime()) {
            return super.fetch(column, row, position);
        }
        String text = row.getString(position);
        return text != null
                        && text.startsWith("0000")
                        && ZERO_DATE.matcher(text).matches()
                ? null
                : text;
    }

    @Override
    public String asText(String expression) {
        return "CAST(" + expression + " AS CHAR)";
    }

    @Override
    public String value(SourceType type, Object value) {
        return super.value(type == SourceType.TIMESTAMPTZ ? SourceType.TIMESTAMP : type, value);
    }

    @Override
    public Optional<String> nonValues(SourceColumn key) {
        return Optional.of(key.sql() + " < '0001-01-01'")
                .filter(sql -> key.type().isTime());
    }

    /** Arithmetic makes null of a date without a month or a day. */
    @Override
    public String valueOrNull(SourceColumn key) {
        return key.type().isTime() ? key.sql() + " + INTERVAL 0 DAY" : key.sql();
    }
}
