package dev.tapline.redshift.internal.dialect;

import static java.util.Map.entry;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgCatalog;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.jdbc.internal.read.TableCatalog;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How Redshift's tables are found and selected.
 *
 * @param borrowed whether the driver is the caller's, and so may have its ring buffer on
 */
public record RedshiftReading(boolean borrowed) implements ReadDialect {
    private static final Pattern SIZED = Pattern.compile("([a-zA-Z ]+)\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\)");
    // Where a materialized view keeps its rows.
    private static final Pattern VIEW_STORAGE = Pattern.compile("mv_tbl__.+__\\d+");
    // Redshift's own names for types, some of them only for external tables.
    private static final Map<String, String> STANDARD_NAMES = Map.ofEntries(
            entry("tinyint", "int2"),
            entry("float", "float4"),
            entry("double", "float8"),
            entry("string", "varchar"),
            entry("varbyte", "binary"),
            entry("super", "json"),
            entry("geometryhex", "geometry"));

    @Override
    public TableCatalog catalog() {
        return new PgCatalog("svv_tables", "svv_columns", this);
    }

    /** Unlike the other two views, {@code svv_all_tables} has only what the user may read. */
    @Override
    public Predicate<TableName> readable(Session session, Collection<String> schemas) throws SQLException {
        Set<TableName> granted = Set.copyOf(session.query(
                "SELECT schema_name, table_name FROM svv_all_tables WHERE database_name = current_database() AND schema_name"
                        + session.in(schemas),
                row -> new TableName(row.getString(1), row.getString(2))));
        return table ->
                granted.contains(table) && !VIEW_STORAGE.matcher(table.name()).matches();
    }

    /** For late-binding views and external tables, the sizes may be part of the type's name. */
    @Override
    public SourceColumn column(String name, String typeName, int size, int scale, boolean nullable) {
        Matcher sized = SIZED.matcher(typeName);
        if (sized.matches()) {
            int ownScale = Integer.parseInt(Objects.requireNonNullElse(sized.group(3), "0"));
            return column(name, sized.group(1), Integer.parseInt(sized.group(2)), ownScale, nullable);
        }
        String given = typeName.toLowerCase(Locale.ROOT);
        String standard = STANDARD_NAMES.getOrDefault(given, given);
        SourceType type = SourceType.named(standard);
        String label = switch (type) {
            case BINARY -> "varbyte";
            case JSON -> "super";
            case SPATIAL -> standard;
            default -> type.toString();
        };
        String sql = Source.ALIAS + "." + Sql.name(name);
        String selected = switch (type) {
            // Redshift writes times as text itself, since the driver would pass them through the JVM's zone and
            // calendar.
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> asText(sql);
            // Redshift prints a REAL with at most 8 digits, and some need 9.
            case FLOAT4 -> "CAST(" + sql + " AS FLOAT8)";
            default -> sql;
        };
        int most = type == SourceType.NUMERIC ? RedshiftTypes.MOST_DIGITS : RedshiftTypes.MOST_TEXT_BYTES;
        boolean utf8Bytes = type == SourceType.VARCHAR || type == SourceType.TIME || type.isTime();
        return new SourceColumn(name, type, label, size <= most ? size : 0, scale, nullable, sql, selected, utf8Bytes);
    }

    /** Redshift folds capitals even in quotes, unless told not to. */
    @Override
    public List<String> beforeReading(Relation relation) {
        boolean hasCapitals = Stream.concat(
                        Stream.of(relation.name().toString()),
                        relation.columns().stream().map(SourceColumn::name))
                .flatMapToInt(String::chars)
                .anyMatch(c -> c >= 'A' && c <= 'Z');
        return hasCapitals ? List.of("SET LOCAL enable_case_sensitive_identifier TO true") : List.of();
    }

    @Override
    public long read(Session session, Source source, String select, RowSink rows) throws SQLException {
        return session.stream(select, 0, new ResultRows(source, rows));
    }

    @Override
    public Optional<String> shortResultAdvice() {
        return borrowed ? Optional.of("Set enableFetchRingBuffer=false on the DataSource.") : Optional.empty();
    }
}
