package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ByteWords;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds the least and the greatest of a page's values, by which readers skip it. */
final class PageBounds {
    private final PrimitiveType type;
    private final PrimitiveTypeName physical;
    private final int lengthBytes;
    private final long signOfBytes;
    private boolean hasNaN;

    PageBounds(PrimitiveType type) {
        this.type = type;
        this.physical = type.getPrimitiveTypeName();
        this.lengthBytes = physical == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
        this.signOfBytes = type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation ? 0 : Long.MIN_VALUE;
    }

    Statistics<?> of(PlainValues page, int nulls) {
        Statistics<?> statistics = Statistics.createStats(type);
        statistics.incrementNumNulls(nulls);
        if (page.count() > 0) {
            long[] keys = keys(page);
            add(page, extreme(page, keys, -1), statistics);
            add(page, extreme(page, keys, 1), statistics);
        }
        // The bounds leave NaN out, so DuckDB would skip its row. A page without statistics ends the chunk's too.
        return hasNaN ? Statistics.getBuilderForReading(type).build() : statistics;
    }

    /** Returns numbers that are in the order of the values. Those of bytes tell only the first eight apart. */
    private long[] keys(PlainValues page) {
        long[] keys = new long[page.count()];
        for (int value = 0; value < keys.length; value++) {
            keys[value] = word(page, value);
        }
        switch (physical) {
            case INT32 -> Arrays.setAll(keys, i -> (int) keys[i]);
            case FLOAT -> Arrays.setAll(keys, i -> key(Float.intBitsToFloat((int) keys[i])));
            case DOUBLE -> Arrays.setAll(keys, i -> key(Double.longBitsToDouble(keys[i])));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> Arrays.setAll(keys, i -> Long.reverseBytes(keys[i]) ^ signOfBytes);
            default -> {}
        }
        return keys;
    }

    private long key(double number) {
        hasNaN |= Double.isNaN(number);
        long bits = Double.doubleToRawLongBits(number);
        return bits ^ ((bits >> (Long.SIZE - 1)) >>> 1);
    }

    /** Returns the least value for a direction of -1, and the greatest for 1. */
    private int extreme(PlainValues page, long[] keys, int direction) {
        byte[] bytes = page.bytes.array();
        int best = 0;
        for (int value = 1; value < keys.length; value++) {
            int order = Long.compare(keys[value], keys[best]);
            if (order == 0 && (length(page, value) > Long.BYTES || length(page, value) != length(page, best))) {
                order = Arrays.compareUnsigned(
                        bytes,
                        page.start(value) + lengthBytes,
                        page.end(value),
                        bytes,
                        page.start(best) + lengthBytes,
                        page.end(best));
            }
            best = order * direction > 0 ? value : best;
        }
        return best;
    }

    private void add(PlainValues page, int value, Statistics<?> to) {
        long word = word(page, value);
        switch (physical) {
            case BOOLEAN -> to.updateStats(word != 0);
            case INT32 -> to.updateStats((int) word);
            case INT64 -> to.updateStats(word);
            case FLOAT -> to.updateStats(Float.intBitsToFloat((int) word));
            case DOUBLE -> to.updateStats(Double.longBitsToDouble(word));
            default ->
                to.updateStats(Binary.fromReusedByteArray(
                        page.bytes.array(), page.start(value) + lengthBytes, length(page, value)));
        }
    }

    private long word(PlainValues page, int value) {
        return ByteWords.at(page.bytes.array(), page.start(value) + lengthBytes, page.end(value));
    }

    private int length(PlainValues page, int value) {
        return page.end(value) - page.start(value) - lengthBytes;
    }
}
