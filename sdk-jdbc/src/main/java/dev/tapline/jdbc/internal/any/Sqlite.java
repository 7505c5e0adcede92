package dev.tapline.jdbc.internal.any;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SQLite, where any column may hold any value. A column has its declared type, and a value of another is a bad record. */
final class Sqlite extends Product {
    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int NANOSECOND_DIGITS = 9;

    Sqlite(String name, Place place) {
        super(name, place);
    }

    @Override
    @Nullable
    String state(SQLException fault) {
        return fault.getErrorCode() == BUSY || fault.getErrorCode() == LOCKED ? "40001" : fault.getSQLState();
    }

    /** The driver's metadata finds keys by searching each table's SQL, and fails on any view that is broken. */
    List<Relation> relations(Session session) throws SQLException {
        record Field(Declared column, int placeInKey) {}
        List<Relation> relations = new ArrayList<>();
        Map<String, Boolean> isView = session.map(
                "SELECT name, type = 'view' FROM sqlite_master WHERE type IN ('table', 'view')"
                        + " AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name",
                row -> row.getBoolean(2));
        for (Map.Entry<String, Boolean> table : isView.entrySet()) {
            List<Field> fields;
            try {
                fields = session.query(
                        "SELECT name, type, \"notnull\", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1",
                        row -> new Field(
                                new Declared(row.getString(1), Types.OTHER, row.getString(2), 0, 0, !row.getBoolean(3)),
                                row.getInt(4)),
                        table.getKey());
            } catch (SQLException e) {
                if (String.valueOf(e.getMessage()).contains("no such ")) {
                    continue;
                }
                throw e;
            }
            relations.add(new Relation(
                    new TableName(Place.ONLY_SCHEMA, table.getKey()),
                    table.getValue(),
                    fields.stream().map(field -> column(field.column())).toList(),
                    fields.stream()
                            .filter(field -> field.placeInKey() > 0)
                            .sorted(Comparator.comparingInt(Field::placeInKey))
                            .map(field -> field.column().name())
                            .toList()));
        }
        return relations;
    }

    /** The driver calls each column without a declared type NUMERIC. */
    @Override
    public SourceColumn column(ResultSetMetaData result, int position) throws SQLException {
        Declared column = Declared.of(result, position);
        boolean untyped = column.typeName().equals("numeric") && column.size() == 0;
        return column(untyped ? new Declared(column.name(), Types.VARCHAR, "", 0, 0, true) : column);
    }

    @Override
    SourceColumn column(Declared declared) {
        String sql = sql(declared);
        // SQLite keeps to no declared size.
        Declared column = new Declared(
                declared.name(), declared.jdbcType(), declared.typeName(), 0, NANOSECOND_DIGITS, declared.nullable());
        SourceType type = switch (column.baseType()) {
            case "boolean", "bool" -> SourceType.BOOL;
            case "int", "integer", "tinyint", "smallint", "mediumint", "bigint", "unsigned", "int2", "int4", "int8" ->
                SourceType.INT8;
            case "numeric", "decimal" -> SourceType.NUMERIC;
            case "real", "float", "double" -> SourceType.FLOAT8;
            case "date" -> SourceType.DATE;
            case "datetime", "timestamp" -> SourceType.TIMESTAMP;
            case "blob" -> SourceType.BINARY;
            default -> SourceType.VARCHAR;
        };
        // What SQLite cannot read as a time compares as null, even in a column that has no null.
        return switch (type) {
            case DATE -> column(column, type, "date(" + sql + ")", sql, true);
            case TIMESTAMP -> column(column, type, comparable(sql), sql, true);
            case VARCHAR -> column(column, type, sql, sql, column.nullable()).withValueType(Type.TEXT);
            default -> column(column, type, sql, sql, column.nullable());
        };
    }

    /** Spells a time so that text order is time order, with the digits that SQLite's own functions would round. */
    private static String comparable(String time) {
        return ("strftime('%%Y-%%m-%%d %%H:%%M:%%S', substr(%s, 1, 19) || ltrim(substr(%<s, 20), '.0123456789'))"
                        + " || substr(printf('%%.9f', CAST('0' || substr(%<s, 20) AS REAL)), 2)")
                .formatted(time);
    }

    @Override
    @Nullable
    Object fetch(SourceColumn column, ResultSet row, int position) throws SQLException {
        Object value = row.getObject(position);
        if (value == null) {
            return null;
        } else if (value instanceof byte[] bytes) {
            return column.type() == SourceType.BINARY
                    ? bytes
                    : new SourceColumn.Unreadable(HexFormat.of().formatHex(bytes));
        }
        String text = value instanceof Double real ? Values.text(real) : value.toString();
        return switch (column.type()) {
            case BOOL -> text.equals("0") || text.equals("1") ? text : new SourceColumn.Unreadable(text);
            case BINARY -> value instanceof String ? text.getBytes(UTF_8) : new SourceColumn.Unreadable(text);
            case INT8, FLOAT8 -> value instanceof String ? new SourceColumn.Unreadable(text) : text;
            default -> text;
        };
    }

    @Override
    public Optional<String> nonValues(SourceColumn key) {
        return Optional.of("typeof(" + key.selected() + ") <> " + (key.type().isTime() ? "'text'" : "'integer'"));
    }

    @Override
    public String value(SourceType type, Object value) {
        String text = Values.text(value);
        return type == SourceType.TIMESTAMP ? comparable("'" + text + "'") : type.isTime() ? "'" + text + "'" : text;
    }
}
