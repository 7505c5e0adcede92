package dev.tapline.redshift.internal.dialect;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.write.TableChange;
import dev.tapline.jdbc.internal.write.TableStructure;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A Redshift table, and how its columns can be widened within Redshift's limits on DDL.
 *
 * @param keys the columns that are part of a primary, unique or foreign key
 */
record RedshiftStructure(
        TableName table,
        Map<String, SqlType> columns,
        Map<String, Storage> storages,
        List<String> keys,
        List<PgTables.Use> uses)
        implements TableStructure {
    private static final Set<String> RIGID_ENCODINGS = Set.of("bytedict", "runlength", "text255", "text32k");
    private static final String DRAFT = Sql.name("_tapline_widened");

    /**
     * How a column is kept.
     *
     * @param defaulted whether it has a default or is an identity
     * @param rigid whether it has an encoding under which Redshift does not resize it
     * @param sortPlace its place in the sort key from 1, or 0; some are negative if that key is interleaved
     */
    record Storage(boolean required, boolean defaulted, boolean rigid, int sortPlace, boolean distributionKey) {
        static final Storage PLAIN = new Storage(false, false, false, 0, false);

        boolean sortKey() {
            return sortPlace != 0;
        }
    }

    /** A sort or distribution key that is taken off while its column changes type. The table's notes store it. */
    private record LiftedKey(boolean distribution, List<String> columns) {}

    static RedshiftStructure read(Session session, TableName table, Map<String, SqlType> columns) throws SQLException {
        if (columns.isEmpty()) {
            return new RedshiftStructure(table, columns, Map.of(), List.of(), List.of());
        }
        Map<String, Storage> storages = session.map(
                "SELECT column_name, is_nullable, column_default, encoding, sortkey, distkey FROM svv_redshift_columns"
                        + " WHERE database_name = current_database() AND schema_name = ? AND table_name = ?",
                row -> new Storage(
                        "NO".equalsIgnoreCase(row.getString(2)),
                        !Objects.requireNonNullElse(row.getString(3), "").isEmpty(),
                        RIGID_ENCODINGS.contains(
                                String.valueOf(row.getString(4)).strip()),
                        row.getInt(5),
                        row.getBoolean(6)),
                table.schema(),
                table.name());
        return new RedshiftStructure(
                table, columns, storages, PgTables.keys(session, table), PgTables.uses(session, table));
    }

    @Override
    public boolean isRequired(String column) {
        return storage(column).required();
    }

    @Override
    public List<String> views() {
        return PgTables.Use.views(uses.stream());
    }

    @Override
    public Optional<FixedTypeReason> whyFixed(String name, TableOptions options, boolean ours) {
        Storage column = storage(name);
        RedshiftExtras asked = RedshiftExtras.of(options);
        SqlType type = requireNonNull(columns.get(name));
        boolean text = type.family() == Family.VARCHAR;
        // Redshift can neither make a sort key interleaved again, nor change the distribution under one.
        boolean interleaved = storages.values().stream().anyMatch(other -> other.sortPlace() < 0);
        boolean laidOut = (column.sortKey() && (interleaved || !asked.sortKeys().isEmpty()))
                || (column.distributionKey()
                        && (interleaved || !asked.distributionKey().isEmpty()));
        List<String> views =
                PgTables.Use.views(uses.stream().filter(use -> use.column().equals(name)));
        if (type.isNarrow()) {
            return FixedTypeReason.chosen("Tapline never widens a SMALLINT, INTEGER or REAL, even one that it created."
                    + " Change the column yourself: add a wider one, such as "
                    + SqlType.of(type.family()).sql()
                    + ", copy the values into it, drop the old column and give the new one its name.");
        } else if (!ours && !text) {
            return Optional.of(FixedTypeReason.ANOTHERS_TABLE);
        } else if (!ours && (column.sortKey() || column.distributionKey())) {
            return FixedTypeReason.chosen(
                    "It is a sort or distribution key, which cannot be resized. Make the table again with a wider one.");
        } else if (keys.contains(name) || laidOut) {
            return FixedTypeReason.blocked(
                    "It is a key, which Redshift cannot change. Make the table again with a wider one.");
        } else if (!views.isEmpty()) {
            return FixedTypeReason.blocked("Redshift cannot widen it under a view. Drop " + Names.list(views)
                    + ", or make views late-binding (WITH NO SCHEMA BINDING).");
        } else if (!text && (column.defaulted() || column.required())) {
            return FixedTypeReason.chosen(
                    "A change of type would lose its default or NOT NULL, so change the column yourself.");
        } else if (text && (column.defaulted() || column.rigid())) {
            return FixedTypeReason.chosen(
                    "Redshift cannot resize a column with a default or a dictionary encoding. Make it again, wider.");
        }
        return Optional.empty();
    }

    /** Redshift resizes only text, and outside a transaction. Other values move to a new column that then takes the name. */
    @Override
    public List<TableChange> widen(String name, SqlType to) {
        SqlType from = requireNonNull(columns.get(name));
        String column = Sql.name(name);
        List<TableChange> changes = new ArrayList<>();
        // Redshift neither drops nor resizes a column of either key.
        if (storage(name).sortKey()) {
            changes.add(lift("ALTER SORTKEY NONE", new LiftedKey(false, sortKey())));
        }
        if (storage(name).distributionKey()) {
            changes.add(lift("ALTER DISTSTYLE EVEN", new LiftedKey(true, List.of(name))));
        }
        if (from.family() == Family.VARCHAR) {
            // A key goes to the widest at once, so that the table is rewritten only this time.
            SqlType size = changes.isEmpty() ? to : SqlType.of(Family.VARCHAR, RedshiftTypes.MOST_TEXT_BYTES, 0);
            changes.add(new TableChange(
                    List.of(alter("ALTER COLUMN " + column + " TYPE " + size.sql())),
                    false,
                    TableChange.widened(table, name, from, size),
                    Optional.empty()));
            return changes;
        }
        ColumnTypes types = new RedshiftTypes();
        String value =
                to.family() == Family.VARCHAR ? types.asText(from, column) : "CAST(" + column + " AS " + to.sql() + ")";
        List<String> statements = List.of(
                alter("ADD COLUMN " + DRAFT + " " + types.definition(to)),
                "UPDATE " + table.sql() + " SET " + DRAFT + " = " + value,
                alter("DROP COLUMN " + column),
                alter("RENAME COLUMN " + DRAFT + " TO " + column));
        changes.add(new TableChange(statements, true, TableChange.widened(table, name, from, to), Optional.empty()));
        return changes;
    }

    @Override
    public String restoration(Json.Obj liftedKey) {
        LiftedKey key = RecordJson.read(liftedKey, LiftedKey.class);
        String names = Sql.names(key.columns());
        return alter(key.distribution() ? "ALTER DISTSTYLE KEY DISTKEY " + names : "ALTER SORTKEY (" + names + ")");
    }

    @Override
    public boolean isMissing(Json.Obj liftedKey) {
        LiftedKey key = RecordJson.read(liftedKey, LiftedKey.class);
        return columns.keySet().containsAll(key.columns())
                && storages.values().stream()
                        .noneMatch(column -> key.distribution() ? column.distributionKey() : column.sortKey());
    }

    private List<String> sortKey() {
        return columns.keySet().stream()
                .filter(name -> storage(name).sortKey())
                .sorted(Comparator.comparingInt(name -> storage(name).sortPlace()))
                .toList();
    }

    private TableChange lift(String action, LiftedKey key) {
        return new TableChange(List.of(alter(action)), false, Optional.empty(), Optional.of(RecordJson.write(key)));
    }

    private String alter(String action) {
        return "ALTER TABLE " + table.sql() + " " + action;
    }

    private Storage storage(String column) {
        return storages.getOrDefault(column, Storage.PLAIN);
    }
}
