package dev.tapline.postgres.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.postgres.internal.dialect.PostgresSql;
import dev.tapline.spi.Load;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads one load's rows from their staging tables, as their table's types, and makes sure that none is missing. */
final class StagedRows implements BulkLoader.Transfer {
    // The time to plan a UNION grows faster than its length.
    private static final int MOST_PARTS_A_QUERY = 200;
    // The planner takes any table that it knows nothing of for ten pages, and may then choose a scan over an index.
    private static final int MOST_ROWS_TO_ANALYZE = 5_000;
    private static final String NO_SUCH_TABLE = "42P01";

    private final Session session;
    private final Load load;
    private final Destination destination;
    private final TableName table;
    private Map<String, TableColumn> details = Map.of();

    StagedRows(Session session, Load load, Destination destination) {
        this.session = session;
        this.load = load;
        this.destination = destination;
        this.table = destination.table();
    }

    @Override
    public void copy(String into, Map<String, SqlType> types, List<Load.Part> parts) throws SQLException {
        for (Load.Part part : parts) {
            if (into.equals(table.sql())) {
                insertIntoTable(types, Map.of(), part);
            } else {
                Map<String, String> values = valuesWithTrailer(types, part);
                insert("INSERT INTO " + into + " (" + Sql.names(values.keySet()) + ")", values, part);
            }
        }
    }

    @Override
    public Optional<String> query(Map<String, SqlType> types, List<Load.Part> parts) throws SQLException {
        if (parts.size() > MOST_PARTS_A_QUERY) {
            return Optional.empty();
        }
        StringJoiner union = new StringJoiner(" UNION ALL ");
        for (Load.Part part : parts) {
            requireAllRows(part);
            passSequences(part);
            if (part.rows() < MOST_ROWS_TO_ANALYZE) {
                session.execute("ANALYZE " + StagedPart.of(part).table().sql() + " (" + StagedPart.column(0) + ")");
            }
            union.add(select(valuesWithTrailer(types, part), part));
        }
        return Optional.of(union.toString());
    }

    /** Building the key's index once is several times as fast as growing it, and finds any two rows of one key. */
    @Override
    public boolean fillNewTable(
            List<String> key, Map<String, SqlType> types, Map<String, String> stamps, List<Load.Part> parts)
            throws SQLException {
        List<String> constraint = session.query(
                "SELECT conname FROM pg_constraint WHERE contype = 'p' AND conrelid = " + TableColumn.TABLE_OID,
                row -> Sql.name(row.getString(1)),
                table.schema(),
                table.name());
        boolean usersOwnKey = destination.options().definitions().values().stream()
                .anyMatch(definition -> definition.toUpperCase(Locale.ROOT).contains("PRIMARY KEY"));
        if (constraint.isEmpty() || usersOwnKey) {
            return false;
        }
        String alter = "ALTER TABLE " + table.sql();
        session.execute("SAVEPOINT keyless; " + alter + " DROP CONSTRAINT " + constraint.get(0));
        try {
            for (Load.Part part : parts) {
                insertIntoTable(types, stamps, part);
            }
            session.execute(alter + " ADD CONSTRAINT " + constraint.get(0) + " PRIMARY KEY (" + Sql.names(key) + ")");
            return true;
        } catch (SQLException e) {
            if (!Violation.isOne(e)) {
                throw e;
            }
            // A later record of its key may take the place of one that breaks any constraint.
            session.execute("ROLLBACK TO keyless; TRUNCATE " + table.sql());
            return false;
        }
    }

    /**
     * A table that was analyzed while its rows were dead, or not yet committed, counts as empty however it has grown. The
     * planner would then scan all the staged rows for each of its own.
     */
    @Override
    public void beforeJoining() throws SQLException {
        session.query(
                "SELECT set_config('enable_nestloop', 'off', true) FROM pg_class WHERE relpages > 0"
                        + " AND reltuples < relpages AND oid = " + TableColumn.TABLE_OID,
                row -> true,
                table.schema(),
                table.name());
    }

