package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.format.ColumnarFile;
import java.io.IOException;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Moves the values of a primitive column from its pages into vectors. */
final class FlatCursor implements ColumnarFile.Cursor {
    private final FlatPages pages;
    private final Decoder decoder;
    private final @Nullable ToLongFunction<ValuesReader> number;
    private final BytesView view = new BytesView();
    private FlatPages.@Nullable Page page;
    private int leftInPage;

    /** Takes a schema of the one column. */
    FlatCursor(MessageType schema, PageReadStore store, @Nullable String writer, Decoder decoder) throws IOException {
        ColumnDescriptor column = schema.getColumns().get(0);
        this.pages = new FlatPages(column, store.getPageReader(column), writer);
        this.decoder = decoder;
        this.number = switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> values -> values.readBoolean() ? 1 : 0;
            case INT32 -> ValuesReader::readInteger;
            case INT64 -> ValuesReader::readLong;
            case FLOAT -> values -> Float.floatToIntBits(values.readFloat());
            case DOUBLE -> values -> Double.doubleToLongBits(values.readDouble());
            case INT96, BINARY, FIXED_LEN_BYTE_ARRAY -> null;
        };
    }

    @Override
    public long read(ColumnVector into, int rows, ObjIntConsumer<String> faults) throws IOException {
        long bytes = 0;
        for (int from = 0, to; from < rows; from = to) {
            while (page == null || leftInPage == 0) {
                page = pages.next();
                leftInPage = page.rows();
            }
            to = from + Math.min(rows - from, leftInPage);
            leftInPage -= to - from;
            bytes += read(page, into, from, to, faults);
        }
        return bytes;
    }

    private long read(FlatPages.Page of, ColumnVector into, int from, int to, ObjIntConsumer<String> faults)
            throws IOException {
        long bytes = 0;
        for (int row = from; row < to; row++) {
            try {
                if (!of.presence().getAsBoolean()) {
                    into.setNull(row);
                } else if (number == null) {
                    bytes += view.decode(of.values().readBytes(), decoder, into, row);
                } else {
                    decoder.numbers().set(into, row, number.applyAsLong(of.values()));
                    bytes += Long.BYTES;
                }
            } catch (Decoder.Unfit unfit) {
                into.setNull(row);
                faults.accept(unfit.getMessage(), row);
            }
        }
        return bytes;
    }
}
