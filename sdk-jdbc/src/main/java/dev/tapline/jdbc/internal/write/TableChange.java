package dev.tapline.jdbc.internal.write;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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

    /** Returns a change within the load's transaction. */
    static TableChange of(List<String> statements, Optional<String> note) {
        return new TableChange(statements, true, note, Optional.empty());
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
