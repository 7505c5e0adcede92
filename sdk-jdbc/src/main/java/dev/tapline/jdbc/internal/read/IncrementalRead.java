package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.internal.incremental.Lookback;
import dev.tapline.internal.incremental.RowLayout;
import dev.tapline.internal.sql.Statements;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.spi.Output;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an incremental stream over JDBC: the rows within its lookback, those past its bookmark, and those without a key. */
final class IncrementalRead {
    private final TableScan scan;
    private final RowSender sender;
    private final Bookmark bookmark;
    private final ReadStep.Range range;
    private final ReplicationKey key;
    private final Increment<@Nullable Object[]> increment;
    private final boolean onlyCatchesUp;
    private boolean amongNulls;

    IncrementalRead(TableScan scan, RowSender sender, ReadStep step, Output out) {

        Schema schema = sender.schema();
        this.scan = scan;
        this.sender = sender;
        this.bookmark = step.bookmark();
        this.onlyCatchesUp = step.kind() == ReadStep.Kind.CATCH_UP;
        this.range = RecordJson.read(step.details(), ReadStep.Range.class);
        this.key = ReplicationKey.of(scan.source(), bookmark.key(), scan.dialect());
        Lookback lookback = key.lookback(range.lookback(), range.start().map(key::fromJson));
        sender.announce();
        this.increment = new Increment<>(
                new RowLayout<>(schema, schema.names(), bookmark.key(), this::cell),
                lookback,
                bookmark.value().map(key::fromJson),
                bookmark.json(),
                out,
                sender::send);
    }

    void read() throws SQLException {
        if (onlyCatchesUp) {
            // It sends only the late rows and new ties, and makes no mark, since the pieces that follow pass them all.
            lookBack(range.highest().map(key::fromJson));
            return;
        }

        String condition = range.condition();
        record Ahead(long rows, Optional<Object> highest) {}
        String survey = scan.source().query("COUNT(*), " + key.highest(), condition);
        Statements.RowReader<Ahead> reader = row -> row.next()
                ? new Ahead(row.getLong(1), key.fromText(scan.dialect().text(row, 2, key.column())))
                : new Ahead(1, Optional.empty());
        Ahead ahead = scan.session().inspect(survey, reader);
        lookBack(ahead.highest());
        if (ahead.rows() > 0) {
            scan.read(condition, key.order(), new KeyProgress(sender, key, bookmark, increment));
        }
        increment.finish().ifPresent(position -> sender.mark(bookmark.mark(position)));
        amongNulls = true;
        sender.mark(bookmark.lastMark(
                key.mayLackValue()
                        ? increment.sendWithoutKey(rows -> scan.read(key.lacksValue(), "", rows::accept))
                        : Json.Null.INSTANCE));
    }

    // Ties are not sorted, so that they come in the order in which they are stored.
    private void lookBack(Optional<Object> highest) throws SQLException {
        increment.lookBack(highest, (from, to, rows) -> {
            if (from.equals(to)) {
                scan.read(key.is("=", to), "", rows::accept);
            } else {
                scan.read(key.is(">=", from) + " AND " + key.is("<=", to), key.order(), rows::accept);
            }
        });
    }

    /** Among the rows without a key, one whose key is no value must tie with the rest. */
    private @Nullable Object cell(@Nullable Object[] row, int position) {
        if (amongNulls && position == key.position()) {
            return null;
        }
        return row[position] instanceof SourceColumn.Unreadable raw ? raw.text() : row[position];
    }
}
