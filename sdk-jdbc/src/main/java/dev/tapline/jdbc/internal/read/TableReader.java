package dev.tapline.jdbc.internal.read;

import dev.tapline.data.ConfigException;
import dev.tapline.jdbc.internal.CatalogRace;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a table that a target has loaded, as the tap would. */
public record TableReader(Database database, ReadDialect dialect, TableName table) {

    /** Passes on, for each row that meets a condition, the values of some columns and then the text of an expression, if one is given. */
    public void read(List<String> names, Optional<String> expression, String condition, RowSink rows) {
        Relation relation = database
                .autocommit(
                        "describe " + table,
                        session -> CatalogRace.retrying(
                                session, same -> dialect.catalog().relations(same, List.of(table.schema()))))
                .stream()
                .filter(found -> found.name().equals(table))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "Cannot read " + table + " back. Grant SELECT on it to the target's user."));
        Map<String, SourceColumn> byName =
                relation.columns().stream().collect(Collectors.toMap(SourceColumn::name, column -> column));
        List<SourceColumn> columns = new ArrayList<>();
        names.forEach(name -> columns.add(byName.getOrDefault(name, text("CAST(NULL AS VARCHAR(1))"))));
        expression.ifPresent(sql -> columns.add(text(sql)));
        if (columns.isEmpty()) {
            columns.add(text("CAST(NULL AS VARCHAR(1))"));
        }
        Source source = new Source(
                table.toString(),
                table.name(),
                dialect.table(table),
                dialect.beforeReading(relation),
                columns,
                List.of());
        source.within(database, session -> {
            new TableScan(source, session, dialect).read(condition, "", rows);
            return true;
        });
    }

    private static SourceColumn text(String sql) {
        return new SourceColumn("", SourceType.VARCHAR, "varchar", 0, 0, true, sql, sql, false);
    }
}
