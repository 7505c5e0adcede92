package dev.tapline.redshift.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Values;
import dev.tapline.files.internal.cells.PlainSpelling;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.spi.internal.ColumnBatcher;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the rows of a result straight into column vectors. A row with an unusual value is fetched again as objects. */
final class ResultRows implements Session.RowHandler {
    private static final int UNUSUAL = -1;
    private static final byte[] UTC = "+00".getBytes(UTF_8);

    /** Sets a cell, and returns its size or {@link #UNUSUAL}. */
    private interface Cell {
        int set(ResultSet result, int position, ColumnVector into, int row) throws SQLException;
    }

    private final RowSink sink;
    private final Cell[] cells;
    private final Session.RowHandler asObjects;
    private final boolean hasOnlyUsualTypes;

    ResultRows(Source source, RowSink sink) {
        this.sink = sink;
        this.cells = source.columns().stream()
                .map(ResultRows::cell)
                .flatMap(Optional::stream)
                .toArray(Cell[]::new);
        this.hasOnlyUsualTypes = cells.length == source.columns().size();
        this.asObjects = Session.fetching(source.columns(), fetched -> sink.send(source.decode(fetched)));
    }

    @Override
    public long take(ResultSet result) throws SQLException {
        ColumnBatcher batcher = hasOnlyUsualTypes ? sink.cells() : null;
        if (batcher == null) {
            return asObjects.take(result);
        }
        long size = 0;
        for (int i = 0; i < cells.length; i++) {
            int bytes = cells[i].set(result, i + 1, batcher.vector(i), batcher.row());
            if (bytes == UNUSUAL) {
                batcher.discard();
                return asObjects.take(result);
            }
            size += bytes;
        }
        sink.add(size);
        return size;
    }

    private static Optional<Cell> cell(SourceColumn column) {
        return Optional.<Cell>ofNullable(
                switch (column.type()) {
                    case INT2, INT4, INT8 -> (result, at, into, row) -> packed(result.getLong(at), result, into, row);
                    case BOOL -> (result, at, into, row) -> packed(result.getBoolean(at) ? 1 : 0, result, into, row);
                    case FLOAT8 ->
                        (result, at, into, row) ->
                                packed(Double.doubleToLongBits(result.getDouble(at)), result, into, row);
                    case NUMERIC -> ResultRows::decimal;
                    case VARCHAR -> ResultRows::text;
                    case DATE ->
                        (result, at, into, row) -> spelt(result.getBytes(at), PlainSpelling.DATE, 0, into, row);
                    case TIMESTAMP ->
                        (result, at, into, row) -> spelt(result.getBytes(at), PlainSpelling.TIMESTAMP, 0, into, row);
                    case TIMESTAMPTZ -> ResultRows::instant;
                    default -> null;
                });
    }

    private static int packed(long number, ResultSet result, ColumnVector into, int row) throws SQLException {
        if (number == 0 && result.wasNull()) {
            into.set(row, null);
        } else {
            into.setNumber(row, number);
        }
        return Long.BYTES;
    }

    private static int decimal(ResultSet result, int at, ColumnVector into, int row) throws SQLException {
        into.set(row, result.getBigDecimal(at));
        return Long.BYTES;
    }

    private static int text(ResultSet result, int at, ColumnVector into, int row) throws SQLException {
        byte[] text = result.getBytes(at);
        return text == null || Values.isUtf8(text, 0, text.length)
                ? spelt(text, PlainSpelling.TEXT, 0, into, row)
                : UNUSUAL;
    }

    private static int instant(ResultSet result, int at, ColumnVector into, int row) throws SQLException {
        byte[] text = result.getBytes(at);
        boolean inUtc = text != null
                && text.length > UTC.length
                && Arrays.equals(text, text.length - UTC.length, text.length, UTC, 0, UTC.length);
        return spelt(text, PlainSpelling.TIMESTAMP, inUtc ? UTC.length : 0, into, row);
    }

    private static int spelt(byte @Nullable [] text, PlainSpelling spelling, int unread, ColumnVector into, int row) {
        if (text == null) {
            into.set(row, null);
            return 0;
        }
        return spelling.read(text, 0, text.length - unread, into, row) ? text.length : UNUSUAL;
    }
}
