package dev.tapline.jdbc.internal;

import dev.tapline.config.Secret;
import dev.tapline.internal.sql.Statements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Statements on one connection in a database's dialect, and results that are too large to hold. */
public final class Session extends Statements {
    /** Gets one column's value from the row that a result is at. */
    public interface Fetcher {
        @Nullable
        Object fetch(ResultSet row, int position) throws SQLException;
    }

    /** Takes the row that a result is at, and returns about how many bytes it has. */
    public interface RowHandler {
        long take(ResultSet row) throws SQLException;
    }

    private static final int FIRST_FETCH = 100;
    private static final int LARGEST_FETCH = 5_000;
    private static final int BYTES_A_FETCH = 4 << 20;
    private static final int BYTES_A_VALUE = 24;

    private final Dialect dialect;
    private final List<Secret> secrets;

    Session(Connection connection, Dialect dialect, Duration timeout, List<Secret> secrets) throws SQLException {
        super(connection, timeout);
        this.dialect = dialect;
        this.secrets = secrets;
    }

    /** Returns the database's name for a message. */
    public String product() {
        return dialect.product();
    }

    public String literal(String text) {
        return dialect.literal(text);
    }

    /** Returns a secret as a literal, and keeps it out of any error that this session's work ends in. */
    public String literal(Secret secret) {
        secrets.add(secret);
        return literal(secret.reveal());
    }

    public void executeAll(List<String> statements) throws SQLException {
        for (String statement : statements) {
            execute(statement);
        }
    }

    /** Returns a list of texts as it follows an expression: {@code IN ('a', 'b')}. */
    public String in(Collection<String> texts) {
        return texts.stream().map(this::literal).collect(Collectors.joining(", ", " IN (", ")"));
    }

    /** Returns a handler that passes on each row as its columns fetch it. */
    public static RowHandler fetching(List<? extends Fetcher> columns, Consumer<@Nullable Object[]> consumer) {
        return row -> {
            @Nullable Object[] cells = new Object[columns.size()];
            long size = 0;
            for (int i = 0; i < cells.length; i++) {
                cells[i] = columns.get(i).fetch(row, i + 1);
                size += cells[i] instanceof String text
                        ? text.length()
                        : cells[i] instanceof byte[] bytes ? bytes.length : 0;
            }
            consumer.accept(cells);
            return size;
        };
    }

    /**
     * Hands over each row of a result, holding only one fetch at a time, and returns their number. It needs a
     * transaction, without which the driver loads the whole result.
     *
     * @param mostRows after how many rows the driver stops, or 0
     */
    public long stream(String sql, int mostRows, RowHandler handler) throws SQLException {

        try (Statement statement = plainStatement()) {
            int most = mostRows == 0 ? dialect.mostRowsAFetch() : mostRows;
            statement.setMaxRows(mostRows);
            statement.setFetchSize(dialect.fetchSize(Math.min(FIRST_FETCH, most)));
            try (ResultSet rows = statement.executeQuery(sql)) {
                long overhead = (long) BYTES_A_VALUE * rows.getMetaData().getColumnCount();
                long count = 0;
                long fetchEnd = FIRST_FETCH;
                long widest = 1;
                while (rows.next()) {
                    widest = Math.max(widest, overhead + handler.take(rows));

                    if (++count == fetchEnd) {
                        int next = (int) Math.max(1, Math.min(LARGEST_FETCH, BYTES_A_FETCH / widest));
                        next = Math.min(next, most);
                        rows.setFetchSize(dialect.fetchSize(next));
                        fetchEnd += next;
                        widest = 1;
                    }
                }
                return count;
            }
        }
    }
}
