package dev.tapline.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.StoredTable.StoredColumn;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.FixedColumn;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.columns.ValueSizes;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import dev.tapline.redshift.LoadMode;
import dev.tapline.redshift.internal.dialect.LiftedKey;
import dev.tapline.spi.Load;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides what a table needs in order to take a load: to be created or emptied, and new or wider columns. */
final class TableShape {
    private final Destination destination;
    private final TableName table;
    private final TableOptions options;
    private final LoadPolicy policy;
    private final boolean measured;
    private final Map<String, ColumnNeed> demands = new LinkedHashMap<>();
    private List<String> key = List.of();

    private TableShape(Destination destination, LoadPolicy policy, boolean measured) {
        this.measured = measured;
        this.destination = destination;
        this.table = destination.table();
        this.options = destination.options();
        this.policy = policy;
    }

    /** Returns the shape that a load's staged values need; {@code marked} says whether its rows get their source's mark. */
    static TableShape measured(Destination destination, LoadPolicy policy, Load load, boolean marked) {
        TableShape shape = new TableShape(destination, policy, true);
        for (Load.Part part : load.parts()) {
            Receipt receipt = Receipt.of(part);
            shape.include(part.schema(), receipt.demands(), receipt.upsert());
        }
        if (shape.demands.isEmpty()) {
            return shape;
        }
        if (load.parts().stream().anyMatch(part -> part.version().isPresent())) {
            shape.demands.put(Identifiers.VERSION, new ColumnNeed(Type.INTEGER, ValueSizes.NONE));
        }
        if (load.parts().stream().anyMatch(part -> Receipt.of(part).format().tagged())) {
            shape.demands.put(Identifiers.TAG, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
        if (marked) {
            shape.demands.put(Identifiers.SOURCE, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
        return shape;
    }

    /** Returns the shape that a schema needs whatever its values are. */
    static TableShape declared(Destination destination, LoadPolicy policy, Schema schema, List<StagedColumn> columns) {
        TableShape shape = new TableShape(destination, policy, false);
        shape.include(schema, columns.stream().map(StagedColumn::declared).toList(), policy.keepsOneRowAKey(schema));
        return shape;
    }

    /** Returns the changes in the order to make them, or refuses the load. It only reads. */
    List<TableChange> plan(Session session, StoredTable stored, LoadMode mode) throws SQLException {
        List<TableChange> changes = new ArrayList<>();
        if (creates(stored, mode)) {
            if (!stored.views().isEmpty()) {
                throw new DataException("Cannot recreate " + table + " under " + Names.list(stored.views())
                        + ". Use mode replace, which keeps views, or make them late-binding (WITH NO SCHEMA BINDING).");
            } else if (stored.exists()) {
                changes.add(TableChange.drop(table));
            }
            changes.add(TableChange.create(destination, definitions(), key));
            return changes;
        }
        if (!mode.replaces()) {
            stored.sources().requireOwnColumns(destination, stored.columns().keySet());
        } else if (stored.exists()) {
            changes.add(TableChange.empty(table));
        }
        for (Map.Entry<String, ColumnNeed> entry : demands.entrySet()) {
            StoredColumn column = stored.columns().get(entry.getKey());
            if (column == null) {
                changes.add(add(entry.getKey(), entry.getValue()));
            } else if (!entry.getValue().fits(column.type())) {
                changes.addAll(widen(session, stored, entry.getKey(), mode));
            }
        }
        // Two columns may need the same sort key lifted.
        return changes.stream().distinct().toList();
    }

    boolean creates(StoredTable stored, LoadMode mode) {
        return !demands.isEmpty() && (!stored.exists() || mode == LoadMode.RECREATE);
    }

    /** Refuses values that do not fit what Redshift has made of the user's definitions. */
    void requireRoom(Map<String, SqlType> columns) {
        demands.forEach((name, demand) -> {
            if (options.definitions().containsKey(name)) {
                fixed(name, requireNonNull(columns.get(name)), FixedTypeReason.DEFINED)
                        .require(demand);
            }
        });
    }

    private void include(Schema schema, List<ColumnNeed> own, boolean upsert) {
        List<String> names = destination.names(schema.names());
        for (int i = 0; i < names.size(); i++) {
            demands.merge(names.get(i), own.get(i), ColumnNeed::plus);
        }
        key = upsert ? destination.names(schema.key()) : List.of();
    }

    private Map<String, String> definitions() {
        Map<String, String> definitions = new LinkedHashMap<>();
        options.columnList().forEach(name -> definitions.put(name, ""));
        demands.forEach((name, demand) -> definitions.put(
                name,
                (options.layoutKeys().contains(name)
                                ? demand.newType(true).sql()
                                : demand.newType(key.contains(name)).definition())
                        + (key.contains(name) ? " NOT NULL" : "")));
        definitions.putAll(options.definitions());
        for (String name : options.layoutKeys()) {
            if (!definitions.containsKey(name)) {
                throw new ConfigException("Cannot create " + table + ": its distribution or sort key \"" + name
                        + "\" is not a column. " + Names.hint(name, definitions.keySet()));
            }
        }
        return definitions;
    }

    private TableChange add(String name, ColumnNeed demand) {
        if (policy.frozen() && !Identifiers.isOwnColumn(name)) {
            throw new DataException("Cannot load " + table + ": it has no column " + name
                    + ", and schema_changes is fail. Add the column, or exclude it in the catalog.");
        }
        return TableChange.add(
                table,
                name,
                options.definitions().getOrDefault(name, demand.newType(false).definition()));
    }

    private List<TableChange> widen(Session session, StoredTable stored, String name, LoadMode mode)
            throws SQLException {
        StoredColumn column = requireNonNull(stored.columns().get(name));
        ColumnNeed demand = requireNonNull(demands.get(name));
        SqlType from = column.type();
        Optional<FixedTypeReason> obstacle = FixedTypeReason.of(name, stored, options, policy);
        if (obstacle.isPresent()) {
            fixed(name, from, obstacle.get()).require(demand);
            return List.of();
        } else if (from.family() == Family.VARCHAR) {
            return from.size() < SqlType.MOST_TEXT_BYTES
                    ? List.of(TableChange.resize(table, name, from, demand.text(false)))
                    : List.of();
        }
        if (from.family() == Family.FLOAT && !mode.replaces()) {
            requireExactText(session, name, from);
        }
        List<TableChange> changes = new ArrayList<>();
        if (column.sortKey()) {
            changes.add(TableChange.lift(table, new LiftedKey(false, stored.sortKey())));
        }
        if (column.distributionKey()) {
            changes.add(TableChange.lift(table, new LiftedKey(true, List.of(name))));
        }
        Type held = switch (from.family()) {
            case INTEGER, DECIMAL -> Type.DECIMAL;
            case DATE -> Type.DATE;
            default -> Type.TEXT;
        };
        ValueSizes extent = measured && !mode.replaces() ? measure(session, name, from) : ValueSizes.LEAST;
        changes.add(TableChange.retype(
                table, name, from, demand.plus(new ColumnNeed(held, extent)).newType(false)));
        return changes;
    }

    private FixedColumn fixed(String name, SqlType type, FixedTypeReason obstacle) {
        return new FixedColumn(table, name, type, obstacle, options.copy());
    }

    /** Redshift does not promise that a float's text has all its digits, and the old column is about to be dropped. */
    private void requireExactText(Session session, String name, SqlType type) throws SQLException {
        String column = Sql.name(name);
        long rounded = session.number("SELECT COUNT(*) FROM " + table.sql() + " WHERE CAST(" + type.asText(column)
                + " AS " + type.sql() + ") <> " + column);
        if (rounded > 0) {
            throw new DataException("Cannot load " + table + ": column " + name + " must change from " + type
                    + " to text, and Redshift would round " + rounded
                    + " of its values. Send the new values to another column with column_names.");
        }
    }

    /** Measures what a column holds already. */
    private ValueSizes measure(Session session, String name, SqlType type) throws SQLException {
        return session.query(
                        "SELECT MAX(OCTET_LENGTH(t)), MAX(OCTET_LENGTH(LTRIM(SPLIT_PART(t, '.', 1), '-0'))),"
                                + " MAX(OCTET_LENGTH(SPLIT_PART(t, '.', 2))) FROM (SELECT "
                                + type.asText(Sql.name(name))
                                + " AS t FROM " + table.sql() + ") held",
                        row -> new ValueSizes(row.getInt(1), row.getInt(2), row.getInt(3), false, false))
                .get(0);
    }
}
