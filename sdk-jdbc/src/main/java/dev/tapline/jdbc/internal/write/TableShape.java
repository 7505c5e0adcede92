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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Decides what a table needs in order to take a load: to be created or emptied, and new or wider columns. */
final class TableShape {
    private final WriteDialect dialect;
    private final ColumnTypes types;
    private final Destination destination;
    private final TableName table;
    private final TableOptions options;
    private final LoadPolicy policy;
    private final StoredTable stored;
    private final WriteMode mode;
    private final Map<String, ColumnNeed> needs = new LinkedHashMap<>();
    private final Map<String, String> nativeTypes = new HashMap<>();
    private List<String> key = List.of();
    private boolean measured;

    TableShape(WriteDialect dialect, LoadPolicy policy, Destination destination, StoredTable stored, WriteMode mode) {
        this.dialect = dialect;
        this.types = dialect.types();
        this.destination = destination;
        this.table = destination.table();
        this.options = destination.options();
        this.policy = policy;
        this.stored = stored;
        this.mode = mode;
    }

    /** Takes what a load's staged values need; {@code marked} says whether its rows get their source's mark. */
    void measure(BulkLoader loader, Load load, boolean marked) {
        measured = true;
        boolean tagged = false;
        for (Load.Part part : load.parts()) {
            Receipt receipt = loader.receipt(part);
            include(part.schema(), receipt.needs(), receipt.trailer().upsert());
            tagged |= receipt.trailer().tagged();
        }
        if (needs.isEmpty()) {
            return;
        }
        if (load.parts().stream().anyMatch(part -> part.version().isPresent())) {
            needs.put(OwnNames.VERSION, new ColumnNeed(Type.INTEGER, ValueSizes.NONE));
        }
        if (tagged) {
            needs.put(OwnNames.TAG, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
        includeLoadedAt();
        if (marked) {
            needs.put(OwnNames.SOURCE, new ColumnNeed(Type.TEXT, ValueSizes.NONE));
        }
    }

    /** Takes what a schema needs whatever its values are. */
    void declare(Schema schema, List<StagedColumn> columns) {
        include(schema, columns.stream().map(StagedColumn::declared).toList(), policy.keepsOneRowAKey(schema));
        includeLoadedAt();
    }

    /** Returns the changes in the order to make them, or refuses the load. It only reads. */
    List<TableChange> plan(Session session) throws SQLException {
        requireOptionsApply(stored.keptColumns(mode));
        List<TableChange> changes = new ArrayList<>();
        if (creates()) {
            if (!stored.structure().views().isEmpty()) {
                throw new DataException("Cannot recreate " + table + " under "
                        + Names.list(stored.structure().views()) + ". " + dialect.viewAdvice());
            } else if (stored.exists()) {
                changes.add(TableChange.of(List.of("DROP TABLE " + table.sql()), Optional.empty()));
            }
            changes.add(create());
            return changes;
        }
        if (!mode.replaces()) {
            stored.sources().requireOwnColumns(destination, stored.columns().keySet());
        } else if (stored.exists()) {
            Optional<String> harm = stored.structure().whyNotEmptied();
            if (harm.isPresent()) {
                throw new ConfigException("Cannot replace the rows of " + table + ": " + harm.get());
            }
            // TRUNCATE may commit, and show readers an empty table.
            changes.add(TableChange.of(List.of("DELETE FROM " + table.sql()), Optional.empty()));
        }
        for (Map.Entry<String, ColumnNeed> entry : needs.entrySet()) {
            SqlType column = stored.columns().get(entry.getKey());
            if (column == null) {
                changes.add(add(entry.getKey(), entry.getValue()));
            } else if (!types.fits(entry.getValue(), column)) {
                changes.addAll(widen(session, entry.getKey(), entry.getValue(), column));
            }
        }
        // Two columns may need the same sort key lifted.
        return changes.stream().distinct().toList();
    }

    boolean creates() {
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
        SqlType type = Optional.ofNullable(columns.get(name))
                .or(() -> Optional.ofNullable(options.definitions().get(name)).flatMap(types::parse))
                .orElseGet(() -> types.newType(requireNonNull(needs.get(name)), false));
        Upsert.requireOrdered(table, name, type);
    }

    private TableChange create() {
        Map<String, String> definitions = new LinkedHashMap<>();
        options.columnList().forEach(name -> definitions.put(name, ""));
        needs.forEach((name, need) -> definitions.put(
                name,
                (options.extras().layoutKeys().contains(name)
                                ? types.newType(need, true).sql()
                                : definition(name, need, key.contains(name)))
                        + (key.contains(name) ? " NOT NULL" : "")));
        definitions.putAll(options.definitions());
        StringJoiner columns = new StringJoiner(", ", " (", ")");
        definitions.forEach((name, definition) -> columns.add(Sql.name(name) + " " + definition));
        boolean declaresKey = definitions.values().stream()
                .anyMatch(definition -> definition.toUpperCase(Locale.ROOT).contains("PRIMARY KEY"));
        if (!key.isEmpty() && !declaresKey) {
            columns.add("PRIMARY KEY (" + Sql.names(key) + ")");
        }
        List<String> statements = new ArrayList<>();
        statements.add(
                "CREATE TABLE " + table.sql() + columns + options.extras().layoutSql(table, definitions.keySet()));
        if (key.isEmpty() && !declaresKey) {
            statements.addAll(dialect.afterCreatingWithoutKey(table));
        }
        for (String reader : destination.readers()) {
            statements.add("GRANT USAGE ON SCHEMA " + Sql.name(table.schema()) + " TO " + reader);
            statements.add("GRANT SELECT ON " + table.sql() + " TO " + reader);
        }
        return TableChange.of(statements, Optional.empty());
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
        String definition = options.definitions().getOrDefault(name, definition(name, need, false));
        return TableChange.of(
                List.of("ALTER TABLE " + table.sql() + " ADD COLUMN " + Sql.name(name) + " " + definition),
                Optional.of(table + "." + name + " was added as " + definition)
                        .filter(note -> !OwnNames.isColumn(name)));
    }

    private List<TableChange> widen(Session session, String name, ColumnNeed need, SqlType from) throws SQLException {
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
        ValueSizes sizes = measured && !mode.replaces() ? sizesHeld(session, name, from) : ValueSizes.LEAST;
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
    private ValueSizes sizesHeld(Session session, String name, SqlType type) throws SQLException {
        return session.query(
                        "SELECT MAX(OCTET_LENGTH(t)), MAX(OCTET_LENGTH(LTRIM(SPLIT_PART(t, '.', 1), '-0'))),"
                                + " MAX(OCTET_LENGTH(SPLIT_PART(t, '.', 2))) FROM (SELECT "
                                + types.asText(type, Sql.name(name))
                                + " AS t FROM " + table.sql() + ") held",
                        row -> new ValueSizes(row.getInt(1), row.getInt(2), row.getInt(3), false, false))
                .get(0);
    }
}
