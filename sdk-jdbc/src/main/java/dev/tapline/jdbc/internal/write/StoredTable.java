package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.FixedTypeReason;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.ledger.ColumnSources;
import dev.tapline.jdbc.internal.write.ledger.OwnTables;
import dev.tapline.jdbc.internal.write.ledger.TableNotes;
import dev.tapline.jdbc.internal.write.ledger.TableOrigin;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table as it is now, and what Tapline's own tables say of it. */
record StoredTable(
        TableName table, TableStructure structure, TableOrigin origin, ColumnSources sources, TableNotes notes) {
    static StoredTable read(Session session, WriteDialect dialect, TableName table) throws SQLException {
        TableStructure structure = dialect.structure(session, table);
        Optional<OwnTables> found =
                structure.columns().isEmpty() ? Optional.empty() : OwnTables.find(session, table.schema());
        if (found.isEmpty()) {
            return new StoredTable(table, structure, TableOrigin.NONE, ColumnSources.NONE, TableNotes.NONE);
        }
        OwnTables own = found.get();
        return new StoredTable(
                table,
                structure,
                TableOrigin.of(session, own, table),
                ColumnSources.of(session, own, table),
                own.hasNotes(session) ? TableNotes.of(session, own, table) : TableNotes.NONE);
    }

    Map<String, SqlType> columns() {
        return structure.columns();
    }

    /** Returns the columns that a load in this mode will find. */
    Map<String, SqlType> keptColumns(WriteMode mode) {
        return mode == WriteMode.RECREATE ? Map.of() : columns();
    }

    boolean exists() {
        return !columns().isEmpty();
    }

    /** Returns the sources whose rows the table may hold, so none if it has been emptied. */
    TableSources feeders(Session session) throws SQLException {
        List<TableSources.Entry> known = notes.sources().entries();
        if ((known.isEmpty() && origin.equals(TableOrigin.NONE)) || !table.hasRows(session, "")) {
            return TableSources.NONE;
        } else if (known.isEmpty()) {
            // Format 1 kept one active version for the whole table, and no source.
            return new TableSources(List.of(TableSources.Entry.unknown(origin.activeVersion())));
        }
        return notes.sources();
    }

    /** Says whether the activation of a version would remove rows. */
    boolean wouldLoseRows(Session session, long version) throws SQLException {
        String others = columns().containsKey(OwnNames.VERSION)
                ? " WHERE " + OwnNames.VERSION + " IS NULL OR " + OwnNames.VERSION + " <> " + version
                : "";
        return exists() && !feeders(session).isActive(version) && table.hasRows(session, others);
    }

    /** Returns nothing for a column that Tapline would widen. */
    Optional<FixedTypeReason> whyFixed(String name, TableOptions options, LoadPolicy policy) {

        if (options.definitions().containsKey(name)) {
            return Optional.of(FixedTypeReason.DEFINED);
        } else if (policy.frozen()) {
            return FixedTypeReason.chosen("schema_changes is fail, so change the column yourself.");
        }
        return structure.whyFixed(name, options, origin.createdByTapline());
    }
}
