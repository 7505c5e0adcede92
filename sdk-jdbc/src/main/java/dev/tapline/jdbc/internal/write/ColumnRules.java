package dev.tapline.jdbc.internal.write;

import dev.tapline.data.Schema;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.FixedColumn;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a table demands of single values, by column. Writers apply it, so that a value which would fail its whole load is
 * one bad record instead.
 *
 * @param required the columns that are NOT NULL
 * @param kept the columns that the table has, unless it is to be recreated
 */
record ColumnRules(Map<String, FixedColumn> fixed, Set<String> required, Set<String> kept, TableStructure structure) {

    static ColumnRules of(ColumnTypes types, StoredTable found, TableOptions options, LoadPolicy policy) {
        TableName table = found.table();
        Map<String, SqlType> kept = found.keptColumns(policy.modeOrDefault());
        Coercions coercions = options.extras().coercions();
        Map<String, FixedColumn> fixed = new HashMap<>();
        Set<String> required = new HashSet<>();
        options.definitions().forEach((name, definition) -> {
            if (!kept.containsKey(name)) {
                types.parse(definition)
                        .ifPresent(type -> fixed.put(
                                name, new FixedColumn(table, name, type, FixedTypeReason.DEFINED, coercions)));
                if (definition.replaceAll("'[^']*'", "").matches("(?i).*\\b(NOT +NULL|PRIMARY +KEY)\\b.*")) {
                    required.add(name);
                }
            }
        });
        ColumnTypes.TextLimit limit = types.textLimit().orElse(null);
        kept.forEach((name, type) -> {
            Optional<FixedTypeReason> reason = found.whyFixed(name, options, policy);
            if (reason.isPresent()) {
                Coercions own = found.structure().coercions(name, options);
                fixed.put(name, new FixedColumn(table, name, type, reason.get(), own));
            } else if (type.family() == SqlType.Family.VARCHAR && limit != null) {
                FixedTypeReason longest = new FixedTypeReason(limit.advice(), true);
                fixed.put(name, new FixedColumn(table, name, limit.longest(), longest, coercions));
            }
            if (found.structure().isRequired(name)) {
                required.add(name);
            }
        });
        // A record that deletes its row often has nothing but its key.
        return new ColumnRules(fixed, policy.hardDelete() ? Set.of() : required, kept.keySet(), found.structure());
    }

    /** Returns how each of a schema's columns is staged. */
    List<StagedColumn> apply(Routing routing, Schema schema, boolean upserts) {
        List<String> listed = routing.options(schema.stream()).columnList();
        if (!listed.isEmpty() && listed.size() != schema.columns().size()) {
            // Names go by position, so they are not known until the load has all its columns.
            return schema.columns().stream()
                    .map(column -> new StagedColumn(column, null, false, false))
                    .toList();
        }
        List<String> names = Destination.of(routing, schema, kept).names(schema.names());
        return IntStream.range(0, names.size())
                .mapToObj(i -> new StagedColumn(
                        schema.columns().get(i),
                        fixed.get(names.get(i)),
                        required.contains(names.get(i)),
                        structure.takesAbsent(names.get(i), upserts)))
                .toList();
    }
}
