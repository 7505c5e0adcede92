package dev.tapline.parquet.internal;

import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.ColumnarFile;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.ReadOptions;
import java.io.IOException;
import java.util.List;

/** Reads Parquet. Finding this service loads nothing of parquet-java. */
public final class ParquetInput implements InputFormat.Columnar {
    @Override
    public String title() {
        return "Parquet";
    }

    @Override
    public List<String> names() {
        return List.of("parquet");
    }

    @Override
    public ColumnarFile open(String name, ByteRanges bytes, ReadOptions options) throws IOException {
        return ParquetFile.open(name, bytes, options.naming());
    }
}
