package dev.tapline.parquet.internal;

import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Encodes one column of a row group into pages, a page at a time. parquet-java's own encoders take a value at a time, through
 * so many layers that compiling them costs a job of millions of rows more than running them.
 */
final class ColumnChunk {
    // The first page decides whether a dictionary pays.
    private static final int FIRST_PAGE_ROWS = 4_000;

    private final FileColumn.Encoder encoder;
    private final PageWriter pages;
    private final boolean isBoolean;
    private final PageBounds bounds;
    private final Dictionary dictionary;
    private final TextBuffer levelBytes = new TextBuffer();
    private final PackedRuns levels = new PackedRuns(1, levelBytes);
    private final PlainValues values = new PlainValues();
    private int pageRows = FIRST_PAGE_ROWS;
    private int rows;

    ColumnChunk(FileColumn.Encoder encoder, PrimitiveType type, int mostDictionaryBytes, PageWriter pages) {
        this.encoder = encoder;
        this.pages = pages;
        this.isBoolean = type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BOOLEAN;
        this.bounds = new PageBounds(type);
        this.dictionary = new Dictionary(mostDictionaryBytes);
    }

    void add(ColumnVector vector, int count) throws IOException {
        addLevels(vector, count);
        addValues(vector, count);
        rows += count;
        if (rows >= pageRows || values.bytes.size() >= ParquetProperties.DEFAULT_PAGE_SIZE) {
            endPage();
        }
    }

    /** Returns about how many bytes it holds. */
    long size() {
        return levelBytes.size() + values.size() + dictionary.size() + pages.getMemSize();
    }

    void end() throws IOException {
        if (rows > 0) {
            endPage();
        }
        Optional<DictionaryPage> entries = dictionary.page();
        if (entries.isPresent()) {
            pages.writeDictionaryPage(entries.get());
        }
    }

    private void addLevels(ColumnVector vector, int count) {
        for (int row = 0; row < count; row++) {
            levels.add(vector.hasValue(row) ? 1 : 0);
        }
    }

    private void addValues(ColumnVector vector, int count) {
        for (int row = 0; row < count; row++) {
            if (vector.hasValue(row)) {
                encoder.write(vector, row, values.bytes);
                values.endValue();
            }
        }
    }

    private void endPage() throws IOException {
        levels.flush();
        TextBuffer page = new TextBuffer();
        page.putWord(levelBytes.size(), Integer.BYTES);
        page.put(levelBytes.array(), 0, levelBytes.size());
        Encoding encoding = Encoding.PLAIN;
        if (isBoolean) {
            int[] flags = new int[values.count()];
            Arrays.setAll(flags, i -> values.bytes.array()[i]);
            PackedRuns.pack(flags, flags.length, 1, page);
        } else if (dictionary.encode(values, page)) {
            encoding = Dictionary.ENCODING;
        } else {
            page.put(values.bytes.array(), 0, values.bytes.size());
        }
        BytesInput bytes = BytesInput.from(page.array(), 0, page.size());
        pages.writePage(
                bytes, rows, rows, bounds.of(values, rows - values.count()), Encoding.RLE, Encoding.RLE, encoding);
        levelBytes.truncate(0);
        values.clear();
        pageRows = ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT;
        rows = 0;
    }
}
