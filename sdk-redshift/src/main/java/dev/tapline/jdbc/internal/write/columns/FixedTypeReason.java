package dev.tapline.jdbc.internal.write.columns;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.write.StoredTable;
import dev.tapline.jdbc.internal.write.StoredTable.StoredColumn;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.util.Optional;

/**
 * Why a column's type cannot change.
 *
 * @param advice says why, and what to do
 * @param chosen whether the user has chosen the type, so that values are converted to it
 */
public record FixedTypeReason(String advice, boolean chosen) {
    public static final FixedTypeReason DEFINED =
            new FixedTypeReason("Its type comes from column_definitions. Change it there and in the table.", true);

    /** Returns nothing for a column that Tapline would widen. */
    public static Optional<FixedTypeReason> of(
            String name, StoredTable table, TableOptions options, LoadPolicy policy) {
        StoredColumn column = requireNonNull(table.columns().get(name));
        SqlType type = column.type();
        boolean text = type.family() == Family.VARCHAR;
        boolean narrow = (type.family() == Family.INTEGER || type.family() == Family.FLOAT)
                && !type.equals(SqlType.of(type.family()));
        // Redshift can neither make a sort key interleaved again, nor change the distribution under one.
        boolean interleaved = table.isInterleaved() && (column.sortKey() || column.distributionKey());
        if (options.definitions().containsKey(name)) {
            return Optional.of(DEFINED);
        } else if (policy.frozen()) {
            return chosen("schema_changes is fail, so change the column yourself.");
        } else if (!text && (narrow || !table.registry().createdByTapline())) {
            return chosen("Tapline changes only the types that it chose. Change the column, or the tap's type for it.");
        } else if (column.key() || (!text && (options.isLaidOutBy(column) || interleaved))) {
            return blocked("It is a key, which Redshift cannot change. Make the table again with a wider one.");
        } else if (!column.views().isEmpty()) {
            return blocked("Redshift cannot widen it under a view. Drop " + Names.list(column.views())
                    + ", or make views late-binding (WITH NO SCHEMA BINDING).");
        } else if (!text && (column.defaulted() || column.required())) {
            return chosen("A change of type would lose its default or NOT NULL, so change the column yourself.");
        } else if (text && (column.defaulted() || column.rigid())) {
            return chosen(
                    "Redshift cannot resize a column with a default or a dictionary encoding. Make it again, wider.");
        }
        return Optional.empty();
    }

    private static Optional<FixedTypeReason> chosen(String advice) {
        return Optional.of(new FixedTypeReason(advice, true));
    }

    private static Optional<FixedTypeReason> blocked(String advice) {
        return Optional.of(new FixedTypeReason(advice, false));
    }
}
