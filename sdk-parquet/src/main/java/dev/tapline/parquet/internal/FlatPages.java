package dev.tapline.parquet.internal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.jspecify.annotations.Nullable;

/** Opens the pages of a column that is not nested, one after another. */
final class FlatPages {
    /** A page of so many rows. {@code presence} says of each in turn whether it takes one of the values, or is null. */
    record Page(int rows, BooleanSupplier presence, ValuesReader values) {}

    private final ColumnDescriptor column;
    private final PageReader pages;
    private final @Nullable String writer;
    private final @Nullable Dictionary dictionary;
    private @Nullable ValuesReader last;

    FlatPages(ColumnDescriptor column, PageReader pages, @Nullable String writer) throws IOException {
        this.column = column;
        this.pages = pages;
        this.writer = writer;
        DictionaryPage page = pages.readDictionaryPage();
        this.dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
    }

    Page next() throws IOException {
        DataPage page = pages.readPage();
        if (page == null || page.getValueCount() < 0) {
            throw new EOFException();
        }
        int rows = page.getValueCount();
        if (page instanceof DataPageV2 second) {
            return new Page(
                    rows,
                    presence(rest(second.getDefinitionLevels().toInputStream())),
                    values(second.getDataEncoding(), rows, second.getData().toInputStream()));
        }
        DataPageV1 first = (DataPageV1) page;
        ByteBufferInputStream bytes = first.getBytes().toInputStream();
        return new Page(
                rows, presence(first.getDlEncoding(), rows, bytes), values(first.getValueEncoding(), rows, bytes));
    }

    /** Takes the levels from the start of a page of the first version. */
    private BooleanSupplier presence(Encoding encoding, int rows, ByteBufferInputStream bytes) throws IOException {
        if (column.getMaxDefinitionLevel() == 0) {
            return () -> true;
        } else if (encoding == Encoding.RLE) {
            return presence(bytes.slice(BytesUtils.readIntLittleEndian(bytes)));
        }
        ValuesReader levels = encoding.getValuesReader(column, ValuesType.DEFINITION_LEVEL);
        levels.initFromPage(rows, bytes);
        return () -> levels.readInteger() > 0;
    }

    private BooleanSupplier presence(ByteBuffer runs) {
        RunReader levels = new RunReader(runs, 1);
        return column.getMaxDefinitionLevel() == 0 ? () -> true : () -> levels.next() > 0;
    }

    private ValuesReader values(Encoding encoding, int rows, ByteBufferInputStream bytes) throws IOException {
        if (encoding.usesDictionary() && dictionary != null) {
            return new DictionaryValues(dictionary, rest(bytes));
        }
        ValuesReader values = encoding.getValuesReader(column, ValuesType.VALUES);
        values.initFromPage(rows, bytes);
        // Before version 1.8, parquet-java let a page's first prefix refer to the page before.
        if (last instanceof RequiresPreviousReader
                && values instanceof RequiresPreviousReader next
                && CorruptDeltaByteArrays.requiresSequentialReads(writer, encoding)) {
            next.setPreviousReader(last);
        }
        last = values;
        return values;
    }

    private static ByteBuffer rest(ByteBufferInputStream bytes) throws EOFException {
        return bytes.slice(bytes.available());
    }
}
