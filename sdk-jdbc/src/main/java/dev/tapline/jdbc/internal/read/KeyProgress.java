package dev.tapline.jdbc.internal.read;

import dev.tapline.data.Json;
import dev.tapline.internal.incremental.Increment;
import dev.tapline.internal.incremental.Increment.Position;
import dev.tapline.spi.internal.ColumnBatcher;
import org.jspecify.annotations.Nullable;

/** Sends rows that come in the order of their replication key, with a mark now and then where the key changes. */
final class KeyProgress implements RowSink {
    private final RowSender sender;
    private final Bookmark bookmark;
    private final ReplicationKey key;
    private final @Nullable Increment<@Nullable Object[]> increment;
    private @Nullable Object current;

    /** Rows that are all below the next window need no increment. */
    KeyProgress(
            RowSender sender,
            ReplicationKey key,
            Bookmark bookmark,
            @Nullable Increment<@Nullable Object[]> increment) {
        this.sender = sender;
        this.bookmark = bookmark;
        this.key = key;
        this.increment = increment;
    }

    /** A row's key matters only to an increment, and while a mark is due. */
    @Override
    public @Nullable ColumnBatcher cells() {
        return increment == null && !sender.isMarkDue() ? sender.cells() : null;
    }

    @Override
    public void add(long size) {
        current = null;
        sender.add(size);
    }

    @Override
    public void send(@Nullable Object[] row) {
        Object value = key.in(row);
        if (value != null && !value.equals(current)) {
            if (current != null && sender.isMarkDue()) {
                sender.mark(bookmark.mark(
                        increment == null ? new Position(value, Json.Null.INSTANCE) : increment.before(value)));
            }
            current = value;
        }
        if (value == null || increment == null) {
            sender.send(row);
        } else {
            increment.send(value, row);
        }
    }
}
