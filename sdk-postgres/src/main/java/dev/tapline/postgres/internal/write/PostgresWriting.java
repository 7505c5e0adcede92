package dev.tapline.postgres.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.write.TableStructure;
import dev.tapline.jdbc.internal.write.WriteDialect;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import dev.tapline.postgres.internal.read.PostgresReading;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How PostgreSQL's tables are named, described and locked. */
public final class PostgresWriting implements WriteDialect {
    /** Of a table's 1,600 columns, three are kept for Tapline's own. */
    public static final Identifiers IDENTIFIERS =
            new Identifiers("PostgreSQL", 63, 1_597, Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"), true);

    @Override
    public ColumnTypes types() {
        return PostgresTypes.TYPES;
    }

    @Override
    public ReadDialect reading(Duration timeout) {
        return new PostgresReading(timeout);
    }

    @Override
    public TableStructure structure(Session session, TableName table) throws SQLException {
        return PostgresStructure.read(session, table);
    }

    @Override
    public String viewAdvice() {
        return "Use mode replace, which keeps views.";
    }

    @Override
    public Map<String, SqlType> columns(Session session, TableName table) throws SQLException {
        return TableColumn.types(TableColumn.read(session, table));
    }

    /**
     * Readers such as pg_dump go on. The state moves on after this transaction, so a crash must not undo it, whatever
     * the server prefers. And compiling a load's statements takes longer than it saves.
     */
    @Override
    public String lock(TableName table) {
        return "LOCK " + table.sql() + " IN EXCLUSIVE MODE; SET LOCAL jit TO off;"
                + " SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";
    }

    @Override
    public String now() {
        return "(clock_timestamp() AT TIME ZONE 'UTC')";
    }

    @Override
    public String daysAgo(int days) {
        return now() + " - INTERVAL '" + days + " days'";
    }

    /** A publication of all tables would otherwise forbid it. */
    @Override
    public List<String> afterCreatingWithoutKey(TableName table) {
        return List.of("ALTER TABLE " + table.sql() + " REPLICA IDENTITY FULL");
    }
}
