package dev.tapline.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.FixedColumn;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.columns.ValueSizes;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
import dev.tapline.spi.Load;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides what a table needs in order to take a load: to be created or emptied, and new or wider columns. */
final class TableShape {
    private final WriteDialect dialect;
    private final ColumnTypes types;
    private final Destination destination;
    private final TableName table;
    private final TableOptions options;
    private final LoadPolicy policy;
    private final boolean measured;
    private final Map<String, ColumnNeed> needs = new LinkedHashMap<>();
    private final Map<String, String> nativeTypes = new HashMap<>();
    private List<String> key = List.of();

    private TableShape(WriteDialect dialect, Destination destination, LoadPolicy policy, boolean measured) {
        this.dialect = dialect;
        this.types = dialect.types();
        this.measured = measured;
        this.destination = destination;
        this.table = destination.table();
        this.options = destination.options();
        this.policy = policy;
    }

    /** Returns the shape that a load's staged values need; {@code marked} says whether its rows get their source's mark. */
    static TableShape measured(
            WriteDialect dialect,
            Destination destination,
            LoadPolicy policy,
            BulkLoader loader,
            Load load,
            boolean marked) {
        TableShape shape = new TableShape(dialect, destination, policy, true);
        for (Load.Part part : load.parts()) {
            Receipt receipt = loader.receipt(part);
            shape.include(part.schema(), receipt.needs(), receipt.trailer().upsert());
        }
        if (shape.needs.isEmpty()) {
            return shape;
        }
        if (load.parts().stream().anyMatch(part -> part.version().isPresent())) {
            shape.needs.put(OwnNames.VERSION, new ColumnNeed(Type.INTEGER, ValueSizes.NONE));
        }
        if (load.parts().stream()
                .anyMatch(part -> loader.receipt(part).trailer().tagged())) {
            shape.needs.put(OwnNames.TAG, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
        shape.includeLoadedAt();
        if (marked) {
            shape.needs.put(OwnNames.SOURCE, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
        return shape;
    }

    /** Returns the shape that a schema needs whatever its values are. */
    static TableShape declared(
            WriteDialect dialect,
            Destination destination,
            LoadPolicy policy,
            Schema schema,
            List<StagedColumn> columns) {
        TableShape shape = new TableShape(dialect, destination, policy, false);
        shape.include(schema, columns.stream().map(StagedColumn::declared).toList(), policy.keepsOneRowAKey(schema));
        shape.includeLoadedAt();
        return shape;
    }

    /** Returns the changes in the order to make them, or refuses the load. It only reads. */
    List<TableChange> plan(Session session, StoredTable stored, WriteMode mode) throws SQLException {
        requireOptionsApply(stored.keptColumns(mode));
        List<TableChange> changes = new ArrayList<>();
        if (creates(stored, mode)) {
            if (!stored.structure().views().isEmpty()) {
                throw new DataException("Cannot recreate " + table + " under "
                        + Names.list(stored.structure().views()) + ". " + dialect.viewAdvice());
            } else if (stored.exists()) {
                changes.add(TableChange.drop(table));
            }
            changes.add(TableChange.create(dialect, destination, definitions(), key));
            return changes;
        }
        if (!mode.replaces()) {
            stored.sources().requireOwnColumns(destination, stored.columns().keySet());
        } else if (stored.exists()) {
            Optional<String> harm = stored.structure().whyNotEmptied();
            if (harm.isPresent()) {
                throw new ConfigException("Cannot replace the rows of " + table + ": " + harm.get());
            }
            changes.add(TableChange.empty(table));
        }
        for (Map.Entry<String, ColumnNeed> entry : needs.entrySet()) {
            SqlType column = stored.columns().get(entry.getKey());
            if (column == null) {
                changes.add(add(entry.getKey(), entry.getValue()));
            } else if (!types.fits(entry.getValue(), column)) {
                changes.addAll(widen(session, stored, entry.getKey(), mode));
            }
        }
        // Two columns may need the same sort key lifted.
        return changes.stream().distinct().toList();
    }

    boolean creates(StoredTable stored, WriteMode mode) {
        return !needs.isEmpty() && (!stored.exists() || mode == WriteMode.RECREATE);
    }

    /** Refuses values that do not fit what the database has made of the user's definitions. */
    void requireRoom(Map<String, SqlType> columns) {
        needs.forEach((name, need) -> {
            if (options.definitions().containsKey(name)) {
                fixed(name, requireNonNull(columns.get(name)), FixedTypeReason.DEFINED)
                        .require(need);
            }
        });
    }

    private void include(Schema schema, List<ColumnNeed> own, boolean upsert) {
        List<String> names = destination.names(schema.names());
        for (int i = 0; i < names.size(); i++) {
            needs.merge(names.get(i), own.get(i), ColumnNeed::plus);
            nativeTypes.merge(names.get(i), schema.columns().get(i).nativeType(), (a, b) -> a.equals(b) ? a : "");
        }
        key = upsert ? destination.names(schema.key()) : List.of();
    }

    private void includeLoadedAt() {
        String name = options.loadedAt();
        if (!name.isEmpty() && needs.put(name, new ColumnNeed(Type.TIMESTAMP, ValueSizes.NONE)) != null) {
            throw new ConfigException("Cannot load " + table + ": its stream has a column " + name
                    + " already. Exclude or rename that, or choose another loaded_at_column.");
        }
    }

    private void requireOptionsApply(Map<String, SqlType> columns) {
        SqlType loadedAt = columns.get(options.loadedAt());
        if (loadedAt != null && loadedAt.family() != Family.TIMESTAMP) {
            throw new ConfigException("Cannot load " + table + ": its loaded_at_column " + options.loadedAt() + " is "
                    + loadedAt + ". Make it a timestamp, or choose another.");
        }
        Optional<String> newestBy = destination.newestBy().filter(any -> !needs.isEmpty());
        if (newestBy.isEmpty()) {
            return;
        }
        String name = newestBy.get();
        if (key.isEmpty() || policy.skipUpdates()) {
            throw new ConfigException("Cannot load " + table
                    + ": newest_by needs a stream with a key, and neither mode append nor skip_updates.");
        } else if (!destination.columns().containsValue(name)) {
            throw new ConfigException(
                    "Cannot load " + table + ": newest_by names " + name + ", which its stream lacks. "
                            + Names.hint(name, destination.columns().values()));
        }
        Upsert.requireOrdered(
                table,
                name,
                Optional.ofNullable(columns.get(name))
                        .or(() -> Optional.ofNullable(options.definitions().get(name))
                                .flatMap(types::parse))
                        .orElseGet(() -> types.newType(requireNonNull(needs.get(name)), false)));
    }

    private Map<String, String> definitions() {
        Map<String, String> definitions = new LinkedHashMap<>();
        options.columnList().forEach(name -> definitions.put(name, ""));
        needs.forEach((name, need) -> definitions.put(
                name,
                (options.extras().layoutKeys().contains(name)
                                ? types.newType(need, true).sql()
                                : definition(name, need, key.contains(name)))
                        + (key.contains(name) ? " NOT NULL" : "")));
        definitions.putAll(options.definitions());
        return definitions;
    }

    private String definition(String name, ColumnNeed need, boolean isKey) {
        return types.definition(types.nativeType(nativeTypes.getOrDefault(name, ""), need.type())
                .orElseGet(() -> types.newType(need, isKey)));
    }

    private TableChange add(String name, ColumnNeed need) {
        if (policy.frozen() && !OwnNames.isColumn(name) && !name.equals(options.loadedAt())) {
            throw new DataException("Cannot load " + table + ": it has no column " + name
                    + ", and schema_changes is fail. Add the column, or exclude it in the catalog.");
        }
        return TableChange.add(table, name, options.definitions().getOrDefault(name, definition(name, need, false)));
    }

    private List<TableChange> widen(Session session, StoredTable stored, String name, WriteMode mode)
            throws SQLException {

        ColumnNeed need = requireNonNull(needs.get(name));
        SqlType from = requireNonNull(stored.columns().get(name));
        Optional<FixedTypeReason> reason = stored.whyFixed(name, options, policy);
        Optional<SqlType> wider = types.wider(from, need);
        if (reason.isPresent()) {
            fixed(name, from, reason.get()).require(need);
            return List.of();
        } else if (wider.isPresent()) {
            return stored.structure().widen(name, wider.get());
        } else if (from.family() == Family.VARCHAR) {
            SqlType to = types.newType(new ColumnNeed(Type.TEXT, need.sizes()), false);
            return to.equals(from) ? List.of() : stored.structure().widen(name, to);
        }
        if (from.family() == Family.FLOAT && !mode.replaces()) {
            requireExactText(session, name, from);
        }
        Type held = switch (from.family()) {
            case INTEGER, DECIMAL -> Type.DECIMAL;
            case DATE -> Type.DATE;
            default -> Type.TEXT;
        };
        ValueSizes sizes = measured && !mode.replaces() ? measure(session, name, from) : ValueSizes.LEAST;
        return stored.structure().widen(name, types.newType(need.plus(new ColumnNeed(held, sizes)), false));
    }

    private FixedColumn fixed(String name, SqlType type, FixedTypeReason reason) {
        return new FixedColumn(table, name, type, reason, options.extras().coercions());
    }

    /** A database need not promise that a float's text has all its digits, and the old column is about to be dropped. */
    private void requireExactText(Session session, String name, SqlType type) throws SQLException {
        String column = Sql.name(name);
        long rounded = session.number("SELECT COUNT(*) FROM " + table.sql() + " WHERE CAST("
                + types.asText(type, column) + " AS " + type.sql() + ") <> " + column);
        if (rounded > 0) {
            throw new DataException("Cannot load " + table + ": column " + name + " must change from " + type
                    + " to text, and " + session.product() + " would round " + rounded
                    + " of its values. Send the new values to another column with column_names.");
        }
    }

    /** Measures what a column holds already. */
    private ValueSizes measure(Session session, String name, SqlType type) throws SQLException {
        return session.query(
                        "SELECT MAX(OCTET_LENGTH(t)), MAX(OCTET_LENGTH(LTRIM(SPLIT_PART(t, '.', 1), '-0'))),"
                                + " MAX(OCTET_LENGTH(SPLIT_PART(t, '.', 2))) FROM (SELECT "
                                + types.asText(type, Sql.name(name))
                                + " AS t FROM " + table.sql() + ") held",
                        row -> new ValueSizes(row.getInt(1), row.getInt(2), row.getInt(3), false, false))
                .get(0);
    }
}
