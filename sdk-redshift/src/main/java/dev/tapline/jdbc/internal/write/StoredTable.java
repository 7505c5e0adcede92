package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.ledger.ColumnSources;
import dev.tapline.jdbc.internal.write.ledger.Ledger;
import dev.tapline.jdbc.internal.write.ledger.TableNotes;
import dev.tapline.jdbc.internal.write.ledger.TableOrigin;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table as it is now, and what ties its columns down.
 *
 * @param columns in order; none if there is no such table
 * @param views the views that depend on it
 */
public record StoredTable(
        Map<String, StoredColumn> columns,
        List<String> views,
        TableOrigin registry,
        ColumnSources sources,
        TableNotes notes) {
    static final StoredTable MISSING =
            new StoredTable(Map.of(), List.of(), TableOrigin.NONE, ColumnSources.NONE, TableNotes.NONE);

    private static final Set<String> RIGID_ENCODINGS = Set.of("bytedict", "runlength", "text255", "text32k");
    private static final String OF_TABLE =
            " JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ? AND c.relname = ?";

    /**
     * A column of the table.
     *
     * @param required whether it is NOT NULL
     * @param defaulted whether it has a default or is an identity
     * @param rigid whether it has an encoding under which Redshift does not resize it
     * @param key whether it is part of a primary, unique or foreign key
     * @param sortPlace its place in the sort key from 1, or 0; some are negative if that key is interleaved
     * @param views the views that use it
     */
    public record StoredColumn(
            SqlType type,
            boolean required,
            boolean defaulted,
            boolean rigid,
            boolean key,
            int sortPlace,
            boolean distributionKey,
            List<String> views) {
        public boolean sortKey() {
            return sortPlace != 0;
        }
    }

    private record Storage(boolean required, boolean defaulted, boolean rigid, int sortPlace, boolean distributionKey) {
        static final Storage PLAIN = new Storage(false, false, false, 0, false);
    }

    /** A view, and one of the table's columns that it uses; the column is empty if it uses none. */
    private record Use(String view, String column) {}

    public static StoredTable read(Session session, TableName table) throws SQLException {
        Map<String, SqlType> types = table.columns(session);
        if (types.isEmpty()) {
            return MISSING;
        }
        Map<String, Storage> storages = storages(session, table);
        List<String> keys = keys(session, table);
        List<Use> uses = uses(session, table);
        Map<String, StoredColumn> columns = new LinkedHashMap<>();
        types.forEach((name, type) -> {
            Storage storage = storages.getOrDefault(name, Storage.PLAIN);
            List<String> views = views(uses.stream().filter(use -> use.column().equals(name)));
            columns.put(
                    name,
                    new StoredColumn(
                            type,
                            storage.required(),
                            storage.defaulted(),
                            storage.rigid(),
                            keys.contains(name),
                            storage.sortPlace(),
                            storage.distributionKey(),
                            views));
        });
        boolean recorded = new Ledger(table.schema()).exists(session);
        return new StoredTable(
                columns,
                views(uses.stream()),
                recorded ? TableOrigin.of(session, table) : TableOrigin.NONE,
                recorded ? ColumnSources.of(session, table) : ColumnSources.NONE,
                recorded && TableNotes.existIn(session, table.schema())
                        ? TableNotes.of(session, table)
                        : TableNotes.NONE);
    }

    boolean exists() {
        return !columns.isEmpty();
    }

    /** Returns the sources whose rows the table may hold, so none if it has been emptied. */
    TableSources feeders(Session session, TableName table) throws SQLException {
        List<TableSources.Entry> known = notes.sources().entries();
        if ((known.isEmpty() && registry.equals(TableOrigin.NONE)) || !table.hasRows(session, "")) {
            return TableSources.NONE;
        } else if (known.isEmpty()) {
            // Format 1 kept one active version for the whole table, and no source.
            return new TableSources(List.of(TableSources.Entry.unknown(registry.activeVersion())));
        }
        return notes.sources();
    }

    /** Returns the columns of a compound sort key, in its order. */
    public List<String> sortKey() {
        return columns.entrySet().stream()
                .filter(column -> column.getValue().sortKey())
                .sorted(Comparator.comparingInt(column -> column.getValue().sortPlace()))
                .map(Map.Entry::getKey)
                .toList();
    }

    public boolean isInterleaved() {
        return columns.values().stream().anyMatch(column -> column.sortPlace() < 0);
    }

    private static Map<String, Storage> storages(Session session, TableName table) throws SQLException {
        Map<String, Storage> storages = new HashMap<>();
        session.query(
                        "SELECT column_name, is_nullable, column_default, encoding, sortkey, distkey FROM svv_redshift_columns"
                                + " WHERE database_name = current_database() AND schema_name = ? AND table_name = ?",
                        row -> Map.entry(
                                row.getString(1),
                                new Storage(
                                        "NO".equalsIgnoreCase(row.getString(2)),
                                        !Objects.requireNonNullElse(row.getString(3), "")
                                                .isEmpty(),
                                        RIGID_ENCODINGS.contains(
                                                String.valueOf(row.getString(4)).strip()),
                                        row.getInt(5),
                                        row.getBoolean(6))),
                        table.schema(),
                        table.name())
                .forEach(column -> storages.put(column.getKey(), column.getValue()));
        return storages;
    }

    private static List<String> keys(Session session, TableName table) throws SQLException {
        return session.query(
                "SELECT a.attname FROM pg_constraint k JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = ANY (k.conkey)"
                        + " JOIN pg_class c ON c.oid = k.conrelid" + OF_TABLE + " AND k.contype IN ('p', 'u', 'f')",
                row -> row.getString(1),
                table.schema(),
                table.name());
    }

    private static List<Use> uses(Session session, TableName table) throws SQLException {
        return session.query(
                "SELECT v.relname, a.attname FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid"
                        + " JOIN pg_class v ON v.oid = r.ev_class JOIN pg_class c ON c.oid = d.refobjid"
                        + " LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid" + OF_TABLE
                        + " AND v.oid <> c.oid",
                row -> new Use(row.getString(1), Objects.requireNonNullElse(row.getString(2), "")),
                table.schema(),
                table.name());
    }

    private static List<String> views(Stream<Use> uses) {
        return uses.map(Use::view).distinct().sorted().toList();
    }
}
