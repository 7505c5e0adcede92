package dev.tapline.redshift.internal.dialect;

import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.StoredTable;
import java.util.List;

/** A sort or distribution key that is taken off a table while its column changes type, since Redshift drops no such column. */
public record LiftedKey(boolean distribution, List<String> columns) {
    public String lift() {
        return distribution ? "ALTER DISTSTYLE EVEN" : "ALTER SORTKEY NONE";
    }

    public String restoration(TableName table) {
        return "ALTER TABLE " + table.sql() + " "
                + (distribution
                        ? "ALTER DISTSTYLE KEY DISTKEY " + Sql.names(columns)
                        : "ALTER SORTKEY (" + Sql.names(columns) + ")");
    }

    /** It is not if the run was killed before it lifted the key, or if the user has since changed the table. */
    public boolean isMissingFrom(StoredTable table) {
        return table.columns().keySet().containsAll(columns)
                && table.columns().values().stream()
                        .noneMatch(column -> distribution ? column.distributionKey() : column.sortKey());
    }
}
