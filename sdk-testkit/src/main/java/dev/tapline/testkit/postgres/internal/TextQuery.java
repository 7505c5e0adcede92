package dev.tapline.testkit.postgres.internal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a test's SQL on a connection of its own, in UTC, and returns the last result as text. */
public final class TextQuery {
    /** Opens a connection. */
    public interface Connector {
        Connection connect() throws SQLException;
    }

    private TextQuery() {}

    public static List<List<@Nullable String>> run(Connector connector, String sql) {
        try (Connection connection = connector.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("SET timezone TO 'UTC'");
            List<List<@Nullable String>> rows = List.of();
            for (boolean isResult = statement.execute(sql);
                    isResult || statement.getUpdateCount() >= 0;
                    isResult = statement.getMoreResults()) {
                if (isResult) {
                    rows = read(statement.getResultSet());
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static List<List<@Nullable String>> read(ResultSet result) throws SQLException {
        List<List<@Nullable String>> rows = new ArrayList<>();
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>(width);
            for (int column = 1; column <= width; column++) {
                row.add(result.getString(column));
            }
            rows.add(Collections.unmodifiableList(row));
        }
        return Collections.unmodifiableList(rows);
    }
}
