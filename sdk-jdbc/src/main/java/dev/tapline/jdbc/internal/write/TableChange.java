package dev.tapline.jdbc.internal.write;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * One change to a table.
 *
 * @param transactional whether it can be part of the load's transaction. The others harm nothing if the load then fails.
 * @param note a sentence for the report
 * @param lifted the key that this change takes off to make way for another, to be put back however the load ends
 */
public record TableChange(
        List<String> statements, boolean transactional, Optional<String> note, Optional<Json.Obj> lifted) {
    private static final Set<String> BLOCKED = Set.of("2BP01", "0A000");

    private TableChange(List<String> statements, Optional<String> note) {
        this(statements, true, note, Optional.empty());
    }

    static TableChange create(
            WriteDialect dialect, Destination destination, Map<String, String> definitions, List<String> key) {
        TableName table = destination.table();
        StringJoiner columns = new StringJoiner(", ", " (", ")");
        definitions.forEach((name, definition) -> columns.add(Sql.name(name) + " " + definition));
        boolean declaresKey = definitions.values().stream()
                .anyMatch(definition -> definition.toUpperCase(Locale.ROOT).contains("PRIMARY KEY"));
        if (!key.isEmpty() && !declaresKey) {
            columns.add("PRIMARY KEY (" + Sql.names(key) + ")");
        }
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE " + table.sql() + columns
                + destination.options().extras().layoutSql(table, definitions.keySet()));
        if (key.isEmpty() && !declaresKey) {
            statements.addAll(dialect.afterCreatingWithoutKey(table));
        }
        for (String reader : destination.readers()) {
            statements.add("GRANT USAGE ON SCHEMA " + Sql.name(table.schema()) + " TO " + reader);
            statements.add("GRANT SELECT ON " + table.sql() + " TO " + reader);
        }
        return new TableChange(statements, Optional.empty());
    }

    static TableChange drop(TableName table) {
        return new TableChange(List.of("DROP TABLE " + table.sql()), Optional.empty());
    }

    /** TRUNCATE may commit, and show readers an empty table. */
    static TableChange empty(TableName table) {
        return new TableChange(List.of("DELETE FROM " + table.sql()), Optional.empty());
    }

    static TableChange add(TableName table, String name, String definition) {
        return new TableChange(
                List.of("ALTER TABLE " + table.sql() + " ADD COLUMN " + Sql.name(name) + " " + definition),
                Optional.of(table + "." + name + " was added as " + definition)
                        .filter(note -> !OwnNames.isColumn(name)));
    }

    void run(Session session) throws SQLException {
        for (String statement : statements) {
            try {
                session.execute(statement);
            } catch (SQLException e) {
                if (e.getSQLState() == null || !BLOCKED.contains(e.getSQLState())) {
                    throw e;
                }
                // The rest of the message advises CASCADE, which would destroy what depends on the table.
                throw new DataException("Cannot run " + statement
                        + ", so no row was loaded. Remove what " + session.product()
                        + " names, or make the change yourself: "
                        + String.valueOf(e.getMessage()).split("\\s*Hint:", 2)[0]);
            }
        }
    }

    public static Optional<String> widened(TableName table, String name, SqlType from, SqlType to) {
        return Optional.of(table + "." + name + " was widened from " + from + " to " + to);
    }
}
