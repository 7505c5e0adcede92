package dev.tapline.postgres.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Schema;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.TextCell;
import dev.tapline.spi.Output;
import dev.tapline.spi.internal.ColumnBatcher;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.LogTap.Form;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one table's messages into records: an insert or an update is the new row, and a delete is the old key. */
final class ChangeSender {
    private final LoggedStream.Shape shape;
    private final Source source;
    private final Schema schema;
    private final Database database;
    private final Output out;
    private final LogTap.Changes changes;
    private final boolean wholeRows;
    private final long from;
    private final TextCell[] readers;
    private final int[] key;
    private final Tuple before;
    private final Tuple after;
    private ColumnBatcher batcher;
    private long version;
    private int[] places = {};
    private long visible;

    ChangeSender(LoggedStream.Shape shape, LogBookmark bookmark, Database database, Output out) {
        this.shape = shape;
        this.source = shape.source();
        this.schema = source.schema();
        this.database = database;
        this.out = out;
        this.changes = (LogTap.Changes) out;
        this.wholeRows = changes.needsWholeRows(schema);
        this.from = bookmark.lsn();
        this.version = bookmark.version();
        this.readers =
                source.columns().stream().limit(shape.own()).map(TextCell::of).toArray(TextCell[]::new);
        this.key = schema.key().stream().mapToInt(schema::indexOf).toArray();
        this.before = new Tuple(shape.own());
        this.after = new Tuple(shape.own());
        this.batcher = newBatcher();
    }

    /** Says whether a transaction is one that the destination has already. */
    boolean has(Transaction transaction) {
        return transaction.position() < from;
    }

    long version() {
        return version;
    }

    /** Takes the columns of the rows that follow, which may be those of an earlier time. */
    void expect(List<String> columns) {
        places = columns.stream()
                .mapToInt(schema::indexOf)
                .map(place -> place < shape.own() ? place : -1)
                .toArray();
    }

    /** Sends an {@code I}, {@code U} or {@code D}, from after the table's oid. */
    void change(byte type, ByteBuffer message, Transaction transaction, long number) {
        boolean hasOld = message.get() != 'N';
        if (hasOld) {
            before.read(message, places);
        }
        if (type == 'D') {
            delete(transaction, number);
            return;
        }
        if (hasOld) {
            message.get();
        }
        after.read(message, places);
        if (hasOld) {
            after.fillFrom(before);
        }
        boolean moved = hasOld && (key.length == 0 || !hasSameKey());
        if (moved) {
            delete(transaction, number);
        }
        if (moved || (type == 'U' && wholeRows)) {
            fetchUnchanged(transaction);
        }
        send(after, moved ? (byte) 'I' : type, transaction, number + 1);
    }

    void truncate(Transaction transaction, long number) {
        batcher.flush();
        if (shape.form() == Form.SINGER) {
            version = LogBookmark.versionAfter(version, transaction.committed());
            batcher = newBatcher();
            out.rows(new Batch(schema, List.of(), "", OptionalLong.of(version)));
            out.activate(schema.stream(), version);
        } else {
            changes.truncate(schema, shape.form(), transaction.committed(), transaction.position(), number);
        }
    }

    void flush() {
        batcher.flush();
    }

    private boolean hasSameKey() {
        for (int place : key) {
            if (!after.isSame(place, before)) {
                return false;
            }
        }
        return true;
    }

    private void delete(Transaction transaction, long number) {
        for (int i = 0; key.length > 0 && i < readers.length; i++) {
            if (!schema.key().contains(schema.columns().get(i).name())) {
                before.leaveOut(i);
            }
        }
        send(before, (byte) 'D', transaction, number);
    }

    /**
     * Reads unchanged values from the table, for a destination that may have no row of this key to keep them in. If the
     * row has changed again by now, the change that did so follows in the log.
     */
    private void fetchUnchanged(Transaction transaction) {
        int[] missing =
                IntStream.range(0, readers.length).filter(after::isAbsent).toArray();
        if (missing.length == 0 || key.length == 0 || !IntStream.of(key).allMatch(after::hasValue)) {
            return;
        }
        database.autocommit("read stream " + source.id(), session -> {
            if (visible != transaction.position()) {
                transaction.awaitVisible(session);
                visible = transaction.position();
            }
            String wanted = IntStream.of(missing)
                    .mapToObj(i -> source.columns().get(i).sql())
                    .collect(Collectors.joining(", "));
            String sameKey = IntStream.of(key)
                    .mapToObj(
                            i -> source.columns().get(i).sql() + " = " + session.literal(requireNonNull(after.text(i))))
                    .collect(Collectors.joining(" AND "));
            return session.inspect(source.query(wanted, sameKey), row -> {
                boolean found = row.next();
                for (int i = 0; found && i < missing.length; i++) {
                    after.set(missing[i], row.getString(i + 1));
                }
                return found;
            });
        });
    }

    private void send(Tuple values, byte type, Transaction transaction, long number) {
        boolean delete = type == 'D';
        int row = batcher.row();
        long size = 0;
        for (int i = 0; i < readers.length; i++) {
            if (!values.copy(i, readers[i], source.columns().get(i), batcher.vector(i), row)) {
                batcher.discard();
                reject(values);
                return;
            }
            size += values.size(i);
        }
        int added = source.columns().size() - readers.length;
        if (added > 1) {
            batcher.vector(readers.length).setNumber(row, transaction.position());
            batcher.vector(readers.length + 1).setNumber(row, number);
        }
        if (added > 0) {
            batcher.vector(readers.length + added - 1).set(row, delete ? transaction.committed() : null);
        }
        if (delete) {
            batcher.markDelete();
        } else if (type == 'U' && wholeRows) {
            changes.markUpdate(schema.stream(), row);
        }
        batcher.add(0, size);
    }

    private void reject(Tuple values) {
        @Nullable
        Object[] texts =
                IntStream.range(0, readers.length).mapToObj(values::text).toArray();
        out.reject(source.fault(source.decode(texts)).orElseThrow());
    }

    private ColumnBatcher newBatcher() {
        return new ColumnBatcher(out, schema, "", shape.versionOfRows(version));
    }
}
