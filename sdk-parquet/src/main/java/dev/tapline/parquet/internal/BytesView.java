package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Limits;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.io.api.Binary;

/** Shows a decoder the bytes of a {@link Binary} where they lie in their page, which only writing them out reveals. */
final class BytesView extends OutputStream {
    private static final byte[] NONE = {};

    private byte[] bytes = NONE;
    private int offset;
    private int length;

    /** Sets a cell, and returns the value's length. */
    int decode(Binary value, Decoder decoder, ColumnVector into, int row) throws IOException, Decoder.Unfit {
        if (value.length() > Limits.RECORD_SIZE) {
            throw new Decoder.Unfit("the value is past the limit of " + Limits.RECORD_SIZE + " bytes");
        }
        length = 0;
        value.writeTo(this);
        if (length != value.length()) {
            write(value.getBytes(), 0, value.length());
        }
        decoder.bytes().set(into, row, bytes, offset, length);
        return length;
    }

    @Override
    public void write(byte[] all, int start, int count) {
        bytes = all;
        offset = start;
        length = count;
    }

    @Override
    public void write(int one) {
        length = 0;
    }
}
