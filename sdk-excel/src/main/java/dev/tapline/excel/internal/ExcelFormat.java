package dev.tapline.excel.internal;

import dev.tapline.files.internal.format.ByteRanges;
import dev.tapline.files.internal.format.InputFormat;
import dev.tapline.files.internal.format.ReadOptions;
import dev.tapline.files.internal.format.RecordFile;
import java.io.IOException;
import java.util.List;

/** Excel's workbooks. It names no class of the library, which a run without a workbook therefore never loads. */
public record ExcelFormat() implements InputFormat.Binary {
    @Override
    public String title() {
        return "Excel";
    }

    @Override
    public List<String> names() {
        return List.of("xlsx", "xlsm");
    }

    @Override
    public RecordFile open(String name, ByteRanges bytes, ReadOptions options) throws IOException {
        return Workbook.openSheet(name, bytes, options);
    }
}
