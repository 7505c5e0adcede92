package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.spi.Load;
import dev.tapline.spi.TableChanges;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The temporary table in which a load's rows wait when a bulk load cannot put them straight into their table.
 * Where they are staged in the database already, it is a view.
 *
 * @param columns those of the table that the rows have
 * @param stamps the SQL, by column, for what all the rows get besides: their source's mark and their load's time
 */
record StagingTable(
        Session session,
        BulkLoader.Transfer transfer,
        TableName table,
        Map<String, SqlType> columns,
        Map<String, String> stamps) {
    static final String NAME = "tapline_staged";

    static long rows(List<Load.Part> parts) {
        return parts.stream().mapToLong(Load.Part::rows).sum();
    }

    /** Creates it with the parts' rows, which have some more columns, and says whether it is a view. */
    boolean fill(List<Load.Part> parts, List<String> more) throws SQLException {
        Optional<String> query = transfer.query(columns, parts);
        if (query.isPresent()) {
            session.execute("CREATE TEMP VIEW " + NAME + " AS " + query.get());
            return true;
        }
        session.execute("CREATE TEMP TABLE " + NAME + " (" + definitions()
                + more.stream().map(column -> ", " + column).collect(Collectors.joining()) + ")");
        transfer.copy(NAME, columns, parts);
        return false;
    }

    void drop(boolean view) throws SQLException {
        session.execute((view ? "DROP VIEW " : "DROP TABLE ") + NAME);
    }

    /** Appends the parts' rows; with {@code once}, only as many of each tag as the table lacks. */
    TableChanges append(List<Load.Part> parts, boolean once) throws SQLException {
        boolean view = fill(parts, List.of());
        String tag = OwnNames.TAG;
        String missing = "(SELECT s.*, COALESCE(h.copies, 0) AS " + OwnNames.ROW
                + ", ROW_NUMBER() OVER (PARTITION BY s." + tag + ") AS "
                + OwnNames.RANK + " FROM " + NAME + " s LEFT JOIN (SELECT " + tag + ", COUNT(*) AS copies FROM "
                + table.sql()
                + " WHERE " + tag + " IN (SELECT " + tag + " FROM " + NAME + ") GROUP BY " + tag + ") h ON h." + tag
                + " = s." + tag
                + ") counted WHERE " + OwnNames.RANK + " > " + OwnNames.ROW;
        long inserted = session.change(insertFrom(once ? missing : NAME));
        drop(view);
        return new TableChanges(inserted, 0, 0, rows(parts) - inserted);
    }

    String insertFrom(String rows) throws SQLException {
        BulkLoader.Generated generated = transfer.generated();
        Map<String, String> values = new LinkedHashMap<>();
        columns.keySet().forEach(name -> values.put(name, Sql.name(name)));
        values.keySet().removeAll(generated.computed());
        values.putAll(stamps);
        return generated.insertInto(table.sql(), Sql.names(values.keySet())) + " SELECT "
                + String.join(", ", values.values()) + " FROM " + rows;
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