    @Override
    public BulkLoader.Generated generated() throws SQLException {
        return new BulkLoader.Generated(named(TableColumn.Origin.COMPUTED), named(TableColumn.Origin.ALWAYS_IDENTITY));
    }

    /**
     * An index that is unique in the whole key keeps apart no more than the upsert does. In a table that refers to
     * itself, a row may be needed until the others have been updated. Without a key, even the rows that come back are
     * deleted, which must not reach another table.
     */
    @Override
    public boolean needsRoomFirst(List<String> key) throws SQLException {
        if (key.isEmpty()
                && PostgresStructure.read(session, table).whyNotEmptied().isPresent()) {
            return false;
        }
        return session
                .query(
                        "SELECT ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND indisunique"
                                + " AND attnum = ANY (indkey[0:indnkeyatts - 1])) FROM pg_index WHERE (indisunique OR indisexclusion)"
                                + " AND NOT (? AND EXISTS (SELECT FROM pg_constraint WHERE conrelid = indrelid AND confrelid = indrelid))"
                                + " AND indrelid = " + TableColumn.TABLE_OID,
                        row -> List.of((String[]) row.getArray(1).getArray()),
                        !key.isEmpty(),
                        table.schema(),
                        table.name())
                .stream()
                .anyMatch(columns -> key.isEmpty() || !columns.containsAll(key));
    }

    @Override
    public void finish() throws SQLException {
        session.execute("SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    public SQLException withRow(SQLException failure) {
        return Violation.withRow(session, failure, load, destination);
    }

    private void insertIntoTable(Map<String, SqlType> types, Map<String, String> stamps, Load.Part part)
            throws SQLException {
        passSequences(part);
        BulkLoader.Generated generated = generated();
        Map<String, String> values = values(types, part);
        values.keySet().removeAll(generated.computed());
        values.putAll(stamps);
        insert(generated.insertInto(table.sql(), Sql.names(values.keySet())), values, part);
    }

    /** A trigger may skip rows, so a count that is short is only a reason to look. */
    private void insert(String start, Map<String, String> values, Load.Part part) throws SQLException {
        requireTable(part);
        if (session.change(start + " " + select(values, part)) != part.rows()) {
            requireAllRows(part);
        }
    }

    private static String select(Map<String, String> values, Load.Part part) {
        return values.entrySet().stream()
                .map(value -> value.getValue() + " AS " + Sql.name(value.getKey()))
                .collect(Collectors.joining(
                        ", ", "SELECT ", " FROM " + StagedPart.of(part).table().sql()));
    }

    /** Returns the SQL for each of the table's columns that a part has. */
    private Map<String, String> values(Map<String, SqlType> types, Load.Part part) throws SQLException {
        Receipt receipt = StagedPart.of(part).receipt();
        List<String> names = destination.names(part.schema().names());
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            SqlType type = requireNonNull(types.get(names.get(i)));
            String value = converted(StagedPart.column(i), receipt.needs().get(i), type);
            if (receipt.sparse() && !detail(names.get(i)).fallback().isEmpty()) {
                value = "CASE WHEN substr(" + OwnNames.ABSENT + ", " + (i + 1) + ", 1) = '1' THEN "
                        + fallback(names.get(i)) + " ELSE " + value + " END";
            }
            values.put(names.get(i), value);
        }
        part.version().ifPresent(version -> values.put(OwnNames.VERSION, "CAST(" + version + " AS bigint)"));
        if (receipt.trailer().tagged()) {
            values.put(OwnNames.TAG, OwnNames.TAG);
        }
        return values;
    }

