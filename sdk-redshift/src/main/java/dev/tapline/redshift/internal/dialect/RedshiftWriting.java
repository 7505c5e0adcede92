package dev.tapline.redshift.internal.dialect;

import dev.tapline.jdbc.internal.CatalogRace;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.write.TableStructure;
import dev.tapline.jdbc.internal.write.WriteDialect;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** How Redshift's tables are named, described and locked. */
public final class RedshiftWriting implements WriteDialect {
    public static final Identifiers IDENTIFIERS = new Identifiers(
            "Redshift",
            127,
            1_600,
            Set.of("oid", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid", "insertxid", "deletexid"),
            false);

    @Override
    public ColumnTypes types() {
        return new RedshiftTypes();
    }

    /** The driver may be the caller's. */
    @Override
    public ReadDialect reading(Duration timeout) {
        return new RedshiftReading(true);
    }

    @Override
    public TableStructure structure(Session session, TableName table) throws SQLException {
        Map<String, SqlType> columns = columns(session, table);
        return CatalogRace.asConflict(session, same -> RedshiftStructure.read(same, table, columns));
    }

    @Override
    public String viewAdvice() {
        return "Use mode replace, which keeps views, or make them late-binding (WITH NO SCHEMA BINDING).";
    }

    @Override
    public Map<String, SqlType> columns(Session session, TableName table) throws SQLException {
        Map<String, SqlType> columns =
                CatalogRace.asConflict(session, same -> PgTables.columns(same, "svv_columns", table));
        columns.replaceAll((name, type) -> RedshiftTypes.known(type));
        return columns;
    }

    @Override
    public String lock(TableName table) {
        return "LOCK " + table.sql();
    }

    @Override
    public String now() {
        return "GETDATE()";
    }

    @Override
    public String daysAgo(int days) {
        return "DATEADD(day, -" + days + ", GETDATE())";
    }
}
