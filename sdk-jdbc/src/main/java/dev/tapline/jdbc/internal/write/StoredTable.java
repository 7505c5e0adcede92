package dev.tapline.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.ledger.ColumnSources;
import dev.tapline.jdbc.internal.write.ledger.Ledger;
import dev.tapline.jdbc.internal.write.ledger.TableNotes;
import dev.tapline.jdbc.internal.write.ledger.TableOrigin;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table as it is now, and what Tapline's own tables say of it. */
record StoredTable(TableStructure structure, TableOrigin origin, ColumnSources sources, TableNotes notes) {
    static StoredTable read(Session session, WriteDialect dialect, TableName table) throws SQLException {
        TableStructure structure = dialect.structure(session, table);
        Ledger ledger = new Ledger(dialect, table.schema());
        if (structure.columns().isEmpty() || !ledger.exists(session)) {
            return new StoredTable(structure, TableOrigin.NONE, ColumnSources.NONE, TableNotes.NONE);
        }
        return new StoredTable(
                structure,
                TableOrigin.of(session, table),
                ColumnSources.of(session, table),
                ledger.hasNotes(session) ? TableNotes.of(session, table) : TableNotes.NONE);
    }

    Map<String, SqlType> columns() {
        return structure.columns();
    }

    boolean exists() {
        return !columns().isEmpty();
    }

    /** Returns the sources whose rows the table may hold, so none if it has been emptied. */
    TableSources feeders(Session session, TableName table) throws SQLException {
        List<TableSources.Entry> known = notes.sources().entries();
        if ((known.isEmpty() && origin.equals(TableOrigin.NONE)) || !table.hasRows(session, "")) {
            return TableSources.NONE;
        } else if (known.isEmpty()) {
            // Format 1 kept one active version for the whole table, and no source.
            return new TableSources(List.of(TableSources.Entry.unknown(origin.activeVersion())));
        }
        return notes.sources();
    }

    /** Returns nothing for a column that Tapline would widen. */
    Optional<FixedTypeReason> whyFixed(String name, TableOptions options, LoadPolicy policy) {
        SqlType type = requireNonNull(columns().get(name));
        boolean narrow = (type.family() == Family.INTEGER || type.family() == Family.FLOAT)
                && !type.equals(SqlType.of(type.family()));
        if (options.definitions().containsKey(name)) {
            return Optional.of(FixedTypeReason.DEFINED);
        } else if (policy.frozen()) {
            return FixedTypeReason.chosen("schema_changes is fail, so change the column yourself.");
        } else if (narrow) {
            return FixedTypeReason.chosen("Tapline never widens a SMALLINT, INTEGER or REAL, even one that it created."
                    + " Change the column yourself: add a wider one, such as "
                    + SqlType.of(type.family()).sql()
                    + ", copy the values into it, drop the old column and give the new one its name.");
        } else if (type.family() != Family.VARCHAR && !origin.createdByTapline()) {
            return FixedTypeReason.chosen(
                    "Tapline changes types only in a table that it created. Change the column, or the tap's type for it.");
        } else if (!origin.createdByTapline() && structure.isLayoutKey(name)) {
            return FixedTypeReason.chosen(
                    "It is a sort or distribution key, which cannot be resized. Make the table again with a wider one.");
        }
        return structure.whyFixed(name, options);
    }
}