    /** Returns the SQL for all of these columns, in their order, and for what an upsert needs besides. */
    private Map<String, String> valuesWithTrailer(Map<String, SqlType> types, Load.Part part) throws SQLException {
        StagedPart staged = StagedPart.of(part);
        Map<String, String> own = values(types, part);
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : types.keySet()) {
            values.put(name, own.containsKey(name) ? own.get(name) : fallback(name));
        }
        if (staged.receipt().trailer().upsert()) {
            values.put(OwnNames.PART, "CAST(" + staged.order() + " AS bigint)");
            values.put(OwnNames.ROW, OwnNames.ROW);
            values.put(OwnNames.ABSENT, OwnNames.ABSENT);
        }
        return values;
    }

    /** A cast names no size, since it would cut a value that the assignment to the column refuses. */
    private static String converted(String column, ColumnNeed need, SqlType type) {
        if (need.sizes().isEmpty()) {
            return "CAST(NULL AS " + type.name() + ")";
        } else if (type.name().matches("jsonb?\\[]") && need.type().kind() == Type.Kind.JSON) {
            // A list within the list is a document, and no second dimension.
            return "CASE WHEN " + column
                    + " IS NOT NULL THEN CAST(ARRAY(SELECT CASE WHEN json_typeof(item) <> 'null' THEN item END"
                    + " FROM json_array_elements(CAST(" + column + " AS json)) item) AS " + type.name() + ") END";
        } else if (type.isArray() && need.type().kind() == Type.Kind.JSON) {
            // Binary values travel as bare hexadecimal digits.
            String json = type.name().equals("bytea[]")
                    ? "regexp_replace(" + column + ", '\"([0-9a-f]*)\"', "
                            + PostgresSql.DIALECT.literal("\"\\\\\\\\x\\1\"") + ", 'g')"
                    : column;
            return "(SELECT items FROM json_to_record(json_build_object('items', CAST(" + json
                    + " AS json))) AS parsed (items " + type.name() + "))";
        }
        return PostgresTypes.TYPES.widened(BinaryCells.columnType(need.type()), column, type);
    }

    private String fallback(String name) throws SQLException {
        TableColumn column = detail(name);
        boolean none = column.fallback().isEmpty() || column.origin() == TableColumn.Origin.COMPUTED;
        return "CAST((" + (none ? "NULL" : column.fallback()) + ") AS "
                + column.type().name() + ")";
    }

    /** Moves each identity past the part's values, so that the table's other writers are not given one of them. */
    private void passSequences(Load.Part part) throws SQLException {
        List<String> names = destination.names(part.schema().names());
        for (int i = 0; i < names.size(); i++) {
            String sequence = detail(names.get(i)).sequence();
            if (!sequence.isEmpty()
                    && StagedPart.of(part).receipt().needs().get(i).type().kind() == Type.Kind.INTEGER) {
                requireTable(part);
                session.execute(
                        "SELECT setval(seqrelid, highest) FROM pg_sequence, " + sequence + " numbering, (SELECT MAX("
                                + StagedPart.column(i) + ") AS highest FROM "
                                + StagedPart.of(part).table().sql()
                                + ") staged WHERE seqrelid = " + session.literal(sequence)
                                + "::regclass AND seqincrement > 0 AND highest BETWEEN last_value AND seqmax");
            }
        }
    }

    private void requireTable(Load.Part part) throws SQLException {
        try {
            session.execute("LOCK " + StagedPart.of(part).table().sql() + " IN ACCESS SHARE MODE");
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.equals(e.getSQLState())) {
                throw lost(part, "is gone");
            }
            throw e;
        }
    }

    private void requireAllRows(Load.Part part) throws SQLException {
        requireTable(part);
        long found = session.number(
                "SELECT COUNT(*) FROM " + StagedPart.of(part).table().sql());
        if (found != part.rows()) {
            throw lost(
                    part,
                    "has " + found + " of its " + part.rows() + " rows, as after a crash or a failover of the server");
        }
    }

    private DataException lost(Load.Part part, String how) {
        return new DataException("Cannot load " + table + ": its staging table "
                + StagedPart.of(part).table() + " " + how
                + ". Nothing of the load was committed, and the next run reads its rows again.");
    }

    private Set<String> named(TableColumn.Origin origin) throws SQLException {
        return details().entrySet().stream()
                .filter(column -> column.getValue().origin() == origin)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private TableColumn detail(String name) throws SQLException {
        return requireNonNull(details().get(name));
    }

    private Map<String, TableColumn> details() throws SQLException {
        if (details.isEmpty()) {
            details = TableColumn.read(session, table);
        }
        return details;
    }
}
