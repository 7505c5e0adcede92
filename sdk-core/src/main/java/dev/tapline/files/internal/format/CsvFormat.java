package dev.tapline.files.internal.format;

import java.io.IOException;
import java.util.List;

/** CSV. A workbook gets the same titles, headers and types through {@link SheetLines}. */
public record CsvFormat() implements InputFormat.Text {
    @Override
    public String title() {
        return "CSV";
    }

    @Override
    public List<String> names() {
        return List.of("csv", "tsv", "psv");
    }

    @Override
    public RecordFile open(String name, TextWindow text, ReadOptions options) throws IOException {
        return new CsvFile(name, text, options.csv(), options.naming());
    }
}
