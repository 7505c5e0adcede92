package dev.tapline.postgres.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.write.TableChange;
import dev.tapline.jdbc.internal.write.TableStructure;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table of PostgreSQL's, whose columns change type in place and in the load's transaction.
 *
 * @param indexed the first column of each index that finds any row
 * @param cascades the tables whose rows change when this one's are deleted
 */
record PostgresStructure(
        TableName table,
        Map<String, SqlType> columns,
        Map<String, TableColumn> details,
        List<PgTables.Use> uses,
        List<String> indexed,
        List<String> cascades)
        implements TableStructure {

    static PostgresStructure read(Session session, TableName table) throws SQLException {
        Map<String, TableColumn> details = TableColumn.read(session, table);
        if (details.isEmpty()) {
            return new PostgresStructure(table, Map.of(), details, List.of(), List.of(), List.of());
        }
        return new PostgresStructure(
                table,
                TableColumn.types(details),
                details,
                PgTables.uses(session, table),
                names(
                        session,
                        table,
                        "SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]"
                                + " WHERE indisvalid AND indpred IS NULL AND indrelid = "),
                names(
                        session,
                        table,
                        "SELECT conrelid::regclass::text FROM pg_constraint WHERE confdeltype IN ('c', 'n', 'd')"
                                + " AND conparentid = 0 AND conrelid <> confrelid AND confrelid = "));
    }

    private static List<String> names(Session session, TableName table, String query) throws SQLException {
        return session.query(query + TableColumn.TABLE_OID, row -> row.getString(1), table.schema(), table.name());
    }

    @Override
    public boolean isRequired(String column) {
        return detail(column).required() && !isComputed(column);
    }

    @Override
    public boolean isComputed(String column) {
        return detail(column).origin() == TableColumn.Origin.COMPUTED;
    }

    /** An upsert may find the row, and leave its value alone. */
    @Override
    public boolean takesAbsent(String column, boolean upserts) {
        return upserts
                || (details.containsKey(column) && !detail(column).fallback().isEmpty());
    }

    @Override
    public Coercions coercions(String column, TableOptions options) {
        return new ValueLimits(detail(column).labels());
    }

    @Override
    public List<String> views() {
        return PgTables.Use.views(uses.stream());
    }

    @Override
    public Optional<String> whyNotEmptied() {
        return Optional.of("a foreign key would delete or change rows of " + Names.list(cascades)
                        + " too. Use mode upsert, or drop that key's ON DELETE action.")
                .filter(reason -> !cascades.isEmpty());
    }

    @Override
    public Optional<String> upsertWarning(List<String> key) {
        return Optional.of("Each upsert reads all of " + table + ", which has no index on its key. Run CREATE INDEX ON "
                        + table.sql() + " (" + Sql.names(key) + ")")
                .filter(warning -> Collections.disjoint(key, indexed));
    }

    @Override
    public Optional<FixedTypeReason> whyFixed(String name, TableOptions options, boolean ours) {
        TableColumn column = detail(name);
        List<String> views =
                PgTables.Use.views(uses.stream().filter(use -> use.column().equals(name)));
        if (!ours) {
            return Optional.of(FixedTypeReason.ANOTHERS_TABLE);
        } else if (column.type().equals(PostgresTypes.TEXT)) {
            return FixedTypeReason.chosen("No type is wider.");
        } else if (column.ofDomain()
                || column.origin() != TableColumn.Origin.WRITER
                || PostgresTypes.declared(column.type()).isEmpty()) {
            return FixedTypeReason.chosen(
                    "Tapline does not widen such a column. Change the column, or the tap's type for it.");
        } else if (!views.isEmpty()) {
            return FixedTypeReason.chosen(
                    "PostgreSQL cannot widen it under a view. Drop " + Names.list(views) + " for one run.");
        }
        return Optional.empty();
    }

    @Override
    public List<TableChange> widen(String name, SqlType to) {
        SqlType from = detail(name).type();
        String column = Sql.name(name);
        // Without USING, a longer VARCHAR rewrites nothing.
        String using = from.family() == SqlType.Family.VARCHAR
                ? ""
                : " USING " + PostgresTypes.TYPES.widened(from, column, to);
        String statement = "ALTER TABLE " + table.sql() + " ALTER COLUMN " + column + " TYPE " + to.sql() + using;
        return from.equals(to)
                ? List.of()
                : List.of(new TableChange(
                        List.of(statement), true, TableChange.widened(table, name, from, to), Optional.empty()));
    }

    private TableColumn detail(String column) {
        return requireNonNull(details.get(column));
    }
}
