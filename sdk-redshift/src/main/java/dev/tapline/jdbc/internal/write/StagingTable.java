package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import dev.tapline.redshift.internal.copy.Copier;
import dev.tapline.spi.Load;
import dev.tapline.spi.TableChanges;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The temporary table in which a load's rows wait when COPY cannot put them straight into their table.
 *
 * @param columns those of the table that the rows have
 * @param mark the SQL for the mark of the rows' source, if the table has a column for it
 */
record StagingTable(TableName table, Map<String, SqlType> columns, Optional<String> mark) {
    static final String NAME = "tapline_staged";

    /** Creates it, with some more columns, and loads the parts. */
    void fill(Session session, Copier copier, List<Load.Part> parts, List<String> more) throws SQLException {
        session.execute("CREATE TEMP TABLE " + NAME + " (" + definitions()
                + more.stream().map(column -> ", " + column).collect(Collectors.joining()) + ")");
        copier.copy(NAME, columns, parts);
    }

    /** Appends the parts' rows; with {@code once}, only as many of each tag as the table lacks. */
    TableChanges append(Session session, Copier copier, List<Load.Part> parts, boolean once) throws SQLException {
        fill(session, copier, parts, List.of());
        String tag = Identifiers.TAG;
        String missing = "(SELECT s.*, COALESCE(h.copies, 0) AS " + Identifiers.ROW
                + ", ROW_NUMBER() OVER (PARTITION BY s." + tag + ") AS "
                + Identifiers.RANK + " FROM " + NAME + " s LEFT JOIN (SELECT " + tag + ", COUNT(*) AS copies FROM "
                + table.sql()
                + " WHERE " + tag + " IN (SELECT " + tag + " FROM " + NAME + ") GROUP BY " + tag + ") h ON h." + tag
                + " = s." + tag
                + ") counted WHERE " + Identifiers.RANK + " > " + Identifiers.ROW;
        long inserted = session.change(insertFrom(once ? missing : NAME));
        session.execute("DROP TABLE " + NAME);
        return new TableChanges(
                inserted, 0, 0, parts.stream().mapToLong(Load.Part::rows).sum() - inserted);
    }

    String insertFrom(String rows) {
        return "INSERT INTO " + table.sql() + " (" + names()
                + mark.map(any -> ", " + Identifiers.SOURCE).orElse("") + ") SELECT " + names()
                + mark.map(sql -> ", " + sql).orElse("") + " FROM " + rows;
    }

    String names() {
        return Sql.names(columns.keySet());
    }

    String definitions() {
        return columns.entrySet().stream()
                .map(column ->
                        Sql.name(column.getKey()) + " " + column.getValue().sql())
                .collect(Collectors.joining(", "));
    }
}
