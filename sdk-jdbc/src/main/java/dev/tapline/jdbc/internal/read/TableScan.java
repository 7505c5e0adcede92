package dev.tapline.jdbc.internal.read;

import dev.tapline.data.TransientException;
import dev.tapline.jdbc.internal.Session;
import java.sql.SQLException;
import java.util.Optional;

/** Reads a source's rows over JDBC, within one transaction. */
record TableScan(Source source, Session session, ReadDialect dialect) {
    /** Returns how many rows there were. */
    long read(String condition, String order, RowSink rows) throws SQLException {
        long read = dialect.read(session, source, source.select(SourceColumn::selected, condition) + order, rows);
        Optional<String> advice = dialect.shortResultAdvice();
        if (advice.isPresent()) {
            long expected =
                    session.inspect(source.query("COUNT(*)", condition), count -> count.next() ? count.getLong(1) : -1);
            if (read != expected) {
                throw new TransientException("Cannot read stream " + source.id() + ": the driver gave " + read
                        + " rows of " + expected + ". " + advice.get());
            }
        }
        return read;
    }
}
