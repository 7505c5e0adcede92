package dev.tapline.redshift.internal.dialect;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.TextCell;
import dev.tapline.spi.internal.ColumnBatcher;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** Puts the rows of a result straight into column vectors. A row with an unusual value is fetched again as objects. */
final class ResultRows implements Session.RowHandler {
    private static final int UNUSUAL = -1;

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
                    case FLOAT8 -> real(TextCell.of(column));
                    case NUMERIC -> ResultRows::decimal;
                    case VARCHAR -> printed((text, from, to, into, row) -> into.setIfUtf8(row, text, from, to - from));
                    case DATE, TIMESTAMP, TIMESTAMPTZ -> printed(TextCell.of(column));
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

    /** The driver parses a double twice. But eight bytes may be its binary form, which only the driver can tell. */
    private static Cell real(TextCell parser) {
        Cell printed = printed(parser);
        return (result, at, into, row) -> {
            byte[] text = result.getBytes(at);
            return text != null && text.length == Double.BYTES
                    ? packed(Double.doubleToLongBits(result.getDouble(at)), result, into, row)
                    : printed.set(result, at, into, row);
        };
    }

    private static Cell printed(TextCell parser) {
        return (result, at, into, row) -> {
            byte[] text = result.getBytes(at);
            if (text == null) {
                into.set(row, null);
                return 0;
            }
            return parser.read(text, 0, text.length, into, row) ? text.length : UNUSUAL;
        };
    }
}
