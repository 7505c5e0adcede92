package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.format.ColumnarFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.ObjIntConsumer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Moves the values of a primitive column from parquet-java's column reader into vectors. */
final class FlatCursor implements ColumnarFile.Cursor {
    private final ColumnReader reader;
    private final Decoder decoder;
    private final PrimitiveTypeName physical;
    private final int defined;
    private final BytesView view = new BytesView();
    private long left;

    /** Takes a schema of the one column. */
    FlatCursor(MessageType schema, PageReadStore pages, @Nullable String writer, Decoder decoder) {
        ColumnDescriptor column = schema.getColumns().get(0);
        this.reader = new ColumnReadStoreImpl(
                        pages, new DummyRecordConverter(schema).getRootConverter(), schema, writer)
                .getColumnReader(column);
        this.decoder = decoder;
        this.physical = column.getPrimitiveType().getPrimitiveTypeName();
        this.defined = column.getMaxDefinitionLevel();
        this.left = pages.getPageReader(column).getTotalValueCount();
    }

    @Override
    public long read(ColumnVector into, int rows, ObjIntConsumer<String> faults) throws IOException {
        // Past its end, the reader repeats itself.
        left -= rows;
        if (left < 0) {
            throw new EOFException();
        }
        long bytes = 0;
        for (int row = 0; row < rows; row++) {
            try {
                if (reader.getCurrentDefinitionLevel() < defined) {
                    into.setNull(row);
                } else {
                    bytes += readValue(into, row);
                }
            } catch (Decoder.Unfit unfit) {
                into.setNull(row);
                faults.accept(unfit.getMessage(), row);
            }
            reader.consume();
        }
        return bytes;
    }

    private int readValue(ColumnVector into, int row) throws IOException, Decoder.Unfit {
        long number;
        switch (physical) {
            case BOOLEAN -> number = reader.getBoolean() ? 1 : 0;
            case INT32 -> number = reader.getInteger();
            case INT64 -> number = reader.getLong();
            case FLOAT -> number = Float.floatToIntBits(reader.getFloat());
            case DOUBLE -> number = Double.doubleToLongBits(reader.getDouble());
            default -> {
                return view.decode(reader.getBinary(), decoder, into, row);
            }
        }
        decoder.numbers().set(into, row, number);
        return Long.BYTES;
    }
}
