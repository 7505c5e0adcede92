package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ColumnVector;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;

/**
 * Gives one column of a row group to parquet-java's encoders, a batch at a time. Its own column writer takes a value and its
 * level in one call, so that the JIT compiler builds the encoder of levels into every type's code.
 */
final class ColumnChunk {
    // The first page decides whether a dictionary pays, and is encoded again if not.
    private static final int FIRST_PAGE_ROWS = 4_000;

    private final FileColumn.Encoder encoder;
    private final ParquetProperties properties;
    private final PageWriter pages;
    private final ValuesWriter levels;
    private final ValuesWriter values;
    private Statistics<?> statistics;
    private int pageRows = FIRST_PAGE_ROWS;
    private int rows;
    private boolean hasNaN;

    ColumnChunk(FileColumn.Encoder encoder, ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
        this.encoder = encoder;
        this.properties = properties;
        this.pages = pages;
        this.levels = properties.newDefinitionLevelWriter(column);
        this.values = properties.newValuesWriter(column);
        this.statistics = Statistics.createStats(column.getPrimitiveType());
    }

    void add(ColumnVector vector, int count) throws IOException {
        statistics.incrementNumNulls(count - addLevels(vector, count));
        addValues(vector, count);
        rows += count;
        if (rows >= pageRows || values.getBufferedSize() >= properties.getPageSizeThreshold()) {
            endPage();
        }
    }

    /** Returns about how many bytes it holds. */
    long size() {
        return levels.getBufferedSize() + values.getBufferedSize() + pages.getMemSize();
    }

    void end() throws IOException {
        if (rows > 0) {
            endPage();
        }
        DictionaryPage dictionary = values.toDictPageAndClose();
        if (dictionary != null) {
            pages.writeDictionaryPage(dictionary);
        }
    }

    void write(boolean value) {
        values.writeBoolean(value);
        statistics.updateStats(value);
    }

    void write(int value) {
        values.writeInteger(value);
        statistics.updateStats(value);
    }

    void write(long value) {
        values.writeLong(value);
        statistics.updateStats(value);
    }

    void write(float value) {
        values.writeFloat(value);
        hasNaN |= Float.isNaN(value);
        statistics.updateStats(value);
    }

    void write(double value) {
        values.writeDouble(value);
        hasNaN |= Double.isNaN(value);
        statistics.updateStats(value);
    }

    void write(Binary value) {
        values.writeBytes(value);
        statistics.updateStats(value);
    }

    /** Returns how many of the cells have a value. */
    private int addLevels(ColumnVector vector, int count) {
        int present = 0;
        for (int row = 0; row < count; row++) {
            int level = vector.hasValue(row) ? 1 : 0;
            levels.writeInteger(level);
            present += level;
        }
        return present;
    }

    private void addValues(ColumnVector vector, int count) {
        for (int row = 0; row < count; row++) {
            if (vector.hasValue(row)) {
                encoder.write(vector, row, this);
            }
        }
    }

    private void endPage() throws IOException {
        // Asking for the bytes may change the encoding.
        BytesInput bytes = BytesInput.concat(levels.getBytes(), values.getBytes());
        if (hasNaN) {
            // The bounds leave NaN out, so DuckDB would skip its row. A page without statistics ends the chunk's too.
            statistics = Statistics.getBuilderForReading(statistics.type()).build();
        }
        pages.writePage(bytes, rows, rows, statistics, Encoding.RLE, levels.getEncoding(), values.getEncoding());
        levels.reset();
        values.reset();
        statistics = Statistics.createStats(statistics.type());
        pageRows = properties.getPageRowCountLimit();
        rows = 0;
    }
}
